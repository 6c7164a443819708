#ifndef DIMCHECK_ANALYSIS_FACTS_MODES_H
#define DIMCHECK_ANALYSIS_FACTS_MODES_H

#include "analysis/facts/BoundAccess.h"

namespace dimcheck {

/// \p A as it is in each mode of the launch, if its guard states an extent in only some of them, as
/// `i < (count ? *count : n)` does. Otherwise just \p A.
llvm::SmallVector<BoundAccess, 1> splitByMode(TermPool &Terms, BoundAccess A);

} // namespace dimcheck

#endif
