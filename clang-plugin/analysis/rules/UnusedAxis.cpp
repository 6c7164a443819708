#include "analysis/rules/Rules.h"

namespace dimcheck {

Outcome judgeUnusedAxis(Facts &F) {
  Evidence<Repeat> Unread = findRepeat(F, Repeats::PlainStores);
  if (Unread.Found && F.axes().hasStandIn(Unread.Found->unread(), Unread.Found->Axis))
    return Outcome::undecided({Reason::OtherFinding,
                               "the kernel reads another axis in this one's place",
                               Unread.Found->Store});
  if (!Unread.Found && Unread.Is == Basis::Sampled)
    if (std::optional<Repeat> Added = findRepeat(F, Repeats::AtomicsToo).Found)
      Unread.doubt({Reason::Unsupported, "repeated atomics may be meant as a count", Added->Store});
  return Outcome(Unread);
}

} // namespace dimcheck
