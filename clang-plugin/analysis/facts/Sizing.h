#ifndef DIMCHECK_ANALYSIS_FACTS_SIZING_H
#define DIMCHECK_ANALYSIS_FACTS_SIZING_H

#include "analysis/facts/Samples.h"

// How the sizes of a launch relate to its guards and its buffers. Sizes that come from separate
// inputs are tied by a promise between callers that are out of sight, and are no evidence. All of
// these speak of the current sample.

namespace dimcheck {

class Facts;

/// Whether the block is chosen from the same inputs that \p Index scales by.
bool fitsBlock(const Facts &F, Term Index);

/// Whether the extent of \p R on \p Axis was evidently sized for the data that \p E describes.
bool isSizedFor(const Facts &F, const Sample &S, const BoundAccess &A, const Extent &E, Register R,
                unsigned Axis);

/// Whether the launch has a fixed shape, and the share of each thread or block in \p E is a
/// quotient of the limit.
bool sharesOut(const Facts &F, const Extent &E);

/// Whether the grid on \p Axis follows \p Limit, but is one in the mode that the sample is in. The
/// mode then says that the data is flat.
bool isFixedByMode(const Facts &F, unsigned Axis, Term Limit);

/// Why samples that all make the extent \p Size one do not speak for it, if it can grow.
Doubt doubtAboutSingle(const Facts &F, Term Size);

/// Whether the program ties every size in \p Limit to the shape, or bounds it.
bool isTiedToShape(const Facts &F, Term Limit);

/// Whether the program itself chose the block: as a constant, or by a formula that rounds or clamps
/// a size. A block that is simply handed a size is the caller's promise.
bool isBlockOfProgram(const Facts &F);

/// Whether the program caters for the values that the sizes in \p Capacity have. It does for round
/// ones, for those that it bounds, and, in global memory, for those that it rounds the grid up for.
/// Of other sizes a kernel may assume what it likes, as it may that a block has a whole warp.
bool catersFor(const Facts &F, const Sample &S, const BoundAccess &A);

} // namespace dimcheck

#endif
