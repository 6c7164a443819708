#include "checks/LaunchCheck.h"
#include "checks/Wording.h"

namespace dimcheck {

void wordUnusedAxis(LaunchCheck &Check, const Launch &L, const Finding &Found) {
  const auto &F = std::get<Repeat>(Found);
  Integer Copies = (F.InBlock ? F.At.Block : F.At.Grid)[F.Axis];
  Check.warn(L.Reported, quoted(L.Kernel->Name) + " never reads " +
                             quoted(registerNames(on(F.unread(), F.Axis))) + ", but " +
                             withInputs(F.At) + "this launch has " +
                             counted(Copies, F.InBlock ? "thread" : "block") +
                             " along it, which repeat one another's stores");
  Check.noteShape(L, F.At, F.InBlock, F.Axis);
  Check.note(F.Store, "this store is repeated " + toString(Copies) + " times");
}

} // namespace dimcheck
