#ifndef DIMCHECK_DIALECT_HOSTCOMPILER_H
#define DIMCHECK_DIALECT_HOSTCOMPILER_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace dimcheck::dialect {

/// The macros, as "-DNAME=VALUE", that GCC or MSVC defines because of \p Flag, such as `_OPENMP`
/// for -fopenmp. nvcc preprocesses device code with them too.
std::vector<std::string> macrosImpliedBy(llvm::StringRef Flag);

/// The installation, as --gcc-install-dir takes it, whose C++ library the GCC at \p Compiler uses.
/// \p Compiler may also be its folder. Empty if there is none.
std::string gccInstallDir(llvm::StringRef Compiler, llvm::vfs::FileSystem &Files);

} // namespace dimcheck::dialect

#endif
