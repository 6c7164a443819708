#include "probe/Launch.h"

#include <cstring>

namespace dimcheck::probe {
namespace {

template <typename Visit> void forEachWord(const std::string &bytes, Visit visit) {
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(std::uint64_t)) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data() + at, std::min(sizeof word, bytes.size() - at));
    visit(word);
  }
}

/// Two sizes side by side can look like one too.
bool mayBePointer(std::uint64_t word) { return word >> 32 != 0 && word >> 48 == 0; }

/// Where the driver puts plain allocations. Sizes land here only if the second is about 32,000.
bool isLikelyPointer(std::uint64_t word) { return word >> 44 == 7; }

} // namespace

std::uint64_t Launch::key() const {
  std::uint64_t hash = 0;
  const auto add = [&hash](std::uint64_t word) {
    hash = (hash ^ hash >> 29 ^ word) * 0x9e3779b97f4a7c15;
  };
  for (const Dim3 &extents : {shape.grid, shape.block})
    for (unsigned axis = 0; axis < 3; ++axis)
      add(along(extents, axis));
  forEachWord(arguments, [&](std::uint64_t word) { add(isLikelyPointer(word) ? 0 : word); });
  return hash;
}

std::vector<std::uint64_t> Launch::pointers() const {
  std::vector<std::uint64_t> words;
  forEachWord(arguments, [&](std::uint64_t word) {
    if (mayBePointer(word))
      words.push_back(word);
  });
  return words;
}

} // namespace dimcheck::probe
