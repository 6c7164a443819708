#ifndef DIMCHECK_DIALECT_HOSTBRANCHES_H
#define DIMCHECK_DIALECT_HOSTBRANCHES_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace dimcheck::dialect {

/// Stands for `__host__ __device__`, in the room of `__device__`. takeHostBranches() puts it in a
/// macro that is `__device__` in nvcc's pass for the device, and nothing in that for the host.
inline constexpr llvm::StringLiteral BothSidesMacro = "__BOTHSIDE";

/// A file is parsed once, as device code, which would hide a launch under `#ifndef __CUDA_ARCH__`.
/// Where only the host's branches of a conditional hold launches, this renames `__CUDA_ARCH__` in
/// its conditions to a macro of the same length that is not defined. Nothing if there is no such
/// conditional. A null must follow \p Source.
std::optional<std::string> takeHostBranches(llvm::StringRef Source);

} // namespace dimcheck::dialect

#endif
