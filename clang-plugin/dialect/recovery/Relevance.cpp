#include "dialect/recovery/Relevance.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace dimcheck::dialect {

using Index = TokenLog::Index;

/// Whether the code has a comma in parentheses that are no call's.
static bool mayHaveCommaOperator(const TokenLog &Tokens) {
  SmallVector<bool> IsGrouping;
  for (Index At = 0; At < Tokens.size(); ++At) {
    if (Tokens[At].isOneOf(tok::l_paren, tok::l_brace, tok::l_square))
      IsGrouping.push_back(Tokens[At].is(tok::l_paren) &&
                           Tokens[At - 1].isOneOf(tok::equal, tok::l_paren, tok::comma,
                                                  tok::l_brace, tok::kw_return, tok::question,
                                                  tok::colon));
    else if (Tokens[At].isOneOf(tok::r_paren, tok::r_brace, tok::r_square) && !IsGrouping.empty())
      IsGrouping.pop_back();
    else if (Tokens[At].is(tok::comma) && !IsGrouping.empty() && IsGrouping.back())
      return true;
  }
  return false;
}

bool mayLaunch(const TokenLog &Tokens) {
  bool HasShape = false;
  for (Index At = 0; At < Tokens.size(); ++At) {
    StringRef Name = Tokens.nameAt(At);
    if (Tokens[At].is(tok::lesslessless) || Name == "hipLaunchKernelGGL" ||
        (Name.starts_with("cu") && (Name.contains("Launch") || Name.contains("KernelNode"))))
      return true;
    HasShape |= Name == "dim3";
  }
  return HasShape && mayHaveCommaOperator(Tokens);
}

llvm::StringSet<> changedNames(StringRef Before, StringRef After) {
  llvm::DenseMap<StringRef, int> Surplus;
  for (StringRef Line : llvm::split(Before, '\n'))
    --Surplus[Line];
  for (StringRef Line : llvm::split(After, '\n'))
    ++Surplus[Line];
  auto IsInWord = [](char C) { return isAsciiIdentifierContinue(C); };
  llvm::StringSet<> Names;
  for (auto [Line, Count] : Surplus)
    while (Count != 0 && !(Line = Line.drop_until(IsInWord)).empty()) {
      // The attributes of a stand-in are also those of the user's functions.
      if (StringRef Word = Line.take_while(IsInWord); Word != "host" && Word != "device")
        Names.insert(Word);
      Line = Line.drop_while(IsInWord);
    }
  return Names;
}

bool isNearLaunches(const llvm::StringSet<> &Names, const TokenLog &Tokens,
                    const SourceManager &Sources) {
  llvm::DenseSet<FileID> Using, Near{Sources.getMainFileID()};
  auto FileOf = [&](Index At) {
    return Sources.getDecomposedExpansionLoc(Tokens[At].getLocation()).first;
  };
  for (Index At = 0; At < Tokens.size(); ++At) {
    StringRef Name = Tokens.nameAt(At);
    if (Tokens[At].is(tok::lesslessless) ||
        ((Name == "global" || Name == "device") && Tokens[At - 3].is(tok::kw___attribute)))
      Near.insert(FileOf(At));
    else if (!Name.empty() && Names.contains(Name))
      Using.insert(FileOf(At));
  }
  return llvm::any_of(Using, [&](FileID File) { return Near.contains(File); });
}

} // namespace dimcheck::dialect
