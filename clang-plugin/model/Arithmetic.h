#ifndef DIMCHECK_MODEL_ARITHMETIC_H
#define DIMCHECK_MODEL_ARITHMETIC_H

#include "model/Term.h"
#include <optional>

namespace dimcheck {

Integer fromDouble(double Value);
double toDouble(Integer Bits);

/// The mathematical result of \p Kind, before it is wrapped into \p Type. \p From is the type of
/// the operands. Empty where C++ gives no value, as for a division by zero.
std::optional<Integer> compute(Op Kind, NumberType Type, NumberType From, Integer A, Integer B);

} // namespace dimcheck

#endif
