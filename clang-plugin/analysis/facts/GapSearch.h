#ifndef DIMCHECK_ANALYSIS_FACTS_GAPSEARCH_H
#define DIMCHECK_ANALYSIS_FACTS_GAPSEARCH_H

#include "analysis/facts/Coverage.h"

namespace dimcheck {

/// One guard of one access, against one register that its coordinate depends on.
struct Claim {
  const BoundAccess &Access;
  const Extent &Stated;
  Register Along;
  unsigned Axis;
  /// Why the guard may say more than is meant. Empty if it can be taken at its word.
  Doubt Weakness;
};

/// Looks for values that \p Asked admits and that no thread takes, and adds the answer to \p
/// Result. Returns false if the guard says nothing of where the grid should end: no thread passes
/// it at any sample, or blocks without end do, as with one on `blockIdx.x % n`.
bool searchGaps(Facts &F, const Claim &Asked, Coverage &Result);

/// Whether a short launch could leave a tail of \p Asked, and not only holes.
bool boundsTail(const Claim &Asked);

} // namespace dimcheck

#endif
