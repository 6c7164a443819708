#include "checks/Wording.h"
#include "llvm/ADT/StringExtras.h"

namespace dimcheck {

std::string counted(Integer Count, llvm::StringRef Noun) {
  return toString(Count) + " " + Noun.str() + (Count == 1 ? "" : "s");
}

std::string withInputs(const Witness &At) {
  std::string Text;
  for (size_t I = 0; I < At.Inputs.size(); ++I) {
    if (I > 0)
      Text += I + 1 == At.Inputs.size() ? " and " : ", ";
    Text += At.Inputs[I].first + " = " + toString(At.Inputs[I].second);
  }
  return Text.empty() ? "" : "with " + Text + ", ";
}

/// The values of \p Values on the axes that \p Sizes uses.
static llvm::SmallVector<std::string, 3> usedAxes(const Dim3 &Values, const Dim3 &Sizes) {
  unsigned Rank = NumAxes;
  while (Rank > 1 && Sizes[Rank - 1] == 1)
    --Rank;
  llvm::SmallVector<std::string, 3> Texts;
  for (unsigned Axis = 0; Axis < Rank; ++Axis)
    Texts.push_back(toString(Values[Axis]));
  return Texts;
}

std::string launchOf(const Witness &At) {
  auto Describe = [](const Dim3 &Sizes, const std::string &Noun) {
    return volume(Sizes) == 1 ? "one " + Noun
                              : llvm::join(usedAxes(Sizes, Sizes), "x") + " " + Noun + "s";
  };
  return Describe(At.Grid, "block") + " of " + Describe(At.Block, "thread");
}

std::string threadOf(const Thread &T, const Witness &At) {
  auto Describe = [](const Dim3 &Index, const Dim3 &Sizes) {
    llvm::SmallVector<std::string, 3> Parts = usedAxes(Index, Sizes);
    return Parts.size() == 1 ? Parts.front() : "(" + llvm::join(Parts, ", ") + ")";
  };
  return "thread " + Describe(T.ThreadIdx, At.Block) + " of block " + Describe(T.BlockIdx, At.Grid);
}

std::string indexValue(const Definition &Index, Integer Value) {
  return (Index.Name.empty() ? "index " : quoted(Index.Name) + " = ") + toString(Value);
}

std::string elementOf(Integer Element, const Buffer &Target) {
  return "element " + toString(Element) + " of " +
         (Target.Name.empty() ? "a buffer" : quoted(Target.Name));
}

std::string reasonFor(const Refusal &Cause) {
  std::string Part = Cause.InBlock ? "the block" : "the grid";
  std::string Extent = Part + "'s " + axisName(Cause.Axis).str() + " extent is ";
  std::string Threads = Part + " has " + toString(Cause.Value) + " threads, and ";
  switch (Cause.Why) {
  case Refusal::Kind::Empty:
    return Extent + "0";
  case Refusal::Kind::Axis:
    return Extent + toString(Cause.Value) + ", and the limit is " + toString(Cause.Limit);
  case Refusal::Kind::Threads:
    return Threads + "the limit is " + toString(Cause.Limit);
  case Refusal::Kind::SharedBytes:
    return "it asks for " + toString(Cause.Value) + " bytes of shared memory, and the limit is " +
           toString(Cause.Limit) + " unless cudaFuncSetAttribute raises it" +
           (Cause.Limit > DefaultSharedBytes ? " further" : "");
  case Refusal::Kind::LaunchBounds:
    break;
  }
  return Threads + "the kernel's launch bounds allow " + toString(Cause.Limit);
}

std::string overrunOf(const Overrun &F) {
  std::string Access = threadOf(F.By, F.At) + (F.Writes ? " writes " : " reads ");
  if (F.InDimension)
    return Access + "index " + toString(F.Element) + " in a dimension of " +
           quoted(F.Target->Name) + " that has " + toString(F.Elements);
  return Access + (F.Element < 0 ? quoted(F.Target->Name) : elementOf(F.Element, *F.Target)) +
         ", which has " + toString(F.Elements);
}

} // namespace dimcheck
