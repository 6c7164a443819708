#include "probe/replica/Attributes.h"

#include "launch/Elf.h"

namespace dimcheck::probe {
namespace {

using launch::bytesOf;
using launch::read;

enum Format : std::uint8_t { Half = 3, Sized = 4 };

enum Name : std::uint8_t {
  ParameterBank = 0x0a,
  StackBytes = 0x12,
  Parameter = 0x17,
  ParameterBytes = 0x19,
  BranchTargets = 0x34,
  LargeParameter = 0x45,
  SystemCalls = 0x46,
};

struct Header {
  std::uint8_t format;
  std::uint8_t name;
  std::uint16_t value; ///< If the format is Sized, the number of bytes that follow.
};

struct ParameterRecord {
  Header header;
  std::uint32_t index;
  std::uint16_t ordinal;
  std::uint16_t offset;
  std::uint32_t spaceAndBytes;
};

struct BankRecord {
  Header header;
  std::uint32_t symbol;
  std::uint16_t offset;
  std::uint16_t bytes;
};

struct StackRecord {
  Header header;
  std::uint32_t symbol;
  std::int32_t bytes; ///< Negative if unknown.
};

struct BranchRecord {
  std::uint32_t place;
  std::uint32_t flags;
  std::uint32_t targets; ///< So many places follow.
};

} // namespace

Attributes::Attributes(std::string_view section) {
  while (!section.empty()) {
    const auto header = read<Header>(section, 0);
    const std::size_t size = sizeof header + (header.format == Sized ? header.value : 0);
    records.push_back(launch::slice(section, 0, size));
    section.remove_prefix(size);
  }
}

std::uint32_t Attributes::parameterBytes() const {
  for (const std::string_view record : records)
    if (const auto header = read<Header>(record, 0); header.name == ParameterBytes)
      return header.value;
  return 0;
}

std::set<std::uint64_t> Attributes::forwardTableBranches() const {
  std::set<std::uint64_t> places;
  for (const std::string_view record : records) {
    if (read<Header>(record, 0).name != BranchTargets)
      continue;
    for (std::size_t at = sizeof(Header); at < record.size();) {
      const auto branch = read<BranchRecord>(record, at);
      at += sizeof branch;
      bool allAhead = true;
      for (std::uint32_t i = 0; i < branch.targets; ++i, at += sizeof(std::uint32_t))
        allAhead &= read<std::uint32_t>(record, at) > branch.place;
      if (allAhead)
        places.insert(branch.place);
    }
  }
  return places;
}

std::string Attributes::withOneParameter(std::uint32_t bank, std::uint16_t offset,
                                         std::uint16_t bytes) const {
  std::string section;
  for (const std::string_view record : records) {
    const std::uint8_t name = read<Header>(record, 0).name;
    if (name != ParameterBank && name != Parameter && name != ParameterBytes &&
        name != LargeParameter && name != SystemCalls)
      section += record;
  }
  constexpr std::uint32_t inConstantBank = 0x1f000;
  constexpr std::uint16_t parameterRest = sizeof(ParameterRecord) - sizeof(Header);
  constexpr std::uint16_t bankRest = sizeof(BankRecord) - sizeof(Header);
  section += bytesOf(ParameterRecord{
      {Sized, Parameter, parameterRest}, 0, 0, 0, inConstantBank | std::uint32_t{bytes} << 18});
  section += bytesOf(Header{Half, ParameterBytes, bytes});
  section += bytesOf(BankRecord{{Sized, ParameterBank, bankRest}, bank, offset, bytes});
  return section;
}

std::string Attributes::withDeeperStacks() const {
  constexpr std::int32_t margin = 256;
  constexpr std::int32_t defaultLimit = 1024;
  constexpr std::int32_t largestLimit = 512 << 10;
  std::string section;
  for (const std::string_view record : records) {
    if (read<Header>(record, 0).name != StackBytes) {
      section += record;
      continue;
    }
    auto stack = read<StackRecord>(record, 0);
    if (stack.bytes > defaultLimit - margin && stack.bytes < largestLimit)
      stack.bytes += margin;
    section.append(bytesOf(stack)).append(record.substr(sizeof stack));
  }
  return section;
}

} // namespace dimcheck::probe
