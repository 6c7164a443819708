#include "checks/LaunchCheck.h"
#include "checks/Wording.h"

namespace dimcheck {

void wordLaunchLimits(LaunchCheck &Check, const Launch &L, const Finding &Found) {
  const auto &F = std::get<LimitFinding>(Found);
  Check.warn(L.Reported, "the driver refuses this launch of " + quoted(L.Kernel->Name) + ": " +
                             withInputs(F.At) + reasonFor(F.Cause));
  if (F.Cause.Why != Refusal::Kind::SharedBytes)
    Check.noteShape(L, F.At, F.Cause.InBlock, F.Cause.Axis);
  if (F.Cause.Why == Refusal::Kind::LaunchBounds)
    Check.note(L.Kernel->MaxThreadsLoc, "the launch bounds are set here");
}

} // namespace dimcheck
