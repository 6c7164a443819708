#ifndef DIMCHECK_TOOL_REPORT_LINEHASH_H
#define DIMCHECK_TOOL_REPORT_LINEHASH_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace dimcheck::tool {

/// The `primaryLocationLineHash` of each line of \p Text, by which GitHub follows an alert. Its
/// upload action works out the same, and warns of a value that differs.
std::vector<std::string> hashLines(llvm::StringRef Text);

} // namespace dimcheck::tool

#endif
