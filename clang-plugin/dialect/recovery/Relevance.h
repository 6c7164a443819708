// Whether another parse could change what the checks see.

#ifndef DIMCHECK_DIALECT_RECOVERY_RELEVANCE_H
#define DIMCHECK_DIALECT_RECOVERY_RELEVANCE_H

#include "dialect/recovery/TokenLog.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringSet.h"

namespace dimcheck::dialect {

/// Whether the code has anything for a check to look at.
bool mayLaunch(const TokenLog &Tokens);

/// The words of the lines that only one of two texts has.
llvm::StringSet<> changedNames(llvm::StringRef Before, llvm::StringRef After);

/// Whether one of \p Names is used in the main file, or in one with a launch or device code.
bool isNearLaunches(const llvm::StringSet<> &Names, const TokenLog &Tokens,
                    const clang::SourceManager &Sources);

} // namespace dimcheck::dialect

#endif
