#ifndef DIMCHECK_DIALECT_CHEVRONS_H
#define DIMCHECK_DIALECT_CHEVRONS_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace dimcheck::dialect {

/// Closes the gaps in launches written `k << <g, b >> > (x)`, which nvcc accepts and clang does
/// not. Only the chevrons move, so every other token keeps its offset and fix-its apply to the
/// original. Returns nothing when \p Source needs no repair.
std::optional<std::string> repairChevrons(llvm::StringRef Source);

} // namespace dimcheck::dialect

#endif
