#ifndef DIMCHECK_DIALECT_RECOVERY_KNOWNLIBRARIES_H
#define DIMCHECK_DIALECT_RECOVERY_KNOWNLIBRARIES_H

#include "llvm/ADT/StringRef.h"
#include <set>
#include <string>
#include <vector>

namespace clang {
class DeclContext;
} // namespace clang

namespace dimcheck::dialect {

/// A definition with the documented meaning of \p Name, if it is a rounding division, a check or an
/// integer type of a library to which one of \p MissingHeaders belongs. Otherwise empty.
std::string defineKnownName(llvm::StringRef Name, const std::set<std::string> &MissingHeaders);

/// Directives that include \p Header if the path has it.
std::string includeIfPresent(llvm::StringRef Header);

/// Whether \p Header is one of C++17's that keep to their namespace, and so may be given to a file
/// that does not include it.
bool isCommonStandardHeader(llvm::StringRef Header);
/// The header that declares std::\p Name. Empty if there is none, or no single one.
llvm::StringRef standardHeaderOf(llvm::StringRef Name);

/// The headers that may declare \p Name, which the user relied on an absent header to include.
/// \p Scope is its outermost qualifier, or empty.
std::vector<std::string> likelyHeaders(llvm::StringRef Scope, llvm::StringRef Name);

/// Adds the standard headers that were first included within one of the user's namespaces. That
/// does no harm where an absent header has included them before.
void findNestedStandardHeaders(const clang::DeclContext &Scope, std::set<std::string> &Found);

} // namespace dimcheck::dialect

#endif
