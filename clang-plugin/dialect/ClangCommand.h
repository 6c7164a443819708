#ifndef DIMCHECK_DIALECT_CLANGCOMMAND_H
#define DIMCHECK_DIALECT_CLANGCOMMAND_H

#include "dialect/BuildFlags.h"
#include "dialect/Toolkit.h"

namespace dimcheck::dialect {

/// The folder of the headers that stand in for what nvcc provides, beside the running program.
std::string findSupportDir(const char *Argv0);

/// The flags with which clang reads CUDA as nvcc would with \p Flags, without the compiler's name
/// or the file's. With no toolkit, dimcheck's own declarations are used.
std::vector<std::string> cudaFlags(const BuildFlags &Flags, const std::optional<Toolkit> &Cuda,
                                   llvm::StringRef SupportDir);

/// The same for a C or C++ file that may include CUDA's headers.
std::vector<std::string> hostFlags(const BuildFlags &Flags, const std::optional<Toolkit> &Cuda,
                                   llvm::StringRef SupportDir);

/// Lowers the architectures of \p Flags to those that every supported clang knows.
void limitToOldestClang(BuildFlags &Flags);

} // namespace dimcheck::dialect

#endif
