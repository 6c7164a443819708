#include "dialect/DefaultChecks.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace dimcheck::dialect {

std::vector<StringRef> splitGlobs(StringRef Globs) {
  SmallVector<StringRef> Pieces;
  SplitString(Globs, Pieces, ", \t\r\n");
  return {Pieces.begin(), Pieces.end()};
}

std::string withDefaultChecks(StringRef Configured) {
  std::string Result = Configured.str() + ",dimcheck-*";
  for (StringRef Glob : splitGlobs(Configured)) {
    if (Glob.starts_with("dimcheck-"))
      return Configured.str();
    if (Glob.starts_with("-dimcheck-"))
      Result += "," + Glob.str();
  }
  return Result;
}

} // namespace dimcheck::dialect
