#ifndef DIMCHECK_TOOL_PROJECT_FOLDERWALK_H
#define DIMCHECK_TOOL_PROJECT_FOLDERWALK_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace dimcheck::tool {

struct FolderContents {
  std::vector<std::string> Files; ///< Sorted, with links to files unresolved.
  std::vector<std::string> Loops; ///< Links to a folder that holds them.
  std::vector<std::pair<std::string, std::string>> Unreadable; ///< Folders, each with the reason.
};

enum class Generated { Enter, Skip };

/// Lists everything under \p Root but hidden folders and CMake's own, entering each folder once
/// however many links lead to it. \p Others says what to do with build folders and Python virtual
/// environments, which hold other people's code. Stops early once it has \p MaxFiles.
FolderContents walkFolder(llvm::StringRef Root, Generated Others, size_t MaxFiles = SIZE_MAX);

} // namespace dimcheck::tool

#endif
