#include "checks/LaunchCheck.h"
#include "checks/Wording.h"

namespace dimcheck {

static std::string consequence(const MissingAxisFinding &F, const std::string &Unit) {
  if (F.Tile)
    return "it fills 1 of the " + counted(F.TileExtent, Unit) + " of " + quoted(F.Tile->Name);
  if (!F.Missed && F.At.Block[F.Axis] > 1)
    return "it runs only " + counted(F.At.Block[F.Axis], Unit) + " of threads";
  if (!F.Missed)
    return "it reaches only the first " + Unit + (F.At.Grid[F.Axis] > 1 ? " of each block" : "");
  if (F.Missed->IsHole)
    return withInputs(F.At) + "it never reaches " + Unit + " " + toString(F.Missed->Missed);
  return withInputs(F.At) + "it reaches " + toString(F.Missed->Missed) + " of " +
         counted(F.Missed->Admitted, Unit);
}

void wordMissingAxis(LaunchCheck &Check, const Launch &L, const Finding &Found) {
  const auto &F = std::get<MissingAxisFinding>(Found);
  std::string Axis = axisName(F.Axis).str();
  std::string Unit = F.Axis == 1 ? "row" : "plane";
  bool FlatGrid = F.At.Grid[F.Axis] == 1;
  bool FlatBlock = F.At.Block[F.Axis] == 1;
  std::string Lacking = FlatBlock ? "its block" : "its grid";
  Check.warn(L.Reported, quoted(L.Kernel->Name) + " indexes in " + (F.Axis == 1 ? "x and y" : "z") +
                             ", but " + (FlatGrid && FlatBlock ? "this launch" : Lacking) +
                             " has no " + Axis + " extent; " + consequence(F, Unit));

  Dependencies Thread = on(Register::ThreadIdx, F.Axis);
  Dependencies Block = on(Register::BlockIdx, F.Axis);
  bool BlameBlock = FlatBlock && (L.Kernel->Reads & Thread);
  if (BlameBlock)
    Check.noteShape(L, F.At, /*Block=*/true, F.Axis);
  if (FlatGrid && (L.Kernel->Reads & Block))
    Check.noteShape(L, F.At, /*Block=*/false, F.Axis);
  Dependencies Read = BlameBlock ? Thread : Block;
  Check.note(L.Kernel->FirstRead.lookup(Read),
             "the " + Unit + " comes from " + quoted(registerNames(Read)) + " here");
}

} // namespace dimcheck
