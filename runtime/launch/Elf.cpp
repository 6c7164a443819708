#include "launch/Elf.h"

#include <algorithm>
#include <cstring>

namespace dimcheck::launch {

std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset)
    throw BadElf("truncated");
  return bytes.substr(offset, size);
}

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

std::vector<Elf64_Rel> Elf::relocations(const Elf64_Shdr &section) const {
  const std::string_view table = contents(section);
  // Elf64_Rela begins with the fields of Elf64_Rel.
  const std::size_t step = section.sh_type == SHT_RELA ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel);
  std::vector<Elf64_Rel> entries;
  for (std::size_t offset = 0; offset < table.size(); offset += step)
    entries.push_back(read<Elf64_Rel>(table, offset));
  return entries;
}

std::string Elf::withContents(const std::map<std::size_t, std::string> &replacements) const {
  // What follows a grown section moves by a multiple of this, and so stays aligned.
  constexpr std::uint64_t step = 1024;
  std::map<std::uint64_t, std::uint64_t> gaps;
  for (const auto &[index, bytes] : replacements) {
    const Elf64_Shdr &section = sectionHeaders.at(index);
    if (const std::size_t size = contents(section).size(); bytes.size() > size)
      gaps[section.sh_offset + size] += (bytes.size() - size + step - 1) / step * step;
  }

  std::string copy;
  std::map<std::uint64_t, std::uint64_t> shiftFrom = {{0, 0}};
  std::uint64_t copied = 0;
  for (const auto &[position, length] : gaps) {
    copy.append(image.substr(copied, position - copied)).append(length, '\0');
    copied = position;
    shiftFrom[position] = copy.size() - position;
  }
  copy.append(image.substr(copied));
  const auto moved = [&](std::uint64_t offset) {
    return offset + std::prev(shiftFrom.upper_bound(offset))->second;
  };
  const auto write = [&](std::uint64_t offset, std::string_view bytes) {
    slice(copy, offset, bytes.size());
    bytes.copy(copy.data() + offset, bytes.size());
  };

  Elf64_Ehdr header = fileHeader;
  header.e_shoff = moved(header.e_shoff);
  header.e_phoff = moved(header.e_phoff);
  write(0, bytesOf(header));
  for (std::size_t i = 0; i < sectionHeaders.size(); ++i) {
    Elf64_Shdr section = sectionHeaders[i];
    section.sh_offset = moved(section.sh_offset);
    if (const auto found = replacements.find(i); found != replacements.end()) {
      section.sh_size = found->second.size();
      write(section.sh_offset, found->second);
    }
    write(header.e_shoff + i * sizeof section, bytesOf(section));
  }
  for (std::size_t i = 0; i < header.e_phnum; ++i) {
    auto segment = read<Elf64_Phdr>(image, fileHeader.e_phoff + i * header.e_phentsize);
    const std::uint64_t end = moved(segment.p_offset + segment.p_filesz);
    segment.p_offset = moved(segment.p_offset);
    segment.p_memsz += end - segment.p_offset - segment.p_filesz;
    segment.p_filesz = end - segment.p_offset;
    write(header.e_phoff + i * header.e_phentsize, bytesOf(segment));
  }
  return copy;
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
