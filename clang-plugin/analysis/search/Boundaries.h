#ifndef DIMCHECK_ANALYSIS_SEARCH_BOUNDARIES_H
#define DIMCHECK_ANALYSIS_SEARCH_BOUNDARIES_H

#include "analysis/search/InputSpace.h"

// The values of an input at which some terms change their behaviour, and so are worth a sample.

namespace dimcheck {

struct Boundaries {
  /// Around the constants that the input is divided by.
  Assignment Divisors;
  /// Around the constants that it is compared with, which choose a branch.
  Assignment Branches;
  /// The least common multiple of the divisors, at which no division leaves a remainder.
  Integer Unit = 1;
};

Boundaries boundariesOf(Term Input, llvm::ArrayRef<Term> Watched);

/// The highest value up to \p High for which \p Holds, by bisection. It must hold for \p Low.
Integer lastThat(Integer Low, Integer High, llvm::function_ref<bool(Integer)> Holds);

/// A low value from 1 up to \p From that still \p Fails. Small values are tried first: failing is
/// rarely monotonic, so bisection alone can end on a large one.
Integer leastThat(Integer From, llvm::function_ref<bool(Integer)> Fails);

} // namespace dimcheck

#endif
