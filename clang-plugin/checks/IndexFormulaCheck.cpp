#include "checks/LaunchCheck.h"
#include "checks/Wording.h"

namespace dimcheck {

static void wordCollision(LaunchCheck &Check, const Launch &L, const Collision &F) {
  std::string Shared = "take " + indexValue(F.Index, F.Value);
  if (F.Target)
    Shared = "write " + elementOf(F.Value, *F.Target);
  else if (F.ReadsWrongAxis)
    Shared = "take the same index, because the kernel reads another axis in this one's place";
  Check.warn(L.Reported, "threads of " + quoted(L.Kernel->Name) + " collide in this launch; " +
                             withInputs(F.At) + threadOf(F.First, F.At) + " and " +
                             threadOf(F.Second, F.At) + " both " + Shared);
  Check.noteIndex(F.Index);
  Check.note(F.Access, "both threads use it here");
}

static void wordHole(LaunchCheck &Check, const Launch &L, const Gap &F) {
  Check.warn(L.Reported,
             "the index of " + quoted(L.Kernel->Name) + " has gaps in this launch; " +
                 withInputs(F.At) + launchOf(F.At) +
                 (volume(F.At.Grid) == 1 ? " skips " : " skip ") +
                 (F.Target ? elementOf(F.Missed, *F.Target) : indexValue(F.Index, F.Missed)));
  Check.noteIndex(F.Index);
  Check.noteShape(L, F.At, F.NeedsThreads, F.Axis);
}

void wordIndexFormula(LaunchCheck &Check, const Launch &L, const Finding &Found) {
  if (const auto *F = std::get_if<Collision>(&Found))
    wordCollision(Check, L, *F);
  else
    wordHole(Check, L, std::get<Gap>(Found));
}

} // namespace dimcheck
