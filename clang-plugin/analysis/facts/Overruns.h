#ifndef DIMCHECK_ANALYSIS_FACTS_OVERRUNS_H
#define DIMCHECK_ANALYSIS_FACTS_OVERRUNS_H

#include "analysis/facts/Standing.h"
#include "analysis/facts/Threads.h"

namespace dimcheck {

class Facts;

/// A thread that passes every guard and goes past the end of memory.
struct Overrun {
  /// What says where the memory ends.
  enum class Source {
    Allocation,
    OtherUse, ///< A copy, or a guard on another access.
    Grid,     ///< The grid is sized for one element less than the guard admits.
  };
  Source Stated = Source::Allocation;
  Witness At;
  Thread By;
  const Buffer *Target = nullptr;
  bool Writes = false;
  /// Set if a subscript passes its own dimension; Element and Elements then count along that.
  bool InDimension = false;
  Integer Element = 0; ///< Negative if data chooses it.
  Integer Elements = 0;
  Integer BytesGiven = 0;
  Location Access = 0;
};

enum class MemoryKind { Global, Shared };

Evidence<Overrun> findOverrun(Facts &F, MemoryKind Kind);

} // namespace dimcheck

#endif
