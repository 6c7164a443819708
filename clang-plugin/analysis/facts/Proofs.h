#ifndef DIMCHECK_ANALYSIS_FACTS_PROOFS_H
#define DIMCHECK_ANALYSIS_FACTS_PROOFS_H

#include "analysis/facts/BoundLaunch.h"

// What follows from the form of an index and of the shape, for all sizes at which nothing wraps.

namespace dimcheck {

/// Whether the digits of \p Index, each over its range in the launch, count up in steps of \p Unit
/// with no gap and no repeat. False means that no proof was found.
bool provesDense(const BoundLaunch &Bound, Term Index, Integer Unit = 1);

enum class Reach {
  Unproved,
  Dense,  ///< The threads take each value from the first on once, but perhaps too few values.
  Covers, ///< They go on to the limit.
};

/// How far the threads that make \p A take the coordinate of \p E.
Reach provenReach(const BoundLaunch &Bound, const BoundAccess &A, const Extent &E);

} // namespace dimcheck

#endif
