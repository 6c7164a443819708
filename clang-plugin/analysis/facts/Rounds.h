#ifndef DIMCHECK_ANALYSIS_FACTS_ROUNDS_H
#define DIMCHECK_ANALYSIS_FACTS_ROUNDS_H

#include "analysis/facts/Inputs.h"

namespace dimcheck {

/// A wrong stride, or too few rounds of one, shows only once the data outgrows the grid, which
/// usual sizes seldom do. For the first few loops that are not proved right, this gives an input
/// and a value for it, beside \p Usual, at which the data goes beyond two rounds, or beyond all if
/// they are few.
llvm::SmallVector<std::pair<Term, Integer>, 2> sizesBeyondRounds(const BoundLaunch &Bound,
                                                                 const Inputs &Roles,
                                                                 Valuation &Values,
                                                                 const Assignment &Usual);

} // namespace dimcheck

#endif
