#include "analysis/facts/OwnCount.h"
#include "analysis/facts/IndexForm.h"

namespace dimcheck {

/// What \p Blocks divides by \p Share at the current sample, less what is added to round it. Null
/// unless there is just one such count.
static Term countOf(Facts &F, Term Blocks, Integer Share) {
  TermSet Counts;
  walk(Blocks, [&](Term T) {
    if (T->Kind != Op::Div && T->Kind != Op::Shr)
      return !T->isLeaf();
    std::optional<Integer> By = F.Values.value(F.Terms.cast(T->rhs(), LongType));
    if (!By || (T->Kind == Op::Div ? *By != Share : *By > 30 || Integer(1) << *By != Share))
      return true;
    TermSet Rounding = inputsOf(T->rhs());
    Polynomial Dividend = Polynomial::of(withoutCasts(T->lhs())), Count;
    for (const Polynomial::Product &Part : Dividend.products())
      if (!isSubset(inputsOf(Part.Atoms), Rounding))
        Count = Count + Polynomial(Part);
    if (!Count.products().empty())
      Counts.insert(Count.term(F.Terms));
    return false;
  });
  return Counts.size() == 1 && !Counts.front()->Type.Float ? Counts.front() : nullptr;
}

/// How many values \p E admits, from the first thread's on.
static Term lengthOf(Facts &F, const Extent &E) {
  return (Polynomial::of(E.Limit) + Polynomial::constant(E.Inclusive) -
          IndexForm(E.Coordinate).Base)
      .term(F.Terms);
}

/// The inputs at which the guard of \p Asked admits \p Count values, and no other shuts all out.
static InputSpace spaceWhereEqual(Facts &F, const Claim &Asked, Term Count) {
  const InputSpace &Whole = F.Roles.space();
  llvm::SmallVector<Term> Conditions(Whole.conditions());
  Conditions.push_back(F.Terms.binary(Op::Equal, lengthOf(F, Asked.Stated), Count));
  Conditions.push_back(F.Terms.binary(Op::Less, F.Terms.constant(1), Count));
  for (const Extent &Other : Asked.Access.Extents)
    if (Term Length = lengthOf(F, Other); Length->Direct == OnInput)
      Conditions.push_back(F.Terms.binary(Op::Less, F.Terms.constant(0), Length));
  return {F.Values, TermSet(Whole.inputs().begin(), Whole.inputs().end()), Conditions};
}

std::optional<Sample> findShortOfOwnCount(Facts &F, const Claim &Asked, MissFinder &Misses) {
  const Extent &E = Asked.Stated;
  unsigned Axis = Asked.Axis;
  const Dimension &Blocks = F.Bound.Grid.Axes[Axis];
  const Sample *First = llvm::find_if(F.Tried.usual(), [](const Sample &S) { return S.runs(); });
  if (Asked.Along != Register::BlockIdx || !Blocks.Divisor || First == F.Tried.usual().end() ||
      E.Coordinate->uses(OnCounter | on(Register::GridDim)))
    return std::nullopt;
  IndexForm Form(E.Coordinate);
  const Polynomial *Stride = Form.strideOf(F.Terms.special(Register::BlockIdx, Axis));
  if (!Stride || !Form.isLinear())
    return std::nullopt;
  F.Tried.enter(*First);
  Integer Share = Stride->value(F.Values).value_or(0);
  Term Count = Share > 1 ? countOf(F, Blocks.Size, Share) : nullptr;
  Term Length = lengthOf(F, E);
  if (!Count || Length->Direct != OnInput || isSubset(inputsOf(Length), inputsOf(Count)) ||
      isSubset(inputsOf(Count), inputsOf(Length)))
    return std::nullopt;

  InputSpace Equal = spaceWhereEqual(F, Asked, Count);
  std::optional<Sample> Least;
  bool Grows = false, FillsBlocks = false;
  // The count may be a size, a product of sizes, or bytes divided by those of an element.
  Integer Sizes[] = {2 * Share, 5 * Share, 3 * Share + 1, 16, 32, 33, 64, 720 * Share, 192 * Share};
  for (Integer Size : Sizes) {
    Assignment Wanted = Equal.uniform(Size);
    F.Roles.hold(Wanted);
    std::optional<Assignment> Chosen = Equal.repair(std::move(Wanted), inputsOf(Count).front());
    std::optional<Sample> S = Chosen ? F.Tried.at(*Chosen) : std::nullopt;
    if (!S || !S->runs())
      continue;
    Integer Items = F.Values.value(Count).value_or(0), Each = Stride->value(F.Values).value_or(0);
    if (Each <= 1 || Items <= Each || F.Values.overflows(Blocks.Size))
      continue;
    if (S->Grid[Axis] != (Items - 1) / Each)
      return std::nullopt;
    if (Miss M = Misses.at(*S); M.Why != Miss::Cause::Tail || (M.Excuse && !M.IsOnlyUnsized))
      return std::nullopt;
    FillsBlocks |= Items % Each == 0;
    Grows |= Least && Least->Grid[Axis] != S->Grid[Axis];
    if (!Least || S->Grid[Axis] < Least->Grid[Axis])
      Least = std::move(S);
  }
  return Grows && FillsBlocks ? Least : std::nullopt;
}

} // namespace dimcheck
