#ifndef DIMCHECK_DIALECT_PYTHONENVIRONMENT_H
#define DIMCHECK_DIALECT_PYTHONENVIRONMENT_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace dimcheck::dialect {

/// The folders in which a Python installed at \p Prefix keeps its packages.
std::vector<std::string> packageDirsUnder(llvm::StringRef Prefix);

/// The folders in which the active Python environment keeps its packages, found without running it.
std::vector<std::string> pythonPackageDirs();

} // namespace dimcheck::dialect

#endif
