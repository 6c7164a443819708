#ifndef DIMCHECK_ANALYSIS_FACTS_OWNCOUNT_H
#define DIMCHECK_ANALYSIS_FACTS_OWNCOUNT_H

#include "analysis/facts/Miss.h"

namespace dimcheck {

/// Where the grid divides one count and the guard has another, the program promises that blocks for
/// the first are enough for the second. It breaks that promise if it launches one block fewer than
/// its own count needs, even a count that fills whole blocks, as `(n - 1) / 256` does. Returns a
/// sample at which the two counts are equal and that block is missed, if it is so at all of them.
std::optional<Sample> findShortOfOwnCount(Facts &F, const Claim &Asked, MissFinder &Misses);

} // namespace dimcheck

#endif
