#include "checks/LaunchCheck.h"
#include "checks/Wording.h"

namespace dimcheck {

void wordGridCoverage(LaunchCheck &Check, const Launch &L, const Finding &Found) {
  const auto &F = std::get<TailFinding>(Found);
  llvm::SmallVector<Edit, NumAxes> Fix;
  for (const Dimension &D : L.Grid.Axes)
    if (F.RoundUpRepairs && D.RoundedUp)
      Fix.push_back(D.RoundUp);
  Check.warn(L.Reported,
             "this launch of " + quoted(L.Kernel->Name) + " is too small in " + axisName(F.Axis) +
                 "; " + withInputs(F.At) + launchOf(F.At) +
                 (volume(F.At.Grid) == 1 ? " leaves " : " leave ") +
                 (F.Target ? elementOf(F.Missed, *F.Target) : indexValue(F.Index, F.Missed)) +
                 " unreached",
             Fix);
  Check.noteShape(L, F.At, F.NeedsThreads, F.Axis);
  if (F.Stated == Gap::Source::Guard)
    Check.note(F.Loc, "this guard admits values up to " + toString(F.Admitted - 1));
  else if (F.Stated == Gap::Source::Layout)
    Check.note(F.Loc, "this index has room for " + counted(F.Admitted, "block"));
  else if (F.Stated == Gap::Source::Argument)
    Check.note(F.Loc, "through this index, the items that the kernel is given take " +
                          counted(F.Admitted, "block"));
  else
    Check.note(F.Loc, "through this index, " + counted(F.Admitted, "block") +
                          " would fill the buffer exactly");
}

} // namespace dimcheck
