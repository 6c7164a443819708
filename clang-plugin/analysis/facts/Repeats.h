#ifndef DIMCHECK_ANALYSIS_FACTS_REPEATS_H
#define DIMCHECK_ANALYSIS_FACTS_REPEATS_H

#include "analysis/facts/Samples.h"
#include "analysis/facts/Standing.h"

namespace dimcheck {

class Facts;

/// A store that is made again by each thread or block along an axis that the kernel never reads.
struct Repeat {
  Witness At;
  bool InBlock = false;
  unsigned Axis = 0;
  Location Store = 0;

  Register unread() const { return InBlock ? Register::ThreadIdx : Register::BlockIdx; }
};

enum class Repeats { PlainStores, AtomicsToo };

Evidence<Repeat> findRepeat(Facts &F, Repeats Counted);

} // namespace dimcheck

#endif
