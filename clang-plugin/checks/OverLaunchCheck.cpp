#include "checks/LaunchCheck.h"
#include "checks/Wording.h"

namespace dimcheck {

void wordOverLaunch(LaunchCheck &Check, const Launch &L, const Finding &Found) {
  const auto &F = std::get<OverLaunchFinding>(Found);
  Integer Blocks = F.At.Grid[F.Axis];
  Check.warn(L.Reported, "this launch of " + quoted(L.Kernel->Name) + " is about " +
                             toString((Blocks + F.Working / 2) / F.Working) +
                             " times too large in " + axisName(F.Axis) + "; " + withInputs(F.At) +
                             toString(Blocks - F.Working) + " of its " + counted(Blocks, "block") +
                             " along that axis have no work");
  Check.noteShape(L, F.At, /*Block=*/false, F.Axis);
  Check.note(F.Guard, "they fail this guard");
}

} // namespace dimcheck
