// Finds gaps by asking what one more block, or one more thread, would do. If it would pass every
// guard of a store, and reach something that no real thread does, the launch misses that.

#include "analysis/Questions.h"
#include <set>

namespace dimcheck {

bool isPartition(const BoundAccess &A, const Extent &E) {
  auto Ends = [&](const Loop &Around) {
    return anyNode(Around.Condition, [&](Term T) { return T == E.Coordinate; });
  };
  return llvm::any_of(A.Loops, Ends) && E.Coordinate->uses(on(Register::BlockIdx)) &&
         E.Coordinate->uses(on(Register::ThreadIdx)) && stridesBy(E.Coordinate, OnShape);
}

bool fitsBlock(LaunchCase &Case, Term Index) {
  TermSet Scales = scalingInputs(Index);
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
    if (Index->uses(on(Register::ThreadIdx, Axis)) && !Index->uses(on(Register::BlockDim, Axis)) &&
        !isSubset(Case.activeInputs(Case.Block[Axis]), Scales))
      return false;
  return isSubset(Scales, inputsOf(Case.Block.sizes()));
}

Answer touches(LaunchCase &Case, const Sample &S, const BoundAccess &A, Integer Offset) {
  if (A.Offset->uses(OnOpaque) || A.How == Access::Kind::Escape)
    return Answer::GaveUp;
  TermPool &Terms = Case.Terms;
  Term Wanted = Case.probe(Offset);
  llvm::SmallVector<Term, 8> Conditions{
      Terms.binary(Op::LessEqual, A.Offset, Wanted),
      Terms.binary(Op::Less, Wanted, Terms.wide(Op::Add, A.Offset, Terms.constant(A.Bytes)))};
  for (const Guard &G : A.Guards)
    if (!G.Condition->uses(OnOpaque))
      Conditions.push_back(G.Condition);
  return solve(Case.Values, Case.threads(S, A, Conditions), Conditions);
}

namespace {

/// One guard of one access, against one register that its coordinate depends on.
class GapSearch {
public:
  GapSearch(LaunchCase &Case, const BoundAccess &A, const Extent &E, Register R, unsigned Axis,
            llvm::SmallVector<Term, 8> Guards)
      : Case(Case), A(A), E(E), C(E.Coordinate), R(R), Axis(Axis), Guards(std::move(Guards)) {}

  void run(Gaps &Result);

private:
  enum class Cause { None, Unrelated, MissingAxis, Hole, Tail };

  Answer takes(const Sample &S, Op Relation, Integer Value);
  Answer findGap(const Sample &S);
  Answer isTouchedAnyway(const Sample &S, Integer Offset);
  Cause causeAt(const Sample &S);
  bool ignoresLimit();
  bool lacksAxis();
  bool isSizedFromGuard(const Sample &S);
  bool isSizedOnOtherAxis(const TermSet &Own);
  bool isPartOfItem();
  bool isResumed();

  LaunchCase &Case;
  const BoundAccess &A;
  const Extent &E;
  Term C;
  Register R;
  unsigned Axis;
  llvm::SmallVector<Term, 8> Guards;
  /// What findGap() last found.
  GapFinding Gap;
};

} // namespace

/// Whether neither the number of blocks nor what each does follows the guard's limit, so that no
/// code can be there to take what the grid leaves of it.
bool GapSearch::ignoresLimit() {
  TermSet Limit = inputsOf(E.Limit);
  return R == Register::BlockIdx && !(Case.Kernel.Reads & on(Register::GridDim)) &&
         !C->uses(OnCounter) && !Limit.empty() &&
         llvm::none_of(inputsOf(Case.Grid[Axis]), [&](Term I) { return Limit.contains(I); });
}

Answer GapSearch::isTouchedAnyway(const Sample &S, Integer Offset) {
  for (const BoundAccess &Other : Case.Accesses) {
    bool MayAlias =
        Other.Target == A.Target || Other.Target->Name.empty() || A.Target->Name.empty();
    if (!MayAlias || !Other.isGlobal() || Other.writesGlobal() != A.writesGlobal())
      continue;
    // Whatever stands under the same guard is part of the same item of work.
    if (R == Register::BlockIdx && Other.hasExtent(C) && !stridesBy(C, on(Register::GridDim)))
      continue;
    if ((A.Offset->uses(OnOpaque) || Other.Offset->uses(OnOpaque)) &&
        Other.Offset->reaches(on(R, Axis)) && ignoresLimit())
      continue;
    if (Other.Target != A.Target || A.Offset->uses(OnOpaque))
      return Answer::GaveUp;
    if (Answer Touched = touches(Case, S, Other, Offset); Touched != Answer::None)
      return Touched;
  }
  return Answer::None;
}

/// Whether a real thread has a coordinate that \p Value is equal to, or less than.
Answer GapSearch::takes(const Sample &S, Op Relation, Integer Value) {
  llvm::SmallVector<Term> Conditions{Case.Terms.binary(Relation, Case.probe(Value), C)};
  TermSet Counters = leavesOf(C, OnCounter);
  for (const Loop &Around : A.Loops)
    if (Counters.contains(Around.Counter) && !Around.Condition->uses(OnOpaque | OnThread))
      Conditions.push_back(Around.Condition);
  return solve(Case.Values, Case.threads(S, A, Conditions), Conditions);
}

Answer GapSearch::findGap(const Sample &S) {
  Valuation &Values = Case.Values;
  Term Extra = Case.Terms.special(R, Axis);
  Answer Passes = solve(
      Values, Case.threads(S, A, Guards, [&](Box &B) { B.pin(Extra, S.size(R, Axis)); }), Guards);
  if (Passes != Answer::Found)
    return Passes;
  Range Missed = Values.range(C);
  Range Limit = Values.range(E.Limit);
  Integer Offset = Values.range(A.Offset).Low;
  // A guard that is looser than the buffer describes nothing that is there to reach.
  bool Sized = A.Capacity && !A.Capacity->uses(OnOpaque) && !A.Offset->uses(OnOpaque);
  if (Sized && Offset >= Values.range(A.Capacity).High)
    return Answer::None;
  // `i <= n` may be a guard that is off by one. Only a buffer sized by n + 1 shows that it is
  // meant.
  bool OnlyLimit = E.Inclusive && Missed.is(Limit.Low);
  if (OnlyLimit &&
      (!Sized || Missed.Low < 0 || Values.range(A.Capacity).Low / A.Bytes % (Missed.Low + 1) != 0))
    return Answer::None;
  Values.set(Extra, 0);
  if (!Missed.isPoint() || Missed.Wrapped || Limit.Wrapped || Missed.Low < 0 ||
      Missed.Low > Limit.Low || Values.range(C).Low >= Missed.Low)
    return Answer::None;

  Answer Reached = takes(S, Op::Equal, Missed.Low);
  // A guard that lets one row run on into the next admits nothing new by that.
  bool MayRunOn =
      Sized && A.Extents.size() > 1 && A.Offset->uses(on(R, Axis)) && isNumbering(A.Offset);
  if (Reached == Answer::None && (OnlyLimit || MayRunOn))
    Reached = touches(Case, S, A, Offset);
  if (Reached == Answer::None)
    Reached = isTouchedAnyway(S, Offset);
  if (Reached != Answer::None)
    return Reached == Answer::Found ? Answer::None : Answer::GaveUp;

  Gap.Missed = Missed.Low;
  Gap.Admitted = Limit.Low + E.Inclusive;

  Gap.IsHole = takes(S, Op::Less, Missed.Low) == Answer::Found;
  return Answer::Found;
}

bool GapSearch::lacksAxis() {
  // A coordinate that counts in blockDim.x is a column, whichever registers it is made of.
  if (Axis == 0 || C->uses(on(Register::BlockDim, 0)) ||
      !isSubset(inputsOf(C), inputsOf({Case.Block[0], Case.Block[1], Case.Block[2], E.Limit})))
    return false;
  auto UsesOnly = [&](Register Kind) {
    return C->uses(on(Kind, Axis)) && !C->uses(on(Kind) & ~on(Kind, Axis));
  };
  const Dimension &Blocks = Case.Grid.Axes[Axis];
  bool FlatGrid = Case.isFlat(Blocks);
  bool FlatBlock = Case.isFlat(Case.Block.Axes[Axis]);
  // `blockIdx.x * blockDim.y + threadIdx.y` is right for any number of rows in a block.
  bool Adapts = C->uses(on(Register::BlockDim, Axis)) && C->uses(on(Register::BlockIdx, 0));
  bool SizedForRows = Blocks.Divisor ? Case.Values.range(Blocks.Divisor).Low > 1
                                     : Blocks.Size->isConstant() || !Case.L.Commas.empty();
  if (FlatBlock && UsesOnly(Register::ThreadIdx) && !Adapts &&
      (FlatGrid || SizedForRows || Gap.IsHole))
    return true;
  return FlatGrid && UsesOnly(Register::BlockIdx) && R == Register::BlockIdx &&
         (FlatBlock || !Case.isFlat(Case.Grid.Axes[0]));
}

static bool isProduct(Term T) {
  return !anyNode(T, [](Term Part) {
    return !Part->isLeaf() && Part->Kind != Op::Mul && Part->Kind != Op::Cast;
  });
}

/// Whether the blocks that the guard's inputs \p Own call for are on another axis of the grid.
bool GapSearch::isSizedOnOtherAxis(const TermSet &Own) {
  if (R != Register::BlockIdx || Own.empty() || Case.Grid.Axes[Axis].Divisor)
    return false;
  return llvm::any_of(Case.Grid.Axes, [&](const Dimension &Other) {
    return Other.Divisor && Case.Values.range(Other.Divisor).Low >= WarpSize &&
           isSubset(Own, inputsOf(Other.Size)) && isSubset(inputsOf(Other.Size), Own);
  });
}

/// Whether the launch was evidently sized for the data that the guard describes.
bool GapSearch::isSizedFromGuard(const Sample &S) {
  auto IsSize = [](Term Input) {
    return Input->Origin != InputKind::Device && Input->Origin != InputKind::Arguments;
  };
  const Dimension &Sized = (R == Register::BlockIdx ? Case.Grid : Case.Block).Axes[Axis];
  TermSet Own = inputsOf({C, E.Limit});
  TermSet Guarded = Own;
  for (const Extent &Other : A.Extents)
    Guarded.set_union(inputsOf(Other.Limit));

  TermSet Sizing = inputsOf(Sized.Size);
  if (C->uses(on(Register::BlockDim, Axis)))
    Sizing.remove_if([&](Term Input) {
      return inputsOf(Case.Block[Axis]).contains(Input) && !Guarded.contains(Input);
    });
  else if (!isSubset(inputsOf(Case.Block[Axis]), Own) && C->uses(on(Register::ThreadIdx, Axis)))
    return false;
  TermSet Chosen = Case.activeInputs(Sized.Size);
  // An input that only picks a branch, such as a flag, sizes nothing.
  Sizing.remove_if([&](Term Input) {
    return !IsSize(Input) ||
           (!Guarded.contains(Input) && !Chosen.contains(Input) && Input->Type == BoolType);
  });
  if (Sized.Given)
    return false;
  if (!isSubset(Sizing, Guarded))
    return isSizedOnOtherAxis(Own);

  if (llvm::all_of(Own, [&](Term Input) {
        return Case.ShapeInputs.contains(Input) || Case.isCapped(Input) || !IsSize(Input);
      }))
    return true;
  // The limit is free. That is a mistake if a fixed number of blocks numbers its threads as if it
  // were enough, or if the axis was sized from another axis's limit or from one of its factors.
  if (!inputsOf(C).empty() || R != Register::BlockIdx)
    return false;
  if (Sizing.empty())
    return S.Grid[Axis] > 1 || (Axis > 0 && !C->uses(on(Register::BlockIdx, 0)));
  return Own.size() == 1 ? A.Extents.size() > 1 : isSubset(Sizing, Own) && isProduct(E.Limit);
}

/// Whether each thread takes several elements under one guard, and fewer than that are left. Such
/// a kernel is written for whole items only.
bool GapSearch::isPartOfItem() {
  if (C->uses(OnCounter) || !C->uses(on(Register::ThreadIdx, Axis)))
    return false;
  for (const BoundAccess &Other : Case.Accesses)
    for (const Extent &Also : Other.Extents)
      if (Also.Limit == E.Limit && Also.Coordinate != C && Also.Coordinate->uses(on(R, Axis)))
        return false;
  if (C->Kind == Op::Mul && C->rhs()->isConstant())
    return Gap.Admitted - Gap.Missed < C->rhs()->Value;
  for (Term Leaf : leavesOf(C, OnThread))
    Case.Values.set(Leaf, 0);
  Integer First = Case.Values.range(C).Low;
  Case.Values.set(Case.Terms.special(Register::ThreadIdx, Axis), 1);
  return Gap.Admitted - Gap.Missed < Case.Values.range(C).Low - First;
}

/// Whether other host code starts where this launch stops, or takes what it leaves.
bool GapSearch::isResumed() {
  static constexpr size_t Window = 256;
  const Launch &L = Case.L;
  if (!L.Positions || Gap.Missed <= 1)
    return false;
  Case.UsedPositions = true;
  bool Symbolic = !Case.ShapeInputs.empty();
  size_t End = std::min(L.Positions->size(), L.OwnEnd + Window);
  for (size_t Index = L.OwnBegin - std::min(L.OwnBegin, Window); Index < End; ++Index) {
    Term T = (*L.Positions)[Index];
    if ((Index >= L.OwnBegin && Index < L.OwnEnd) || T->uses(OnOpaque) ||
        llvm::is_contained(llvm::make_second_range(L.Arguments), T) ||
        withoutCasts(T) == withoutCasts(Case.Grid[Axis]))
      continue;
    bool Rounds = anyNode(T, [](Term Part) {
      return llvm::is_contained({Op::Div, Op::Rem, Op::Shr, Op::BitAnd, Op::Min}, Part->Kind);
    });
    // Only a fixed number of blocks stops at a constant, and only later code can go on from there.
    if (T->isConstant()
            ? Symbolic && (Index < L.OwnBegin || !Case.activeInputs(Case.Grid[Axis]).empty())
            : !Rounds)
      continue;
    // The first iteration of a loop over what is left starts at the position itself.
    Range Position = Case.Values.range(T);
    if (Position.Low == Gap.Missed || Position.is(Gap.Admitted - Gap.Missed))
      return true;
  }
  return false;
}

GapSearch::Cause GapSearch::causeAt(const Sample &S) {
  if (Case.L.WarmsUp ||
      llvm::any_of(inputsOf(C), [](Term Input) { return Input->Origin == InputKind::Iteration; }))
    return Cause::None;
  if (A.stores() && lacksAxis())
    return isResumed() ? Cause::None : Cause::MissingAxis;
  if (Gap.IsHole && !(fitsBlock(Case, C) && !Case.Block.Axes[Axis].Given))
    return Cause::Unrelated;
  if (Gap.IsHole)
    return isResumed() ? Cause::None : Cause::Hole;
  if (!A.stores() || (R == Register::ThreadIdx && (C->uses(on(Register::BlockIdx)) || !E.Passed)))
    return Cause::None;
  if (isPartOfItem())
    return Cause::None;
  if (!isSizedFromGuard(S))
    return Cause::Unrelated;
  return isResumed() ? Cause::None : Cause::Tail;
}

void GapSearch::run(Gaps &Result) {
  // A hole is there at any size, so a few samples show it.
  bool OnlyHoles = R == Register::ThreadIdx && C->uses(on(Register::BlockIdx) | OnCounter);
  bool Strides = stridesBy(C, on(Register::GridDim));
  for (const Sample &S : Case.Samples) {
    if (!S.runs() || (OnlyHoles && !S.Typical) || (Strides && S.Huge))
      continue;
    Case.enter(S);
    Answer Found = Case.outOfSteps() ? Answer::GaveUp : findGap(S);
    Cause Why = Found == Answer::Found ? causeAt(S) : Cause::None;
    if (Found == Answer::GaveUp || Why == Cause::Unrelated) {
      (OnlyHoles ? Result.Hole : Result.Tail).Doubt = Why == Cause::Unrelated ? Unrelated : TooHard;
      if (Found == Answer::GaveUp)
        return;
      continue;
    }
    if (Why == Cause::None || (Why == Cause::Hole && Result.Hole.Found) ||
        (Why == Cause::Tail && Result.Tail.Found))
      continue;

    Sample Least = S;
    if (Why != Cause::MissingAxis) {
      Least = Case.shrink(S, [&](const Sample &Smaller) {
        return findGap(Smaller) == Answer::Found && causeAt(Smaller) == Why;
      });
      findGap(Least);
    } else if (takes(S, Op::Equal, 0) == Answer::None && !C->uses(on(Register::ThreadIdx))) {
      Gap.IsHole = true; // It is a tile's far edge, which counts no rows.
    } else if (!Gap.IsHole) {
      // A block can span more rows than its threads take.
      for (Integer Before = Gap.Missed - 1;
           Before > 0 && !Case.outOfSteps() && takes(S, Op::Equal, Before) == Answer::None;
           --Before)
        Gap.Missed = Before;
    }
    Gap.At = Case.witness(Least, Guards);
    Gap.Axis = Axis;
    Gap.Index = Case.definitionOf(C);
    Gap.Guard = E.Loc;
    Gap.NeedsThreads = R == Register::ThreadIdx;
    if (Why == Cause::MissingAxis)
      Result.MissingAxis.Found = {Gap.At, Axis, Gap, nullptr, 0, E.Loc};
    else
      (Why == Cause::Hole ? Result.Hole : Result.Tail).Found = Gap;
    // A stride that is too long leaves only a tail until the data outgrows it.
    if (Why != Cause::Tail || !Strides)
      return;
  }
}

/// Whether some loop of the kernel advances with the grid on \p Axis. A guard outside that loop
/// then only sends idle threads home.
static bool kernelStrides(const KernelSummary &Kernel, unsigned Axis) {
  return (Kernel.Reads & on(Register::GridDim, Axis)) &&
         llvm::any_of(Kernel.Accesses, [&](const Access &A) {
           return llvm::any_of(A.Loops, [&](const Loop &Around) {
             return stridesBy(Around.Condition, on(Register::GridDim, Axis)) ||
                    (Around.Condition->uses(OnUnknown) &&
                     Around.Condition->reaches(on(Register::GridDim, Axis)));
           });
         });
}

Gaps findGaps(LaunchCase &Case) {
  Gaps Result;
  std::set<llvm::SmallVector<Term, 8>> Asked;
  for (const BoundAccess &A : Case.Accesses) {
    for (const Extent &E : A.Extents) {
      if (!A.stores() && !(A.isGlobal() && isPartition(A, E)))
        continue;
      for (Register R : {Register::BlockIdx, Register::ThreadIdx}) {
        for (unsigned Axis = 0; Axis < NumAxes && !Result.MissingAxis.Found; ++Axis) {
          if (!E.Coordinate->uses(on(R, Axis)) ||
              (R == Register::BlockIdx && !E.Coordinate->uses(OnCounter) &&
               kernelStrides(Case.Kernel, Axis)))
            continue;
          auto Guards = A.modelledGuards(on(R, Axis), BoundAccess::DataGuards::Ignore);
          if (!Guards) {
            Result.Tail.Doubt = "a store's guard is not known";
            continue;
          }
          llvm::SmallVector<Term, 8> Key{E.Coordinate, Case.Terms.special(R, Axis),
                                         Case.Terms.boolean(A.stores())};
          llvm::append_range(Key, *Guards);
          if (!Asked.insert(std::move(Key)).second)
            continue;
          GapSearch(Case, A, E, R, Axis, std::move(*Guards)).run(Result);
        }
      }
    }
  }
  return Result;
}

} // namespace dimcheck
