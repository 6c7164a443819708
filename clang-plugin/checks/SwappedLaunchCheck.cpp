#include "checks/LaunchCheck.h"
#include "checks/Wording.h"

namespace dimcheck {

void wordSwappedLaunch(LaunchCheck &Check, const Launch &L, const Finding &Found) {
  const auto &F = std::get<SwapFinding>(Found);
  Check.warn(L.Reported,
             "the grid and block of this launch of " + quoted(L.Kernel->Name) + " are exchanged; " +
                 withInputs(F.At) +
                 (F.Refused
                      ? reasonFor(*F.Refused)
                      : "it runs " + launchOf(F.At) + ", and the kernel fits only the reverse"),
             L.Exchange);
  Check.noteShape(L, F.At, /*Block=*/true, 0);
}

} // namespace dimcheck
