#include "checks/LaunchCheck.h"
#include "checks/Wording.h"

namespace dimcheck {

/// Rounded down, since it is a lower bound.
static std::string dataSize(Integer Bytes) {
  static constexpr std::array Units{" KiB", " MiB", " GiB", " TiB"};
  std::string Text = counted(Bytes, "byte");
  for (const char *Unit : Units) {
    Bytes /= 1024;
    Text = Bytes > 0 ? toString(Bytes) + Unit : Text;
  }
  return Text;
}

static std::string nameOf(const HostValue &V) {
  using Kind = HostValue::Kind;
  std::string Parameter = V.Name.empty() ? "an argument" : quoted(V.Name);
  switch (V.What) {
  case Kind::Grid:
    return "the grid's " + axisName(V.Axis).str() + " extent";
  case Kind::Block:
    return "the block's " + axisName(V.Axis).str() + " extent";
  case Kind::SharedBytes:
    return "the count of shared bytes";
  case Kind::Allocation:
    return "the bytes allocated for " + Parameter;
  case Kind::Offset:
    return "the byte offset of " + Parameter;
  case Kind::Argument:
    break;
  }
  return Parameter;
}

static std::string faultOf(const SizeLimit &F) {
  if (F.Refused)
    return reasonFor(*F.Refused);
  if (F.Class == LimitClass::HostOverflow)
    return "the host's arithmetic overflows and wraps, where " + nameOf(F.Overflows) +
           " should be " + toString(F.Intended);
  return "a 32-bit " + (F.Index.Name.empty() ? "index" : "index " + quoted(F.Index.Name)) +
         " wraps";
}

void wordSizeLimit(LaunchCheck &Check, const Launch &L, const Finding &Found) {
  for (const SizeLimit &F : std::get<SizeFinding>(Found).Limits) {
    bool Grows = F.Class != LimitClass::EmptyGrid;
    std::string When = Grows ? "for large inputs" : "for small or empty input";
    if (!F.Input.empty())
      When = "once " + F.Input.str() + " > " + toString(F.LastGood);
    Check.warnAtSize(L.Reported,
                     "this launch of " + quoted(L.Kernel->Name) + " fails " + When + "; " +
                         withInputs(F.At) + faultOf(F) +
                         (Grows ? "; that takes " + dataSize(F.DataBytes) + " of data" : ""),
                     F.DataBytes);
    if (F.Refused && F.Class != LimitClass::SharedBytes)
      Check.noteShape(L, F.At, F.Refused->InBlock, F.Refused->Axis);
    if (F.Class == LimitClass::HostOverflow && F.Overflows.What == HostValue::Kind::Grid)
      Check.note(L.Grid.Axes[F.Overflows.Axis].Chosen, "the grid is computed here");
    Check.noteIndex(F.Index);
    Check.note(F.Access, "it is used for this access");
  }
}

} // namespace dimcheck
