#ifndef DIMCHECK_ANALYSIS_RULES_BARRIER_SHUFFLES_H
#define DIMCHECK_ANALYSIS_RULES_BARRIER_SHUFFLES_H

#include "analysis/rules/Rules.h"

namespace dimcheck {

/// Looks for a shuffle of a whole warp that takes in a lane which the end of the data keeps from
/// it.
Outcome judgeShuffles(Facts &F);

} // namespace dimcheck

#endif
