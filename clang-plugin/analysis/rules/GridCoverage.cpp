#include "analysis/rules/Rules.h"
#include "llvm/ADT/Sequence.h"

namespace dimcheck {

static bool roundingUpRepairs(Facts &F, unsigned Axis) {
  const Launch &L = F.Bound.L;
  if (!F.Bound.Grid.Axes[Axis].RoundedUp)
    return false;
  Shape Grid = L.Grid;
  for (Dimension &D : Grid.Axes) {
    if (D.RoundedUp)
      D.Size = std::exchange(D.RoundedUp, nullptr);
  }
  Facts Rounded(F, Grid, L.Block);
  // The spare threads of the last block must not reach memory through an unguarded store.
  bool Guarded = llvm::all_of(llvm::seq(NumAxes), [&](unsigned Each) {
    Dependencies Block = on(Register::BlockIdx, Each);
    return !L.Grid.Axes[Each].RoundedUp ||
           (L.Cluster[Each] == 1 && llvm::all_of(Rounded.Bound.Accesses, [&](const BoundAccess &A) {
              return !A.writesGlobal() || !A.Offset->reaches(Block) || A.hasExtentOn(Block);
            }));
  });
  if (!Guarded)
    return false;
  Verdict V = tryShape(Rounded);
  return !V.foundAny() && V[Check::GridCoverage].isClean();
}

/// Coverage is worked out for an index before its conversions, which holds only while it fits them.
static Doubt doubtAboutNarrowIndex(const BoundLaunch &Bound) {
  for (const BoundAccess &A : Bound.Accesses)
    for (const Extent &E : A.Extents)
      for (Term T = E.Condition->lhs(); T->Kind == Op::Cast && E.Limit->isConstant(); T = T->lhs())
        if (!T->Type.Float && E.Limit->Value - 1 > T->Type.max())
          return {Reason::Unsupported, "the index's type cannot hold all that its guard admits",
                  E.Loc};
  return {};
}

Outcome judgeGridCoverage(Facts &F) {
  const Evidence<Gap> &Tail = F.coverage().Tail;
  if (!Tail.Found) {
    Outcome Result(Tail);
    Result.doubt(doubtAboutNarrowIndex(F.Bound));
    return Result;
  }
  const Gap &Found = *Tail.Found;
  return Outcome::finding(TailFinding{Found, Found.Stated == Gap::Source::Guard &&
                                                 !Found.NeedsThreads &&
                                                 roundingUpRepairs(F, Found.Axis)});
}

} // namespace dimcheck
