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

Outcome judgeGridCoverage(Facts &F) {
  const Evidence<Gap> &Tail = F.coverage().Tail;
  if (!Tail.Found)
    return Outcome(Tail);
  const Gap &Found = *Tail.Found;
  return Outcome::finding(TailFinding{Found, Found.Stated == Gap::Source::Guard &&
                                                 !Found.NeedsThreads &&
                                                 roundingUpRepairs(F, Found.Axis)});
}

} // namespace dimcheck
