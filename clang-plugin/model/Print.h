#ifndef DIMCHECK_MODEL_PRINT_H
#define DIMCHECK_MODEL_PRINT_H

#include "model/Term.h"
#include <string>

namespace dimcheck {

std::string toString(Integer Value);
/// C-like text without conversions, cut short with "..." when it grows long.
std::string toString(Term T);
/// "(16, 16, 1)"
std::string toString(const std::array<Term, NumAxes> &Sizes);
std::string toString(const std::array<Integer, NumAxes> &Sizes);
/// "threadIdx.xy blockIdx.x"
std::string registerNames(Dependencies Registers);

inline llvm::StringRef axisName(unsigned Axis) { return llvm::StringRef("xyz").substr(Axis, 1); }

} // namespace dimcheck

#endif
