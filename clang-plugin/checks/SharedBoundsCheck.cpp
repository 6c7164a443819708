#include "checks/LaunchCheck.h"
#include "checks/Wording.h"

namespace dimcheck {

void wordSharedBounds(LaunchCheck &Check, const Launch &L, const Finding &Found) {
  const auto &F = std::get<Overrun>(Found);
  bool Dynamic = F.Target->Where == Buffer::Space::DynamicShared;
  Check.warn(L.Reported, "this launch of " + quoted(L.Kernel->Name) + " runs past shared memory; " +
                             withInputs(F.At) + overrunOf(F) +
                             (Dynamic ? " in the launch's " + counted(F.BytesGiven, "byte") : ""));
  Check.note(F.Access, "the access is here");
  Check.note(F.Target->Declared, quoted(F.Target->Name) + " is declared here");
  Check.noteShape(L, F.At, /*Block=*/true, 0);
}

} // namespace dimcheck
