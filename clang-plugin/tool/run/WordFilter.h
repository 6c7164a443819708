#ifndef DIMCHECK_TOOL_RUN_WORDFILTER_H
#define DIMCHECK_TOOL_RUN_WORDFILTER_H

#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/Support/xxhash.h"

namespace dimcheck::tool {

/// A Bloom filter of the words of a text, in an eighth of its size.
class WordFilter {
public:
  explicit WordFilter(llvm::StringRef Text) : Bits(llvm::NextPowerOf2(Text.size() / 2 + 64)) {
    auto IsInWord = [](char C) {
      return clang::isAsciiIdentifierContinue(C, true) || !clang::isASCII(C);
    };
    while (!(Text = Text.drop_until(IsInWord)).empty()) {
      llvm::StringRef Word = Text.take_while(IsInWord);
      for (unsigned Place : placesOf(llvm::xxh3_64bits(Word)))
        Bits.set(Place);
      Text = Text.drop_front(Word.size());
    }
  }

  bool mayHave(llvm::StringRef Word) const {
    return llvm::all_of(placesOf(llvm::xxh3_64bits(Word)),
                        [this](unsigned Place) { return Bits[Place]; });
  }

private:
  std::array<unsigned, 3> placesOf(uint64_t Hash) const {
    unsigned Mask = Bits.size() - 1;
    return {unsigned(Hash) & Mask, unsigned(Hash >> 21) & Mask, unsigned(Hash >> 42) & Mask};
  }

  llvm::BitVector Bits;
};

} // namespace dimcheck::tool

#endif
