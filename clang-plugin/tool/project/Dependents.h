#ifndef DIMCHECK_TOOL_PROJECT_DEPENDENTS_H
#define DIMCHECK_TOOL_PROJECT_DEPENDENTS_H

#include "tool/project/Unit.h"
#include "llvm/ADT/StringSet.h"

namespace dimcheck::tool {

/// The files of those \p Sources whose results may depend on the \p Changed files, which need not
/// exist. It reads tokens alone, and errs towards too many. The sources' includes must be complete.
llvm::StringSet<> findDependents(llvm::ArrayRef<Unit> Sources, llvm::ArrayRef<std::string> Changed);

} // namespace dimcheck::tool

#endif
