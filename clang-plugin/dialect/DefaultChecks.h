#ifndef DIMCHECK_DIALECT_DEFAULTCHECKS_H
#define DIMCHECK_DIALECT_DEFAULTCHECKS_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace dimcheck::dialect {

/// The entries of a clang-tidy list of check globs, each with its sign.
std::vector<llvm::StringRef> splitGlobs(llvm::StringRef Globs);

/// Extends the `Checks` of a .clang-tidy file so that one written for other checks, even with
/// `-*`, leaves ours on. A list that turns on any `dimcheck-` glob is returned as it is.
std::string withDefaultChecks(llvm::StringRef Configured);

} // namespace dimcheck::dialect

#endif
