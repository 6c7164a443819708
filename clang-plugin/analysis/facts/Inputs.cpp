#include "analysis/facts/Inputs.h"
#include "analysis/facts/Device.h"

namespace dimcheck {

Inputs::Inputs(const BoundLaunch &Bound, Valuation &Values) : Bound(Bound), Values(Values) {
  Values.clear();
  findHeld();
  collect();
  if (Space->inputs().size() > MaxInputs)
    return;
  if (!Space->conditions().empty())
    for (Term Input : Space->inputs())
      if (Space->isCapped(Input))
        Capped.insert(Input);
  findRounded();
}

/// Lets the axes that are known be judged, by holding each of the others at a harmless value.
void Inputs::findHeld() {
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
    Term Divisor = Bound.Grid.Axes[Axis].Divisor;
    Term Threads = withoutCasts(Bound.Block[Axis]);
    if (Threads->isSize() && Divisor && inputsOf(Divisor).contains(Threads))
      Held.try_emplace(Threads, Bound.Block[1]->is(1) ? 256 : Axis < 2 ? 16 : 1);
    for (const Shape *S : {&Bound.Grid, &Bound.Block}) {
      Term Size = withoutCasts((*S)[Axis]);
      if (S->Axes[Axis].Given && Size->Kind == Op::Input && Hidden.insert(Size))
        Held.try_emplace(Size, Axis == 0 ? WarpSize : 1);
    }
  }
}

void Inputs::collect() {
  llvm::SmallVector<Term> Sizes(Bound.sizes());
  OfShape = inputsOf(Sizes);
  Sizes.push_back(Bound.SharedBytes);
  llvm::SmallVector<Term> Others;
  for (const Collective &C : Bound.Collectives)
    for (const Guard &G : C.Guards)
      Others.push_back(G.Condition);
  for (const BoundAccess &A : Bound.Accesses) {
    if (A.Offset->uses(OnVarying))
      Sizes.push_back(A.Capacity);
    for (const Extent &E : A.Extents)
      Sizes.push_back(E.Limit);
    llvm::append_range(Others, A.terms());
  }
  for (const Buffer &B : Bound.Kernel.Buffers)
    Others.push_back(Bound.bind(Bound.L.Buffers.lookup(&B).Offset));
  OfSizes = directInputsOf(Sizes);
  TermSet Relevant = OfSizes;
  Relevant.set_union(directInputsOf(Others));
  for (const Loop &Around : Bound.L.Loops)
    if (Relevant.contains(Around.Counter))
      OfSizes.insert(Around.Counter);
  Space = std::make_unique<InputSpace>(Values, Relevant, Bound.Conditions);
}

void Inputs::hold(Assignment &Chosen) const {
  for (const auto &[Input, Value] : Held)
    Chosen[Space->indexOf(Input)] = Value;
}

void Inputs::findRounded() {
  // No power of two, at which a choice of kernel might change too.
  static constexpr Integer Round = 3 << 13;
  // Odd, so that a product of sizes is rounded as each of them is.
  Assignment Usual = Space->uniform(255);
  hold(Usual);
  for (Term Input : inputsOf(Bound.Grid.sizes())) {
    if (!Input->isSize() || Input->Type.Float)
      continue;
    Space->apply(Usual);
    auto GridAt = [&](Integer Size) {
      Values.set(Input, Size);
      return Dim3{Values.range(Bound.Grid[0]).Low, Values.range(Bound.Grid[1]).Low,
                  Values.range(Bound.Grid[2]).Low};
    };
    if (GridAt(Round + 1) > GridAt(Round))
      RoundedUp.insert(Input);
  }
}

TermSet Inputs::active(llvm::ArrayRef<Term> Roots) const {
  TermSet Found;
  TermSet Pending(Roots.begin(), Roots.end());
  for (size_t Next = 0; Next != Pending.size(); ++Next) {
    Term T = Pending[Next];
    if (T->Kind == Op::Input)
      Found.insert(T);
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
  return Found;
}

TermSet Inputs::uncappedSizesOf(Term T) const {
  TermSet Sizes = directInputsOf(T);
  Sizes.remove_if([&](Term Input) { return !Input->isSize() || isCapped(Input); });
  return Sizes;
}

bool Inputs::isFlat(const Dimension &D) const {
  return !D.Divisor && !D.Passed && Values.range(D.Size).is(1) && active(D.Size).empty() &&
         withoutCasts(D.Size)->Kind != Op::Min && withoutCasts(D.Size)->Kind != Op::Max;
}

Doubt Inputs::doubtAboutHidden(llvm::ArrayRef<Term> Sizes) const {
  for (Term Input : inputsOf(Sizes)) {
    if (!isHidden(Input))
      continue;
    if (Term Unknown = Bound.Released.lookup(Input))
      return doubtOf(Unknown,
                     inputsOf(Bound.Grid.sizes()).contains(Input) ? "the grid" : "the block",
                     Bound.L.Site);
    return {Reason::UnseenCaller, "'" + Input->Name.str() + "' is chosen out of sight",
            Bound.L.Site};
  }
  return {};
}

/// Whether \p T divides a tensor's count by all of it but \p Factor, as `numel() / size(-1)` does.
static bool countsRows(Term T, Term Factor) {
  TermSet Divisors;
  for (; T->Kind == Op::Div; T = withoutCasts(T->lhs()))
    Divisors.set_union(inputsOf(T->rhs()));
  if (Divisors.empty() || T->Kind != Op::Mul || withoutCasts(T->rhs()) != Factor)
    return false;
  TermSet Asked = inputsOf(T->lhs());
  return isSubset(Asked, Divisors) && isSubset(Divisors, Asked);
}

/// Whether the current sample would reach the launch if the tensor had no other axes either.
bool Inputs::isMetWithout(Term Factor) const {
  Range Before = Values.range(Factor);
  Values.set(Factor, 1);
  bool IsMet = Space->isMet();
  Values.set(Factor, Before.Low, Before.High);
  return IsMet;
}

/// A tensor's count is the sizes that the program asks for, times an unknown for the other axes. It
/// is as free as any size where neither \p Roots nor the shape has those factors apart.
bool Inputs::isPartOfFreeCount(Term Factor, llvm::ArrayRef<Term> Roots) const {
  if (Bound.Released.lookup(Factor)->Why != Reason::UnrelatedInputs)
    return false;
  // A grid for a tensor's rows is for any number of them.
  if (llvm::any_of(Bound.Grid.sizes(), [&](Term Blocks) {
        return anyNode(Blocks, [&](Term T) { return countsRows(T, Factor); });
      }))
    return true;
  llvm::SmallVector<Term, 12> All(Roots);
  llvm::append_range(All, Bound.sizes());
  TermSet Counts, Apart;
  walk(All, [&](Term T) {
    bool IsCount =
        T->Kind == Op::Mul && withoutCasts(T->rhs()->isConstant() ? T->lhs() : T->rhs()) == Factor;
    if (IsCount || T->Kind == Op::Input)
      (IsCount ? Counts : Apart).insert(T);
    return !IsCount && !T->isLeaf();
  });
  // The count is only tested, as for an empty tensor.
  if (Counts.empty())
    return !Apart.contains(Factor) && isMetWithout(Factor);
  return Counts.size() == 1 && !intersect(inputsOf(Counts.front()), Apart);
}

/// The inputs of \p Roots, less the unknowns on branches that the current sample does not take.
TermSet Inputs::deciding(llvm::ArrayRef<Term> Roots) const {
  TermSet All = directInputsOf(Roots);
  auto IsUnknown = [&](Term Input) { return Bound.Released.contains(Input); };
  if (llvm::none_of(All, IsUnknown))
    return All;
  TermSet Taken(Roots.begin(), Roots.end());
  for (size_t Next = 0; Next != Taken.size(); ++Next) {
    Term T = Taken[Next];
    if (!T || T->isLeaf() || !T->uses(OnInput))
      continue;
    if (T->Kind == Op::Select && !T->lhs()->uses(~OnInput) && Values.value(T->lhs())) {
      Taken.insert(T->lhs());
      Taken.insert(T->Operands[Values.holds(T->lhs()) ? 1 : 2]);
    } else {
      Taken.insert(T->Operands.begin(), T->Operands.end());
    }
  }
  All.remove_if([&](Term Input) { return IsUnknown(Input) && !Taken.contains(Input); });
  return All;
}

Doubt Inputs::doubtAbout(llvm::ArrayRef<Term> Roots) const {
  TermSet About = deciding(Roots);
  About.remove_if([&](Term Input) { return !Space->has(Input); });
  About.set_union(Space->neighbours(About));
  for (Term Input : About)
    if (Term Unknown = Bound.Released.lookup(Input); Unknown && !isPartOfFreeCount(Input, Roots))
      return doubtOf(Unknown, OfShape.contains(Input) ? "the shape" : "a size", Bound.L.Site);

  auto Concerns = [&](Term Tested) {
    // A test of a pointer does not limit the sizes that are read through it.
    if (Tested->Origin == InputKind::Pointer && Values.range(Tested).is(1))
      return false;
    return About.contains(Tested) ||
           (Tested->Origin == InputKind::Whole &&
            llvm::any_of(About, [&](Term Input) { return Input->Owner == Tested->Owner; }));
  };
  auto IsFreeCount = [&](Term Unknown) {
    Term Input = Bound.bind(Unknown);
    return Bound.Released.contains(Input) && isPartOfFreeCount(Input, Roots);
  };
  for (Term Condition : llvm::concat<const Term>(Bound.L.Conditions, Bound.Conditions)) {
    if (!Condition->uses(OnOpaque))
      continue;
    auto [Tested, IsNew] = TestedBy.try_emplace(Condition);
    if (IsNew)
      Tested->second = inputsOf(Condition);
    if (llvm::any_of(Tested->second, Concerns) && !Values.holds(Condition) &&
        !llvm::all_of(directLeavesOf(Condition, OnOpaque), IsFreeCount))
      return doubtOf(Condition, "a condition on the way to the launch", Bound.L.Site);
  }
  return {};
}

} // namespace dimcheck
