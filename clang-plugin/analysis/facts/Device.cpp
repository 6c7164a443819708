#include "analysis/facts/Device.h"

namespace dimcheck {

static constexpr Dim3 MaxBlock{1024, 1024, 64};
static constexpr Dim3 MaxGrid{2147483647, 65535, 65535};

std::optional<Refusal> refusalOf(const Dim3 &Grid, const Dim3 &Block, const KernelSummary &Kernel) {
  using Kind = Refusal::Kind;
  if (volume(Block) > MaxThreads)
    return Refusal{Kind::Threads, true, 0, volume(Block), MaxThreads};
  if (Kernel.MaxThreads && volume(Block) > Kernel.MaxThreads)
    return Refusal{Kind::LaunchBounds, true, 0, volume(Block), Kernel.MaxThreads};
  for (bool InBlock : {true, false}) {
    for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
      Integer Value = (InBlock ? Block : Grid)[Axis];
      Integer Limit = (InBlock ? MaxBlock : MaxGrid)[Axis];
      if (Value == 0 || Value > Limit)
        return Refusal{Value ? Kind::Axis : Kind::Empty, InBlock, Axis, Value, Limit};
    }
  }
  return std::nullopt;
}

std::optional<Refusal> refusalOfShared(Integer Bytes, const Launch &L) {
  Integer Limit = std::max(L.SharedLimit, DefaultSharedBytes);
  if (Bytes <= Limit || L.SharedLimit == LongType.max())
    return std::nullopt;
  return Refusal{Refusal::Kind::SharedBytes, true, 0, Bytes, Limit};
}

Term acceptance(const Shape &Grid, const Shape &Block, const KernelSummary &Kernel,
                TermPool &Terms) {
  llvm::SmallVector<Term> Parts;
  auto Within = [&](Term T, Integer Limit) {
    Parts.push_back(Terms.binary(Op::Less, Terms.constant(0), T));
    Parts.push_back(Terms.binary(Op::LessEqual, T, Terms.constant(Limit)));
  };
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
    Within(Block[Axis], MaxBlock[Axis]);
    Within(Grid[Axis], MaxGrid[Axis]);
  }
  Within(Terms.wide(Op::Mul, Terms.wide(Op::Mul, Block[0], Block[1]), Block[2]),
         Kernel.MaxThreads ? std::min(Kernel.MaxThreads, MaxThreads) : MaxThreads);
  return Terms.all(Parts);
}

llvm::SmallVector<Term, 3> culprits(const Shape &Grid, const Shape &Block, const Refusal &Cause) {
  if (Cause.Why == Refusal::Kind::Threads || Cause.Why == Refusal::Kind::LaunchBounds)
    return {Block[0], Block[1], Block[2]};
  return {(Cause.InBlock ? Block : Grid)[Cause.Axis]};
}

Doubt doubtAboutSharedLimit(const Launch &L) {
  if (!L.MayRaiseUnparsed)
    return {};
  return {Reason::Unparsed, "code that failed to parse may raise the limit of shared memory",
          L.Site};
}

} // namespace dimcheck
