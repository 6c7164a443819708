#ifndef DIMCHECK_EXTRACT_LIBRARIES_TENSORCALLS_H
#define DIMCHECK_EXTRACT_LIBRARIES_TENSORCALLS_H

#include "extract/libraries/TensorShapes.h"

namespace dimcheck {

// Torch.cpp
bool isTensor(clang::QualType Type);
/// The tensor that a method is called on, or that a function is given first.
Tensor self(Machine &M, const Invocation &Call);
/// The index of the first argument after the tensor.
inline unsigned second(const Invocation &Call) { return !Call.This.isPointer(); }
inline Meaning tensorResult(Machine &M, const Invocation &Call, const Tensor &Result) {
  return resultOf(M, Call.Call, Result.value());
}
/// Empty unless it is known how long \p List is.
std::optional<Extents> numbersIn(Machine &M, const Value &List);
/// A new tensor with the sizes in argument \p Index.
Tensor shapedBy(Machine &M, const Invocation &Call, unsigned Index);

// TensorViews.cpp
Meaning callTensorView(Machine &M, const Invocation &Call);
/// `t[i]`, and arithmetic of a tensor with a number.
Meaning callTensorOperator(Machine &M, const Invocation &Call);

} // namespace dimcheck

#endif
