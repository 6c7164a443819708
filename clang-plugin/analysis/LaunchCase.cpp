#include "analysis/LaunchCase.h"

namespace dimcheck {

static constexpr uint64_t StepsPerLaunch = 1500000;
static constexpr size_t MaxInputs = 128;

LaunchCase::LaunchCase(const Launch &L, Shape GridShape, Shape BlockShape, TermPool &Terms,
                       Valuation &Values)
    : L(L), Kernel(*L.Kernel), Grid(std::move(GridShape)), Block(std::move(BlockShape)),
      Terms(Terms), Values(Values), Arguments(L.Arguments), Probe(Terms.input(LongType, "")),
      Obstacle(L.Unmodelled.Text) {
  Values.clear();
  grantSteps(StepsPerLaunch);
  if (!Obstacle.empty())
    return;
  prepareShape(Grid);
  prepareShape(Block);
  if (Kernel.Unmodelled.Text.empty())
    Accesses = bindAccesses(L, Terms, Arguments);
  findTuningInputs();
  collectInputs();
  if (Space->inputs().size() > MaxInputs) {
    Obstacle = "the launch depends on too many inputs";
    return;
  }
  findRoundedInputs();
  chooseSamples();
}

/// Lets the axes that are known be judged, by holding each of the others at a harmless value.
void LaunchCase::prepareShape(Shape &S) {
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
    Dimension &D = S.Axes[Axis];
    if (D.Size->uses(OnOpaque)) {
      D = {};
      D.Size = Terms.input(UnsignedType, "");
      D.Given = true;
    }
    if (D.Given && Hidden.insert(D.Size))
      Held[D.Size] = Axis == 0 ? 32 : 1;
  }
}

void LaunchCase::findTuningInputs() {
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
    Term Threads = withoutCasts(Block[Axis]);
    Term Divisor = Grid.Axes[Axis].Divisor;
    if (Threads->isSize() && Divisor && inputsOf(Divisor).contains(Threads))
      Held.try_emplace(Threads, Block[1]->is(1) ? 256 : Axis < 2 ? 16 : 1);
  }
}

void LaunchCase::collectInputs() {
  llvm::SmallVector<Term> Sizes;
  llvm::append_range(Sizes, Grid.sizes());
  llvm::append_range(Sizes, Block.sizes());
  ShapeInputs = inputsOf(Sizes);
  llvm::SmallVector<Term> Others;
  auto AddTo = [](llvm::SmallVector<Term> &List, Term T) {
    if (T && !T->uses(OnOpaque))
      List.push_back(T);
  };
  for (const BoundAccess &A : Accesses) {
    AddTo(Sizes, A.Capacity);
    for (const Extent &E : A.Extents)
      AddTo(Sizes, E.Limit);
    for (Term T : A.terms())
      AddTo(Others, T);
  }
  SizeInputs = inputsOf(Sizes);
  TermSet Relevant = SizeInputs;
  Relevant.set_union(inputsOf(Others));
  Space = std::make_unique<InputSpace>(Values, Relevant, L.Conditions);
  if (!Space->conditions().empty() && Space->inputs().size() <= MaxInputs)
    for (Term Input : Relevant)
      if (Space->isCapped(Input))
        Capped.insert(Input);
}

void LaunchCase::findRoundedInputs() {
  // No power of two, at which a choice of kernel might change too.
  static constexpr Integer Round = 3 << 13;
  // Odd, so that a product of sizes is rounded as each of them is.
  Assignment Usual = Space->uniform(255);
  for (const auto &[Input, Value] : Held)
    Usual[Space->indexOf(Input)] = Value;
  for (Term Input : inputsOf(Grid.sizes())) {
    if (!Input->isSize() || Input->Type.Float)
      continue;
    Space->apply(Usual);
    auto GridAt = [&](Integer Size) {
      Values.set(Input, Size);
      return Dim3{Values.range(Grid[0]).Low, Values.range(Grid[1]).Low, Values.range(Grid[2]).Low};
    };
    if (GridAt(Round + 1) > GridAt(Round))
      RoundedUp.insert(Input);
  }
}

std::string LaunchCase::unmodelled() const {
  for (const Shape *S : {&L.Grid, &L.Block})
    for (Term Size : S->sizes())
      if (Size->uses(OnOpaque))
        return (S == &L.Grid ? "the grid is not known: " : "the block is not known: ") +
               unknownIn(Size).str();
  if (!Kernel.Unmodelled.Text.empty())
    return Kernel.Unmodelled.Text;
  if (!Kernel.HiddenReads.Text.empty())
    return Kernel.HiddenReads.Text;
  for (const BoundAccess &A : Accesses) {
    if (!A.stores())
      continue;
    for (Term T : A.terms()) {
      if (!T->uses(OnOpaque) || !T->reaches(OnThread))
        continue;
      std::string Part = T == A.Offset ? "a store's index " : "a store's guard ";
      if (T->uses(OnUnknown))
        return Part + "is not known: " + unknownIn(T).str();
      // A test of data alone, such as `value > 0`, says nothing about the launch.
      if (T == A.Offset || T->uses(OnThread))
        return Part + "depends on data";
    }
  }
  return "";
}

void LaunchCase::enter(const Sample &S) {
  Space->apply(S.Inputs);
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
    Values.set(Terms.special(Register::BlockDim, Axis), S.Block[Axis]);
    Values.set(Terms.special(Register::GridDim, Axis), S.Grid[Axis]);
  }
}

Witness LaunchCase::witness(const Sample &S, llvm::ArrayRef<Term> About) const {
  TermSet Shown = ShapeInputs;
  for (Term T : About)
    if (T && !T->uses(OnOpaque))
      Shown.set_union(inputsOf(T));
  Shown.set_union(Space->neighbours(Shown));
  llvm::SmallVector<Term> Ordered(Shown.begin(), Shown.end());
  llvm::sort(Ordered, [](Term A, Term B) { return A->Id < B->Id; });
  Witness W{{}, S.Grid, S.Block};
  for (Term Input : Ordered)
    if (Integer Value = S.Inputs[Space->indexOf(Input)];
        !Input->Name.empty() && (Input->Origin != InputKind::Pointer || Value == 0))
      W.Inputs.emplace_back(Input->Name, Value);
  return W;
}

TermSet LaunchCase::activeInputs(llvm::ArrayRef<Term> Roots) {
  TermSet Inputs;
  TermSet Pending(Roots.begin(), Roots.end());
  for (size_t Next = 0; Next != Pending.size(); ++Next) {
    Term T = Pending[Next];
    if (T->Kind == Op::Input)
      Inputs.insert(T);
    if (T->isLeaf() || !T->uses(OnInput))
      continue;
    std::optional<Integer> Result = T->uses(OnVarying) ? std::nullopt : Values.value(T);
    if (Result && T->Kind == Op::Select) {
      Pending.insert(T->Operands[Values.holds(T->lhs()) ? 1 : 2]);
    } else if (Result && (T->Kind == Op::Min || T->Kind == Op::Max)) {
      Pending.insert(Values.value(T->lhs()) == Result ? T->lhs() : T->rhs());
    } else {
      for (Term Operand : T->Operands)
        if (Operand)
          Pending.insert(Operand);
    }
  }
  return Inputs;
}

bool LaunchCase::isFlat(const Dimension &D) {
  return !D.Divisor && Values.range(D.Size).is(1) && activeInputs(D.Size).empty() &&
         withoutCasts(D.Size)->Kind != Op::Min && withoutCasts(D.Size)->Kind != Op::Max;
}

void LaunchCase::limitIterations(Box &Threads, const Loop &Around) {
  static constexpr Integer MaxIterations = Integer(1) << 38;
  for (Integer Count = 1; Count <= MaxIterations; Count *= 2) {
    Values.set(Around.Counter, Count);
    Range Runs = Values.range(Around.Condition);
    if (Runs.is(0)) {
      Threads.set(Around.Counter, 0, Count - 1);
      Values.set(Around.Counter, 0, Count - 1);
      return;
    }
    if (Runs.Wrapped)
      break;
  }
  Threads.pin(Around.Counter, 0);
  Values.set(Around.Counter, 0);
  Threads.Partial = true;
}

Box LaunchCase::threads(const Sample &S, const BoundAccess &A, llvm::ArrayRef<Term> Used,
                        llvm::function_ref<void(Box &)> Adjust) {
  Box Threads;
  for (Register R : {Register::BlockIdx, Register::ThreadIdx})
    for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
      Threads.set(Terms.special(R, Axis), 0, S.size(R, Axis) - 1);
  if (Adjust)
    Adjust(Threads);
  if (A.Loops.empty())
    return Threads;

  // An inner loop's range can depend on an outer one's counter.
  TermSet Counters = leavesOf(Used, OnCounter);
  for (const Loop &Around : llvm::reverse(A.Loops))
    if (Counters.contains(Around.Counter))
      Counters.set_union(leavesOf(Around.Condition, OnCounter));
  Threads.apply(Values);
  for (const Loop &Around : A.Loops)
    if (Counters.contains(Around.Counter))
      limitIterations(Threads, Around);
  return Threads;
}

Thread LaunchCase::currentThread() {
  Thread T;
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
    T.BlockIdx[Axis] = Values.range(Terms.special(Register::BlockIdx, Axis)).Low;
    T.ThreadIdx[Axis] = Values.range(Terms.special(Register::ThreadIdx, Axis)).Low;
  }
  return T;
}

Term LaunchCase::probe(Integer Value) {
  Values.set(Probe, Value);
  return Probe;
}

Definition LaunchCase::definitionOf(Term T) {
  Definition Best;
  for (const auto &[Value, Variable] : Kernel.Definitions)
    if (withoutCasts(Terms.substitute(Value, Arguments)) == withoutCasts(T) &&
        (Best.Name.empty() ||
         std::tie(Variable.Loc, Variable.Name) < std::tie(Best.Loc, Best.Name)))
      Best = Variable;
  return Best;
}

} // namespace dimcheck
