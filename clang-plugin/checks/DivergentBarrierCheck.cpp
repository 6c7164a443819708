#include "checks/LaunchCheck.h"
#include "checks/Wording.h"

namespace dimcheck {

void wordDivergentBarrier(LaunchCheck &Check, const Launch &L, const Finding &Found) {
  using Harm = DivergenceFinding::Harm;
  const auto &F = std::get<DivergenceFinding>(Found);
  std::string Operation = F.Name.empty() ? "a barrier" : quoted(F.Name);
  std::string Result = "it needs them all";
  if (F.Why == Harm::GoesOn)
    Result = "goes on without waiting";
  else if (F.Why == Harm::LeavesUnset)
    Result = "leaves " + elementOf(F.Element, *F.Target) + " unset";
  Check.warn(L.Reported, "threads of " + quoted(L.Kernel->Name) + " diverge at " + Operation +
                             " in this launch; " + withInputs(F.At) + threadOf(F.Waits, F.At) +
                             " reaches it, but " + threadOf(F.Skips, F.At) + " does not, and " +
                             Result);
  Check.note(F.Parting, "the two part here");
  Check.note(F.Barrier, "the other threads wait here");
  if (F.Why != Harm::Contributes)
    Check.note(F.Later,
               F.Why == Harm::GoesOn ? "that thread goes on to here" : "the element is read here");
}

} // namespace dimcheck
