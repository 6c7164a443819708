#include "launch/Elf.h"

#include <cstring>

namespace dimcheck::launch {
namespace {

std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset)
    throw BadElf("truncated");
  return bytes.substr(offset, size);
}

template <typename T> T read(std::string_view bytes, std::uint64_t offset) {
  T value;
  slice(bytes, offset, sizeof value).copy(reinterpret_cast<char *>(&value), sizeof value);
  return value;
}

} // namespace

Elf::Elf(std::string_view image) : image(image), fileHeader(read<Elf64_Ehdr>(image, 0)) {
  if (std::memcmp(fileHeader.e_ident, ELFMAG, SELFMAG) != 0 ||
      fileHeader.e_ident[EI_CLASS] != ELFCLASS64 || fileHeader.e_ident[EI_DATA] != ELFDATA2LSB ||
      fileHeader.e_shentsize != sizeof(Elf64_Shdr))
    throw BadElf("not a 64-bit little-endian ELF image");
  slice(image, fileHeader.e_phoff, std::uint64_t{fileHeader.e_phnum} * fileHeader.e_phentsize);

  // Numbers too large for the file header are kept in the first section header.
  const auto first = read<Elf64_Shdr>(image, fileHeader.e_shoff);
  const std::uint64_t count = fileHeader.e_shnum != 0 ? fileHeader.e_shnum : first.sh_size;
  sectionNames = fileHeader.e_shstrndx != SHN_XINDEX ? fileHeader.e_shstrndx : first.sh_link;
  for (std::uint64_t i = 0; i < count; ++i)
    sectionHeaders.push_back(read<Elf64_Shdr>(image, fileHeader.e_shoff + i * sizeof(Elf64_Shdr)));
}

std::string_view Elf::name(const Elf64_Shdr &section) const {
  return stringAt(sectionNames, section.sh_name);
}

std::string_view Elf::contents(const Elf64_Shdr &section) const {
  return slice(image, section.sh_offset, section.sh_size);
}

std::vector<Elf::Symbol> Elf::symbols() const {
  for (const Elf64_Shdr &section : sectionHeaders) {
    if (section.sh_type != SHT_SYMTAB)
      continue;
    const std::string_view table = contents(section);
    std::vector<Symbol> symbols;
    for (std::size_t offset = 0; offset < table.size(); offset += sizeof(Elf64_Sym)) {
      const auto entry = read<Elf64_Sym>(table, offset);
      symbols.push_back({stringAt(section.sh_link, entry.st_name), entry});
    }
    return symbols;
  }
  throw BadElf("no symbol table");
}

std::vector<std::uint32_t> Elf::relocatedSymbols(const Elf64_Shdr &section) const {
  const std::string_view table = contents(section);
  // Elf64_Rela begins with the fields of Elf64_Rel.
  const std::size_t step = section.sh_type == SHT_RELA ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel);
  std::vector<std::uint32_t> indices;
  for (std::size_t offset = 0; offset < table.size(); offset += step)
    indices.push_back(ELF64_R_SYM(read<Elf64_Rel>(table, offset).r_info));
  return indices;
}

std::string_view Elf::stringAt(std::uint64_t table, std::uint64_t offset) const {
  if (table >= sectionHeaders.size())
    throw BadElf("no string table");
  const std::string_view strings = contents(sectionHeaders[table]);
  const std::size_t end = strings.find('\0', offset);
  if (end == std::string_view::npos)
    throw BadElf("unterminated name");
  return strings.substr(offset, end - offset);
}

} // namespace dimcheck::launch
