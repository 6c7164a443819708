#ifndef DIMCHECK_LAUNCH_ELF_H
#define DIMCHECK_LAUNCH_ELF_H

#include <elf.h>

#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace dimcheck::launch {

struct BadElf : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws BadElf unless all of it lies inside `bytes`.
std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size);

template <typename T> T read(std::string_view bytes, std::uint64_t offset) {
  T value;
  slice(bytes, offset, sizeof value).copy(reinterpret_cast<char *>(&value), sizeof value);
  return value;
}

template <typename T> std::string_view bytesOf(const T &value) {
  return {reinterpret_cast<const char *>(&value), sizeof value};
}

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
  /// The entries of a REL or RELA section, without their addends.
  std::vector<Elf64_Rel> relocations(const Elf64_Shdr &section) const;

  /// A copy of the image in which these sections, by index, have other contents.
  std::string withContents(const std::map<std::size_t, std::string> &replacements) const;

private:
  std::string_view stringAt(std::uint64_t table, std::uint64_t offset) const;

  std::string_view image;
  Elf64_Ehdr fileHeader;
  std::vector<Elf64_Shdr> sectionHeaders;
  std::uint32_t sectionNames = 0;
};

} // namespace dimcheck::launch

#endif
