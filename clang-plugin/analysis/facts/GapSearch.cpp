// Looks for a miss at each sample, and weighs them into a finding or a doubt.

#include "analysis/facts/GapSearch.h"
#include "analysis/facts/IndexForm.h"
#include "analysis/facts/Miss.h"
#include "analysis/facts/OwnCount.h"
#include "analysis/facts/Sizing.h"

namespace dimcheck {

using Cause = Miss::Cause;

bool boundsTail(const Claim &Asked) {
  return Asked.Along == Register::BlockIdx ||
         (Asked.Stated.Passed && !Asked.Stated.Coordinate->uses(on(Register::BlockIdx)) &&
          (!Asked.Stated.Coordinate->uses(OnCounter) || Asked.Access.hasFixedRounds(Asked.Stated)));
}

namespace {

class GapSearch {
public:
  GapSearch(Facts &F, const Claim &Asked)
      : F(F), Asked(Asked), A(Asked.Access), E(Asked.Stated), C(E.Coordinate), R(Asked.Along),
        Axis(Asked.Axis), Misses(F, Asked) {}

  void run(Coverage &Result);
  bool endsAxis() const { return Entered && !Endless; }

private:
  bool followsOtherAxis() const;
  Doubt doubtAboutInputs(Cause Why) const;
  Term unknownOfShapeAlone() const;
  bool isSystematic(bool MustBeNear);
  bool followsLimit();
  bool startsShortOfLimit(const Sample &S, const IndexForm &Form);
  void report(const Sample &S, const Miss &First, bool Systematic, Coverage &Result);
  void record(const Sample &S, const Miss &M, Coverage &Result);

  Facts &F;
  const Claim &Asked;
  const BoundAccess &A;
  const Extent &E;
  Term C;
  Register R;
  unsigned Axis;
  MissFinder Misses;
  /// Some thread passes the guards, at some sample.
  bool Entered = false;
  bool Endless = false;
};

} // namespace

/// Whether the launch's extents along the coordinate have sizes, and none of them is the limit's.
bool GapSearch::followsOtherAxis() const {
  llvm::SmallVector<Term> Extents;
  for (Term Leaf : directLeavesOf(C, OnThread))
    Extents.push_back(F.Bound.extentOf(Leaf));
  TermSet Along = directInputsOf(Extents), Limit = F.Roles.uncappedSizesOf(E.Limit);
  Along.set_union(F.Roles.space().neighbours(Along));
  Along.remove_if([](Term Input) { return !Input->isSize(); });
  return !Along.empty() && !Limit.empty() && !intersect(Along, Limit);
}

Doubt GapSearch::doubtAboutInputs(Cause Why) const {
  const BoundLaunch &Bound = F.Bound;
  if (Why == Cause::Hole)
    return F.Roles.doubtAbout({Bound.withShape(C), Bound.Block[Axis]});
  return F.Roles.doubtAbout({C, E.Limit, Bound.Grid[Axis], Bound.Block[Axis]});
}

/// An unknown that the launch's extent has, and the guard does not. Null if there is none.
Term GapSearch::unknownOfShapeAlone() const {
  TermSet Known = inputsOf({F.Bound.withShape(C), E.Limit});
  for (Term Input : inputsOf(F.Bound.dimension(R, Axis).Size))
    if (F.Bound.Released.count(Input) && !Known.contains(Input))
      return Input;
  return nullptr;
}

/// Whether the grid follows the limit and falls short of it at every size, round or not. No test
/// of the sizes can mend that. If it always lacks just one block, it was evidently sized for this
/// very guard, which outweighs an excuse too.
bool GapSearch::isSystematic(bool MustBeNear) {
  const Dimension &Blocks = F.Bound.Grid.Axes[Axis];
  TermSet Limit = inputsOf(E.Limit);
  TermSet Sizing = inputsOf(Blocks.Size);
  for (Term Condition : F.Bound.Conditions)
    if (Condition->Kind == Op::Equal && withoutCasts(Condition->lhs())->isSize() &&
        withoutCasts(Condition->rhs())->isSize() && intersect(inputsOf(Condition), Sizing))
      Sizing.set_union(inputsOf(Condition));
  if (R != Register::BlockIdx || Blocks.Given || F.Roles.doubtAboutHidden(F.Bound.withShape(C)) ||
      C->uses(on(Register::GridDim, Axis)) || (!MustBeNear && !isSubset(Limit, Sizing)) ||
      !(intersect(Limit, Sizing) || (Limit.empty() && Sizing.empty())))
    return false;
  // An unknown that only the grid has may take a value, never sampled, that makes it right.
  if (unknownOfShapeAlone())
    return false;
  llvm::SmallSetVector<int64_t, 4> Grids;
  for (const Sample &S : F.Tried.all()) {
    // Several usual sizes can multiply to more threads than an index counts.
    if (!S.runs() || S.Huge || S.Grid[Axis] * S.Block[Axis] > IntType.max())
      continue;
    Miss M = Misses.at(S);
    Integer Count = S.Grid[Axis];
    if (M.Why != Cause::Tail) {
      if (Count > 1 && Misses.passesAt(S, Count - 1) != Answer::None)
        return false;
    } else if ((M.Excuse.Why == Reason::SharedWork && M.Excuse.Loc == F.Bound.L.Site) ||
               (MustBeNear && Misses.passesAt(S, Count + 1) != Answer::None)) {
      return false;
    } else {
      Grids.insert(static_cast<int64_t>(Count));
    }
  }
  if (Sizing.empty() && Limit.empty())
    return !Grids.empty() && Grids.front() > 1;
  return Grids.size() > 1 && !F.Tried.shortfall();
}

/// Whether the grid is sized from the limit, and never lacks more than one block for it.
bool GapSearch::followsLimit() {
  return R == Register::BlockIdx && intersect(inputsOf(E.Limit), inputsOf(F.Bound.Grid[Axis])) &&
         llvm::all_of(F.Tried.all(), [&](const Sample &S) {
           F.Tried.enter(S);
           return !S.runs() || Misses.passesAt(S, S.Grid[Axis] + 1) == Answer::None;
         });
}

/// Whether blocks that count down from the grid's end begin below the limit. One more block goes
/// below zero then, and shows nothing.
bool GapSearch::startsShortOfLimit(const Sample &S, const IndexForm &Form) {
  F.Tried.enter(S);
  const Polynomial *Stride = Form.strideOf(F.Terms.special(R, Axis));
  if (!Stride || Stride->value(F.Values).value_or(0) >= 0)
    return false;
  Integer Last = F.Values.range(E.Limit).Low - 1;
  return Misses.takes(S, Op::LessEqual, Last) == Answer::None;
}

void GapSearch::report(const Sample &S, const Miss &First, bool Systematic, Coverage &Result) {
  Sample Least = S;
  Miss M = First;
  if (M.Why != Cause::MissingAxis) {
    Least = F.Tried.shrink(S, [&](const Sample &Smaller) {
      Miss Other = Misses.at(Smaller);
      return Other.Why == First.Why &&
             (Systematic || !(Other.Excuse || doubtAboutInputs(Other.Why)));
    });
    M = Misses.at(Least);
  } else if (Misses.takes(S, Op::Equal, 0) == Answer::None && !C->uses(on(Register::ThreadIdx))) {
    M.IsHole = true; // It is a tile's far edge, which counts no rows.
  } else if (!M.IsHole) {
    // A block can span more rows than its threads take.
    while (M.Missed > 1 && Misses.takes(S, Op::Equal, M.Missed - 1) == Answer::None)
      --M.Missed;
  }
  record(Least, M, Result);
}

void GapSearch::record(const Sample &S, const Miss &M, Coverage &Result) {
  Gap Found;
  Found.Loc = E.Loc;
  Found.At = F.Tried.witness(S, Misses.guards());
  Found.Axis = Axis;
  Found.Index = F.Bound.definitionOf(C);
  Found.Target = M.ByElement ? A.Target : nullptr;
  Found.Missed = M.ByElement ? M.Offset.value_or(0) / A.elementBytes() : M.Missed;
  Found.Admitted = M.Admitted;
  Found.IsHole = M.IsHole;
  Found.NeedsThreads = R == Register::ThreadIdx;
  (M.Why == Cause::MissingAxis ? Result.Axes
   : M.Why == Cause::Hole      ? Result.Holes
                               : Result.Tail)
      .Found = std::move(Found);
}

/// Whether \p Coordinate has the registers \p Own only in remainders, and so starts again for ever.
static bool isPeriodic(Term Coordinate, Dependencies Own) {
  bool Grows = false;
  walk(Coordinate, [&](Term T) {
    Grows |= T->isLeaf() && T->uses(Own);
    return !T->isLeaf() && (T->Kind != Op::Rem || T->rhs()->uses(OnVarying));
  });
  return !Grows;
}

void GapSearch::run(Coverage &Result) {
  bool Tails = boundsTail(Asked);
  bool Strides = stridesBy(C, on(Register::GridDim));
  bool SkipsHuge = Strides && !Misses.countsRounds();
  Standing &Own = Tails ? Result.Tail : Result.Holes;
  Own.restOn(Basis::Sampled);
  Result.Holes.restOn(Basis::Sampled);
  if (Axis > 0)
    Result.Axes.restOn(Basis::Sampled);

  const Sample *Doubtful = nullptr;
  Doubt TailDoubt;
  bool Excused = false;
  bool HadSeveral = false;
  bool MayRepeat = R == Register::BlockIdx && !Strides && !isNumbering(C, on(R, Axis));
  Endless = MayRepeat && isPeriodic(C, on(R, Axis));
  bool IsLoose = (E.OfOneMode || F.Bound.L.HasLooseLimit) && !followsLimit();
  std::optional<IndexForm> FromGridEnd;
  if (R == Register::BlockIdx && C->uses(on(Register::GridDim, Axis)))
    FromGridEnd.emplace(C);
  // A hole is there at any size, so a few samples show it.
  for (const Sample &S : Tails ? F.Tried.all() : F.Tried.usual()) {
    if (!S.runs() || (!Tails && !S.Typical) || (SkipsHuge && S.Huge))
      continue;
    HadSeveral |= S.size(R, Axis) > 1;
    Miss M = Misses.at(S);
    Entered = Entered || Misses.gaveUp() || M.Why != Cause::None ||
              F.Search.find(S, A, Misses.guards()) != Answer::None;
    if (Misses.gaveUp())
      break;
    if (M.Why == Cause::None && FromGridEnd && startsShortOfLimit(S, *FromGridEnd))
      Own.doubt({Reason::UnrelatedInputs, "the blocks count down from below the limit", E.Loc});
    if (MayRepeat && !Endless && S.Typical && M.Why == Cause::None)
      Endless = Misses.passesFarAway(S);
    if (M.Why == Cause::None || (M.Why == Cause::Hole && Result.Holes.Found) ||
        (M.Why == Cause::Tail && Result.Tail.Found))
      continue;
    Doubt Why = M.Excuse ? M.Excuse : doubtAboutInputs(M.Why);
    if (!Why && IsLoose && M.Why == Cause::Tail) {
      Result.Tail.doubt(unrelated(E.Loc));
    } else if (!Why) {
      report(S, M, /*Systematic=*/false, Result);
      // A stride that is too long leaves only a tail until the data outgrows it.
      if (M.Why != Cause::Tail || !Strides)
        return;
    } else if (M.Why == Cause::Tail) {
      Doubtful = Doubtful ? Doubtful : &S;
      TailDoubt = TailDoubt ? TailDoubt : Why;
      Excused |= bool(M.Excuse);
    } else {
      (M.Why == Cause::Hole ? Result.Holes : Result.Axes).doubt(Why);
      Result.Tail.doubt(Why);
    }
  }
  if (Doubtful && !IsLoose && !Result.Tail.Found && !Misses.gaveUp() && isSystematic(Excused))
    report(*Doubtful, Misses.at(*Doubtful), /*Systematic=*/true, Result);
  if (!IsLoose && !Result.Tail.Found && !Misses.gaveUp())
    if (std::optional<Sample> Short = findShortOfOwnCount(F, Asked, Misses)) {
      Entered = true;
      record(*Short, Misses.at(*Short), Result);
    }
  Result.Tail.doubt(TailDoubt);
  if (Misses.gaveUp())
    Own.doubt(outOfSteps(E.Loc));
  if (!Tails)
    return;
  Own.doubt(F.Roles.doubtAboutHidden({F.Bound.dimension(R, Axis).Size, F.Bound.withShape(C)}));
  if (!Strides && !sharesOut(F, E) && (!isTiedToShape(F, E.Limit) || followsOtherAxis()))
    Own.doubt(unrelated(E.Loc));
  Own.doubt(F.Tried.shortfall());
  // No sample speaks for an unknown that sizes the launch alone.
  if (Term Unknown = Strides ? nullptr : unknownOfShapeAlone())
    Own.doubt(F.Roles.doubtAbout(Unknown));
  if (!HadSeveral)
    Own.doubt(doubtAboutSingle(F, F.Bound.dimension(R, Axis).Size));
}

bool searchGaps(Facts &F, const Claim &Asked, Coverage &Result) {
  GapSearch Search(F, Asked);
  Search.run(Result);
  return Search.endsAxis();
}

} // namespace dimcheck
