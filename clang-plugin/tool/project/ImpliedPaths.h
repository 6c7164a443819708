#ifndef DIMCHECK_TOOL_PROJECT_IMPLIEDPATHS_H
#define DIMCHECK_TOOL_PROJECT_IMPLIEDPATHS_H

#include "tool/project/Unit.h"
#include "llvm/ADT/StringMap.h"

namespace dimcheck::tool {

/// The paths that every parse gets anyway: the toolkit's folders, which most builds name, and
/// dimcheck's own, which a database that it wrote names. Taken for the project's, they would hide
/// the built-in declarations, and their headers would be searched for launches.
class ImpliedPaths {
public:
  explicit ImpliedPaths(llvm::StringRef SupportDir);

  /// Takes them out of the flags of \p Source, whose toolkit is known. The order of search stays.
  void removeFrom(Unit &Source);

private:
  llvm::StringRef canonical(llvm::StringRef Path);

  std::string SupportDir;
  llvm::StringMap<std::string> Canonical;
};

} // namespace dimcheck::tool

#endif
