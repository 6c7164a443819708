#ifndef DIMCHECK_ANALYSIS_FACTS_COVERAGE_H
#define DIMCHECK_ANALYSIS_FACTS_COVERAGE_H

#include "analysis/facts/Standing.h"
#include "analysis/facts/Threads.h"

// What one more block, or one more thread, would do that the launch does not.

namespace dimcheck {

class Facts;

/// Something that the kernel's data has and that no thread takes.
struct Gap {
  /// What says that it is there.
  enum class Source {
    Guard,
    Layout,     ///< The index leaves room for it before the next row or plane.
    Allocation, ///< It is the end of the buffer.
    Argument,   ///< The kernel is told a count that includes it.
  };
  Source Stated = Source::Guard;
  /// The guard, or else the access.
  Location Loc = 0;
  Witness At;
  unsigned Axis = 0;
  /// The variable that holds the guarded coordinate. Its name may be empty.
  Definition Index;
  /// Set if Missed is an element of this buffer, and no value of the coordinate.
  const Buffer *Target = nullptr;
  Integer Missed = 0;
  /// How many values the guard admits, counted from zero. Without one, how many blocks would fit.
  Integer Admitted = 0;
  /// Some thread takes a higher value.
  bool IsHole = false;
  /// More threads would reach it, where otherwise more blocks would.
  bool NeedsThreads = false;
};

/// Gaps by their cause.
struct Coverage {
  /// On an axis that the launch has no extent for.
  Evidence<Gap> Axes;
  /// Between values that are reached.
  Evidence<Gap> Holes;
  /// Beyond all that are reached.
  Evidence<Gap> Tail;
};

Coverage findCoverage(Facts &F);

} // namespace dimcheck

#endif
