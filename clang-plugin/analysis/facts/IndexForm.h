#ifndef DIMCHECK_ANALYSIS_FACTS_INDEXFORM_H
#define DIMCHECK_ANALYSIS_FACTS_INDEXFORM_H

#include "analysis/search/Polynomial.h"
#include "model/Traversal.h"

// The form of an index: which registers and loop counters it adds up, and at which strides.

namespace dimcheck {

struct Digit {
  /// threadIdx or blockIdx on one axis, or a loop's counter.
  Term Leaf = nullptr;
  /// The same for all threads.
  Polynomial Stride;
};

/// An index as `Base + the sum of Leaf * Stride + Rest`.
struct IndexForm {
  explicit IndexForm(Term Index);

  /// Null if the index has no such digit, or if Rest depends on \p Leaf too.
  const Polynomial *strideOf(Term Leaf) const;
  /// Whether the digits are all that varies.
  bool isLinear() const { return Rest.products().empty(); }

  llvm::SmallVector<Digit, 4> Digits;
  /// The same for all threads.
  Polynomial Base;
  /// What varies in any other way: through a quotient, a product of indices, or loaded data.
  Polynomial Rest;
};

/// Whether \p T has a loop that advances by a multiple of one of \p Registers.
bool stridesBy(Term T, Dependencies Registers);

/// Whether \p T is a sum of multiples of the thread's indices and loop counters. Other terms, such
/// as `threadIdx.x / 32`, give several threads the same value on purpose.
/// Only the parts that depend on \p Of are looked at.
bool isNumbering(Term T, Dependencies Of = OnVarying);

/// The inputs by which \p T scales the thread's indices. An input that is only added is not one.
TermSet scalingInputs(Term T);

} // namespace dimcheck

#endif
