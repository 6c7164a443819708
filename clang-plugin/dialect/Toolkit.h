#ifndef DIMCHECK_DIALECT_TOOLKIT_H
#define DIMCHECK_DIALECT_TOOLKIT_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace dimcheck::dialect {

/// The headers of a CUDA toolkit. Nothing else of it is needed.
struct Toolkit {
  std::string IncludeDir;
  unsigned Major = 0;
  unsigned Minor = 0;
  /// NVIDIA's Python packages for CUDA 12 have a folder each. These are the others.
  std::vector<std::string> MoreIncludeDirs;

  /// The folder under which all of its headers are.
  llvm::StringRef headerRoot() const;
  /// The folders to search, in order.
  std::vector<std::string> includeDirs() const;
};

/// The toolkit installed at \p Root, if there is one. That may be a conda or Python environment, or
/// a folder of NVIDIA's Python packages.
std::optional<Toolkit> toolkitAt(llvm::StringRef Root);

/// Tries \p Hint, CUDA_HOME, CUDA_PATH, the nvcc on the PATH, the active conda or Python
/// environment, the one that holds this program, and the usual places, in that order.
std::optional<Toolkit> findToolkit(llvm::StringRef Hint = "");

} // namespace dimcheck::dialect

#endif
