#ifndef DIMCHECK_ANALYSIS_FACTS_NEIGHBOURS_H
#define DIMCHECK_ANALYSIS_FACTS_NEIGHBOURS_H

#include "analysis/facts/Samples.h"

// Whether other host code, or another iteration of a host loop, does what a launch leaves.

namespace dimcheck {

class Facts;

/// Where a launch stops, on one axis.
struct Stop {
  const BoundAccess *Access = nullptr;
  unsigned Axis = 0;
  /// The guarded coordinate, its first value that is left, and how many values there are. The
  /// coordinate is null if there is no guard.
  Term Coordinate = nullptr;
  Integer Missed = 0;
  Integer Admitted = 0;
  /// The first byte that is left, if the access is located.
  std::optional<Integer> Offset;
};

/// Whether some code starts at \p Left, or is given what remains from there. \p S is entered again.
Answer isContinued(Facts &F, const Sample &S, const Stop &Left);

/// Whether the same call is made again with enough threads for all of the data.
bool isRepeatedInFull(Facts &F, const Sample &S, const Stop &Left);

} // namespace dimcheck

#endif
