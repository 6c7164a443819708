#ifndef DIMCHECK_TOOL_REPORT_PATHNAMES_H
#define DIMCHECK_TOOL_REPORT_PATHNAMES_H

#include "tool/Results.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace dimcheck::tool {

/// Spells canonical paths for output.
class PathNames {
public:
  /// \p Inputs are as the user typed them, and \p Common is the folder that holds every unit.
  PathNames(llvm::ArrayRef<std::string> Inputs, llvm::StringRef Common);

  /// As the user named the file or its folder, else from the working folder if it is under that.
  std::string shown(llvm::StringRef File) const;
  /// "FILE:LINE:COLUMN".
  std::string shown(const Location &Where) const;

  /// The top of the repository, or outside one the working folder if the units are under it.
  llvm::StringRef root() const { return Root; }
  /// From root(), or absolute if it is not under it.
  std::string inRepository(llvm::StringRef File) const;

  /// The folder from which a baseline kept at \p Path names files.
  std::string baselineRoot(llvm::StringRef Path) const;

private:
  std::vector<std::pair<std::string, std::string>> Spellings; ///< Canonical, and as typed.
  std::string Common;
  std::string Root;
};

} // namespace dimcheck::tool

#endif
