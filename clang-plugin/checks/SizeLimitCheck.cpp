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

static std::string faultOf(const SizeLimit &F) {
  if (F.Refused)
    return reasonFor(*F.Refused);
  if (F.Class == LimitClass::HostOverflow)
    return "the host's arithmetic overflows";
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
    Check.noteIndex(F.Index);
    Check.note(F.Access, "it is used for this access");
  }
}

} // namespace dimcheck
