#ifndef DIMCHECK_EXTRACT_LIBRARIES_TENSORSHAPES_H
#define DIMCHECK_EXTRACT_LIBRARIES_TENSORSHAPES_H

#include "extract/libraries/Libraries.h"

namespace dimcheck {

using Extents = llvm::SmallVector<Term, 4>;

/// A tensor is a record of its answers: "dim()", "numel()", "size(0)", "size(-1)", "stride(0)" and
/// so on. One that was made out of sight gives each on demand, and relateTensors() ties them
/// together.
class Tensor {
public:
  Tensor(Machine &M, Value Contents);
  /// A new, contiguous tensor.
  static Tensor ofShape(Machine &M, llvm::ArrayRef<Term> Sizes);
  static Tensor ofUnknownShape(Machine &M, const Invocation &Call);

  const Value &value() const { return Contents; }
  Term dim() const { return ask("dim()"); }
  Term numel() const { return ask("numel()"); }
  Term size(Integer Axis) const;
  /// The size of an axis that is chosen at run time.
  Term sizeAlong(Term Axis) const;
  Term stride(Integer Axis) const;
  /// Empty unless it is known how many there are.
  std::optional<Extents> sizes() const;
  Term hasShapeOf(const Tensor &Other) const;

  /// Its memory, as elements of \p ElementBytes bytes, which is zero for `void *`.
  Value data(Integer ElementBytes) const;
  /// The same shape, in other memory.
  Tensor copy() const;
  /// The same, for a view that may skip elements or reorder them.
  Tensor strided() const;
  /// A view that \p Call makes, with \p Added more axes. \p SizeOf gives the size of each. Where it
  /// is not known how many there are, those are the first few, or with \p FromEnd the last few.
  Tensor view(const Invocation &Call, Integer Added, bool FromEnd,
              llvm::function_ref<Term(Integer)> SizeOf) const;

private:
  Term ask(const llvm::Twine &Key) const;

  Machine &M;
  Value Contents;
};

} // namespace dimcheck

#endif
