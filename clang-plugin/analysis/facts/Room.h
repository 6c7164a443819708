#ifndef DIMCHECK_ANALYSIS_FACTS_ROOM_H
#define DIMCHECK_ANALYSIS_FACTS_ROOM_H

#include "analysis/facts/Coverage.h"

// What a kernel with no guard implies about its data: by the strides of its indices, and by the
// sizes of its buffers. Either may be padded, so they count for less than a guard.

namespace dimcheck {

/// The steps of \p Leaf that fit before the next digit of the offset of \p A, at the current
/// sample, as `rows` do in `plane * rows + row`.
struct Room {
  /// The bytes of one step, and of all the room.
  Integer Step = 0;
  Integer Bytes = 0;
  /// The inputs that the room depends on, and the step does not.
  TermSet Sizes;
  /// It is a multiple of the step by its formula, and no separate pitch.
  bool HoldsWholeSteps = false;
  /// The digit that starts where the room ends.
  Term Above = nullptr;
};

/// Empty unless the offset is linear, and starts at the beginning of a room that is a plain
/// product.
std::optional<Room> roomOf(const Facts &F, const BoundAccess &A, Term Leaf);

/// Compares the extent of \p R on \p Axis with the room for it. The launch is clean if it fills
/// some room at every size, and short if at every size just one more block would.
Evidence<Gap> compareWithRoom(Facts &F, Register R, unsigned Axis);

} // namespace dimcheck

#endif
