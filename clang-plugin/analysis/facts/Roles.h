#ifndef DIMCHECK_ANALYSIS_FACTS_ROLES_H
#define DIMCHECK_ANALYSIS_FACTS_ROLES_H

#include "model/Launch.h"

// Which of a launch's two shapes was meant as the block, judged by how each is computed.

namespace dimcheck {

/// Whether \p Quotient is what is left of some size when it is divided by \p By, or by the
/// elements that so many threads take: several each, or a tile less its halo.
bool isQuotient(const Shape &Quotient, const Shape &By, TermPool &Terms);

/// Whether \p Size is a constant, a choice among constants, or an attribute of the device.
bool isFixed(Term Size);

/// Whether the block is a size of the data, and the kernel is written for as many threads as the
/// grid has blocks: in its launch bounds, in a shared array, or in the stride of a loop.
bool isBuiltForGrid(const Launch &L);

} // namespace dimcheck

#endif
