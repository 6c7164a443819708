#ifndef DIMCHECK_TOOL_PROJECT_GIT_H
#define DIMCHECK_TOOL_PROJECT_GIT_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace dimcheck::tool {

/// The files of the work tree around \p Path that differ from where its branch left \p Revision:
/// edited, deleted or new, whether committed or not.
llvm::Expected<std::vector<std::string>> changedFiles(llvm::StringRef Path,
                                                      llvm::StringRef Revision);

/// Whether the absent \p Path may be a file that was deleted: Git remembers it, or lacks the
/// history to tell.
bool mayBeDeleted(llvm::StringRef Path);

} // namespace dimcheck::tool

#endif
