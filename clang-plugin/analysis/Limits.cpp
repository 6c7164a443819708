// The limits that the driver puts on a launch, on every GPU that CUDA supports.

#include "analysis/Questions.h"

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

Term acceptance(LaunchCase &Case) {
  TermPool &Terms = Case.Terms;
  llvm::SmallVector<Term> Parts;
  auto Within = [&](Term T, Integer Limit) {
    Parts.push_back(Terms.binary(Op::Less, Terms.constant(0), T));
    Parts.push_back(Terms.binary(Op::LessEqual, T, Terms.constant(Limit)));
  };
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
    Within(Case.Block[Axis], MaxBlock[Axis]);
    Within(Case.Grid[Axis], MaxGrid[Axis]);
  }
  Within(Terms.wide(Op::Mul, Terms.wide(Op::Mul, Case.Block[0], Case.Block[1]), Case.Block[2]),
         Case.Kernel.MaxThreads ? std::min(Case.Kernel.MaxThreads, MaxThreads) : MaxThreads);
  return Terms.all(Parts);
}

llvm::SmallVector<Term, 3> culprits(const LaunchCase &Case, const Refusal &Cause) {
  if (Cause.Why == Refusal::Kind::Threads || Cause.Why == Refusal::Kind::LaunchBounds)
    return {Case.Block[0], Case.Block[1], Case.Block[2]};
  return {(Cause.InBlock ? Case.Block : Case.Grid)[Cause.Axis]};
}

/// Whether \p T clamps a size, or doubles until it is reached.
static bool followsData(Term T) {
  return T->Kind == Op::Min ||
         (T->Kind == Op::Shl &&
          llvm::any_of(inputsOf(T->rhs()), [](Term Input) { return Input->isSize(); }));
}

/// Whether \p Sizes are constants on the branches taken, or sweep a fixed range in a loop.
static bool isChosenByProgram(LaunchCase &Case, llvm::ArrayRef<Term> Sizes) {
  TermSet Inputs = Case.activeInputs(Sizes);
  // What a device offers for a whole block is too much for each of two sides.
  if (Sizes.size() > 1 && withoutCasts(Sizes[0]) == withoutCasts(Sizes[1]) &&
      withoutCasts(Sizes[0])->Origin == InputKind::Device)
    return true;
  Inputs.set_union(Case.Space->neighbours(Inputs));
  return llvm::all_of(Inputs, [&](Term Input) {
    return Input->Origin == InputKind::Iteration && Case.isCapped(Input);
  });
}

Outcome<LimitFinding> findRefusal(LaunchCase &Case) {
  bool Runs = llvm::any_of(Case.Samples, [](const Sample &S) { return !S.Refused; });
  const Sample *Candidate = nullptr;
  for (const Sample &S : Case.Samples) {
    if (!S.Refused)
      continue;
    Case.enter(S);
    llvm::SmallVector<Term, 3> Blamed = culprits(Case, *S.Refused);
    // The host may choose a block for each architecture, and only one is parsed.
    if (S.Refused->Why == Refusal::Kind::LaunchBounds && Case.Kernel.MaxThreadsMayVary &&
        !inputsOf(Blamed).empty())
      continue;
    bool Clamped = llvm::any_of(Blamed, [](Term T) { return anyNode(T, followsData); });
    // A branch that chooses an oversized constant is wrong whenever it is taken. One that
    // chooses an empty launch is how programs treat empty input.
    bool Oversized = S.Refused->Why != Refusal::Kind::Empty && !S.Wrapped && !Clamped;
    if (isChosenByProgram(Case, Blamed) && (!Runs || Oversized))
      return {LimitFinding{Case.witness(S), *S.Refused}, ""};
    bool Visible = llvm::all_of(inputsOf(Blamed), [&](Term Input) {
      return !Case.isHidden(Input) && Input->Origin != InputKind::Device;
    });
    if (Visible && (!Candidate || S.Inputs < Candidate->Inputs))
      Candidate = &S;
  }
  if (Runs || !Candidate || !Candidate->Refused)
    return {};
  // Sizes beyond this could only make the launch legal by wrapping.
  static constexpr Integer LargestSize = 1 << 24;
  Assignment Accepted;
  if (Case.Space->search(LargestSize, acceptance(Case), Accepted) != Answer::None ||
      Candidate->Refused->Why == Refusal::Kind::Empty)
    return {std::nullopt, "no input was found that the driver accepts"};
  return {LimitFinding{Case.witness(*Candidate), *Candidate->Refused}, ""};
}

} // namespace dimcheck
