#ifndef DIMCHECK_DIALECT_INSTALLATION_H
#define DIMCHECK_DIALECT_INSTALLATION_H

#include <string>

namespace dimcheck::dialect {

/// The folder that holds Clang's own headers: LLVM's, or in a wheel the copy beside the program.
const std::string &clangResourceDir();

/// Where the clang of those headers is, or would be. The driver looks for a C++ library from there
/// first, as in a conda environment, and then in the system's folders.
const std::string &clangPath();

} // namespace dimcheck::dialect

#endif
