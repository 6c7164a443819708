#include "checks/LaunchCheck.h"
#include "checks/Wording.h"

namespace dimcheck {

static std::string assumptionOf(const BlockFinding &F) {
  using Kind = BlockFinding::Kind;
  switch (F.What) {
  case Kind::Primitive:
    return quoted(F.Name) + " is instantiated for a block of " + toString(F.Expected);
  case Kind::Asserted:
    return "it asserts another block";
  case Kind::PowerOfTwo:
    return "its halving loop needs a power of two, and never adds " + elementOf(F.Value, *F.Target);
  case Kind::WholeWarps:
    return "a shuffle needs whole warps, and reads lane " + toString(F.Value) +
           ", which the last warp lacks";
  case Kind::OneRow:
    return "threads that differ only in " + axisName(static_cast<unsigned>(F.Value)).str() +
           " store different values to one element of " + quoted(F.Target->Name);
  case Kind::RowsOfWarps:
    return "a warp spans several rows, and the first thread of each adds the warp's result";
  case Kind::OneWarp:
    return "only the first warp's result is kept, and another warp takes " +
           elementOf(F.Value, *F.Target);
  case Kind::Stride:
    return "a loop advances by " + counted(F.Value, "thread") +
           ", so that some elements are taken " + (F.Value < F.Expected[0] ? "twice" : "by none");
  case Kind::FewerThreads:
    return "nothing reads " + elementOf(F.Value, *F.Target) +
           ", where its last threads put their part";
  case Kind::MoreThreads:
    break;
  }
  return "it reads " + elementOf(F.Value, *F.Target) + ", which only a larger block would write";
}

void wordBlockSizeAssumption(LaunchCheck &Check, const Launch &L, const Finding &Found) {
  const auto &F = std::get<BlockFinding>(Found);
  Check.warn(L.Reported, quoted(L.Kernel->Name) + " does not work with this block; " +
                             withInputs(F.At) + "the block is " + toString(F.At.Block) + ", but " +
                             assumptionOf(F));
  Check.note(F.Loc, "the kernel assumes so here");
  Check.noteShape(L, F.At, /*Block=*/true, 0);
}

} // namespace dimcheck
