#ifndef DIMCHECK_ANALYSIS_SEARCH_LOCALSEARCH_H
#define DIMCHECK_ANALYSIS_SEARCH_LOCALSEARCH_H

#include "analysis/search/InputSpace.h"

namespace dimcheck {

/// Meets the conditions of \p Space by changing one input of \p From at a time, to a value that is
/// worked back from a condition which fails. It suits many conditions on products and quotients,
/// where backtracking does not. \p Kept, if given, stays as it is. Empty if it gives up.
std::optional<Assignment> searchLocally(InputSpace &Space, Valuation &Values, Assignment From,
                                        Term Kept);

} // namespace dimcheck

#endif
