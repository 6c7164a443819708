#ifndef DIMCHECK_DIALECT_RECOVERY_LOSTLAUNCHES_H
#define DIMCHECK_DIALECT_RECOVERY_LOSTLAUNCHES_H

#include "dialect/recovery/TokenLog.h"

namespace clang {
class FunctionDecl;
class SourceManager;
} // namespace clang

namespace dimcheck::dialect {

struct LostLaunch {
  clang::SourceLocation Loc;
  llvm::StringRef Kernel; ///< Empty if it is not simply named.
};

/// The `<<<` among \p Tokens that became no launch within \p Functions, and that have none of
/// \p Counted in or before them.
std::vector<LostLaunch> findLostLaunches(const TokenLog &Tokens,
                                         llvm::ArrayRef<const clang::FunctionDecl *> Functions,
                                         llvm::ArrayRef<clang::SourceLocation> Counted,
                                         const clang::SourceManager &Sources);

} // namespace dimcheck::dialect

#endif
