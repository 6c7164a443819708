#ifndef DIMCHECK_DIALECT_TOOLKIT_H
#define DIMCHECK_DIALECT_TOOLKIT_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace dimcheck::dialect {

/// The headers of a CUDA toolkit. Nothing else of it is needed.
struct Toolkit {
  std::string IncludeDir;
  unsigned Major = 0;
  unsigned Minor = 0;
};

/// The toolkit installed at \p Root, if there is one.
std::optional<Toolkit> toolkitAt(llvm::StringRef Root);

/// Tries \p Hint, CUDA_HOME, CUDA_PATH, the nvcc on the PATH, and the usual places, in that order.
std::optional<Toolkit> findToolkit(llvm::StringRef Hint = "");

} // namespace dimcheck::dialect

#endif
