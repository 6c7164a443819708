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
  else if (F.Why == Harm::LeavesUnwritten)
    Result = "leaves " + elementOf(F.Element, *F.Target) + " unwritten";
  else if (F.Why == Harm::IsRead)
    Result = "its lane is read";
  Check.warn(L.Reported, "threads of " + quoted(L.Kernel->Name) + " diverge at " + Operation +
                             " in this launch; " + withInputs(F.At) + threadOf(F.Waits, F.At) +
                             " reaches it, but " + threadOf(F.Skips, F.At) + " does not, and " +
                             Result);
  Check.note(F.Parting, "the two part here");
  Check.note(F.Barrier, "the other threads wait here");
  if (F.Why == Harm::GoesOn)
    Check.note(F.Later, "that thread goes on to here");
  else if (F.Why == Harm::LeavesUnset)
    Check.note(F.Later, "the element is read here");
  else if (F.Why == Harm::LeavesUnwritten)
    Check.note(F.Later, "that thread would store it here");
}

} // namespace dimcheck
