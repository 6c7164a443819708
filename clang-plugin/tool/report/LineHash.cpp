#include "tool/report/LineHash.h"
#include "tool/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include <map>

using namespace llvm;

namespace dimcheck::tool {

// A polynomial in 37 over the 100 UTF-16 units from the start of the line, leaving out spaces and
// tabs, and then the number of lines so far that have that hash.
std::vector<std::string> hashLines(StringRef Text) {
  constexpr size_t Window = 100;
  SmallVector<UTF16> Written, Units;
  convertUTF8ToUTF16String(asUtf8(Text), Written);
  for (auto [I, Unit] : enumerate(Written))
    if (Unit != ' ' && Unit != '\t' && !(Unit == '\n' && I > 0 && Written[I - 1] == '\r'))
      Units.push_back(Unit == '\r' ? '\n' : Unit);
  Units.push_back(0xFFFF);
  size_t End = Units.size();
  Units.resize(End + Window);

  std::vector<std::string> Hashes;
  std::map<uint64_t, unsigned> Counts;
  for (size_t Start = 0; Start < End; ++Start) {
    if (Start > 0 && Units[Start - 1] != '\n')
      continue;
    uint64_t Hash = 0;
    for (UTF16 Unit : ArrayRef(Units).slice(Start, Window))
      Hash = Hash * 37 + Unit;
    Hashes.push_back(utohexstr(Hash, /*LowerCase=*/true) + ":" + utostr(++Counts[Hash]));
  }
  return Hashes;
}

} // namespace dimcheck::tool
