#include "checks/LaunchCheck.h"
#include "checks/Wording.h"

namespace dimcheck {

void wordBoundsGuard(LaunchCheck &Check, const Launch &L, const Finding &Found) {
  const auto &F = std::get<Overrun>(Found);
  std::string Start =
      "this launch of " + quoted(L.Kernel->Name) + " runs past a buffer; " + withInputs(F.At);
  if (F.Stated == Overrun::Source::Grid) {
    Check.warn(L.Reported, Start + threadOf(F.By, F.At) + " writes element " + toString(F.Element) +
                               " of " + quoted(F.Target->Name) + ", but the grid is sized for " +
                               counted(F.Elements, "item"));
    Check.note(F.Access, "this guard admits its limit too");
  } else {
    Check.warn(L.Reported, Start + overrunOf(F));
    Check.note(F.Access, "no guard stops that thread before this access");
    Check.note(F.Target->Bytes ? F.Target->Declared : L.Buffers.lookup(F.Target).Allocated,
               F.Stated == Overrun::Source::Allocation ? "the buffer gets its size here"
                                                       : "the buffer's size shows here");
  }
  Check.noteShape(L, F.At, /*Block=*/false, 0);
}

} // namespace dimcheck
