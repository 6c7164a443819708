#ifndef DIMCHECK_ANALYSIS_FACTS_SHAREDSLOTS_H
#define DIMCHECK_ANALYSIS_FACTS_SHAREDSLOTS_H

#include "analysis/facts/Threads.h"

// Who writes and reads a byte of shared memory, and what becomes of a value that a thread gets from
// others. All of these speak of the current sample.

namespace dimcheck {

class Facts;

struct Slot {
  const Buffer *Target = nullptr;
  Integer Offset = 0;
};

/// The guards of \p E. A test of data that is the same for a whole block passes for some data.
inline KnownGuards guardsInBlock(const Event &E) {
  return knownGuards(E, on(Register::ThreadIdx) | OnCounter, DataGuards::Heed);
}

/// A thread that touches \p At in one of the accesses that \p Counts. The search gives up on an
/// access that may be to any place in that memory.
Answer findToucher(const Facts &F, const Sample &S, const Slot &At,
                   llvm::function_ref<bool(const BoundAccess &)> Counts,
                   Threads::Adjustment Adjust = nullptr);

/// Whether \p A can happen before \p B does, if only in an earlier iteration.
bool mayPrecede(const Event &A, const Event &B);

/// Whether the thread that the valuation is at may drop the value that it has just got: all that is
/// seen to use the value is under a test of the thread's position, which it is not known to pass.
bool mayDiscard(const Facts &F, const BoundAccess &Load);
bool mayDiscard(const Facts &F, const Collective &Shuffle);

/// Whether the value that the current thread has just got by \p Load is handed on through shared
/// memory, and is never seen to reach a thread that does anything else with it. \p Moment pins the
/// block and the outer loops.
bool staysShared(const Facts &F, const Sample &S, const BoundAccess &Load, const Box &Moment);

/// Whether what \p Shuffle sends is computed from the value of \p Load.
bool feeds(const Facts &F, const BoundAccess &Load, const Collective &Shuffle);

} // namespace dimcheck

#endif
