#ifndef DIMCHECK_LAUNCH_ELF_H
#define DIMCHECK_LAUNCH_ELF_H

#include <elf.h>

#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace dimcheck::launch {

struct BadElf : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A view of a 64-bit little-endian ELF image. Whatever points outside the image throws BadElf.
class Elf {
public:
  struct Symbol {
    std::string_view name;
    Elf64_Sym entry;
  };

  explicit Elf(std::string_view image);

  const Elf64_Ehdr &header() const { return fileHeader; }
  const std::vector<Elf64_Shdr> &sections() const { return sectionHeaders; }
  std::string_view name(const Elf64_Shdr &section) const;
  std::string_view contents(const Elf64_Shdr &section) const;
  std::vector<Symbol> symbols() const;
  /// The index of the symbol that each entry of a REL or RELA section refers to.
  std::vector<std::uint32_t> relocatedSymbols(const Elf64_Shdr &section) const;

private:
  std::string_view stringAt(std::uint64_t table, std::uint64_t offset) const;

  std::string_view image;
  Elf64_Ehdr fileHeader;
  std::vector<Elf64_Shdr> sectionHeaders;
  std::uint32_t sectionNames = 0;
};

} // namespace dimcheck::launch

#endif
