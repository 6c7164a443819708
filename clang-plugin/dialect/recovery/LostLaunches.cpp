#include "dialect/recovery/LostLaunches.h"
#include "dialect/recovery/Statements.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace dimcheck::dialect {

std::vector<LostLaunch> findLostLaunches(const TokenLog &Tokens,
                                         ArrayRef<const FunctionDecl *> Functions,
                                         ArrayRef<SourceLocation> Counted,
                                         const SourceManager &Sources) {
  // A macro may repeat its argument, which is still one launch.
  auto PlaceOf = [&](SourceLocation Loc) {
    return std::pair(Sources.getSpellingLoc(Loc), Sources.getFileLoc(Loc));
  };
  llvm::DenseSet<std::pair<SourceLocation, SourceLocation>> Known;
  Known.insert_range(llvm::map_range(Counted, PlaceOf));
  for (const FunctionDecl *Function : Functions)
    forEachStatement(Function->getBody(), [&](const Stmt &S) {
      if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&S))
        Known.insert(PlaceOf(Launch->getConfig()->getBeginLoc()));
    });

  std::vector<LostLaunch> Lost;
  for (TokenLog::Index At = 0; At < Tokens.size(); ++At) {
    if (Tokens[At].isNot(tok::lesslessless) || Tokens[At - 1].is(tok::kw_operator))
      continue;
    TokenLog::Index Kernel = Tokens.kernelBefore(At);
    SourceLocation Loc = Tokens[std::max<TokenLog::Index>(Kernel, 0)].getLocation();
    if (Known.insert(PlaceOf(Tokens[At].getLocation())).second && !Known.contains(PlaceOf(Loc)))
      Lost.push_back({Loc, Tokens.nameAt(Kernel)});
  }
  return Lost;
}

} // namespace dimcheck::dialect
