#include "analysis/Verdict.h"
#include "analysis/Roles.h"
#include "model/Print.h"
#include "llvm/ADT/Sequence.h"

namespace dimcheck {

/// Calls \p Use with the outcome that \p C reports.
template <typename F> static auto withOutcome(const Verdict &V, Check C, F Use) {
  switch (C) {
  case Check::SwappedLaunch:
    return Use(V.Swap);
  case Check::LaunchLimits:
    return Use(V.Limit);
  case Check::MissingAxis:
    return Use(V.MissingAxis);
  case Check::UnusedAxis:
    return Use(V.UnusedAxis);
  case Check::IndexFormula:
    return V.Collision.Found || V.Hole.isClean() ? Use(V.Collision) : Use(V.Hole);
  case Check::SharedBounds:
    return Use(V.SharedOverrun);
  case Check::GridCoverage:
    return Use(V.Tail);
  case Check::BoundsGuard:
    return Use(V.GlobalOverrun);
  case Check::SizeLimit:
    break;
  }
  return Use(V.Size);
}

bool Verdict::found(Check C) const {
  return withOutcome(*this, C, [](const auto &O) { return O.Found.has_value(); });
}

bool Verdict::foundAny() const {
  return llvm::any_of(llvm::seq(NumChecks),
                      [&](unsigned C) { return found(static_cast<Check>(C)); });
}

llvm::StringRef Verdict::doubt(Check C) const {
  if (!Undecided.empty())
    return Undecided;
  return withOutcome(*this, C, [](const auto &O) { return llvm::StringRef(O.Doubt); });
}

/// Describes an index that reads the wrong axis by the two threads that it cannot tell apart.
static CollisionFinding asCollision(const UnusedAxisFinding &Unused) {
  CollisionFinding F;
  F.At = Unused.At;
  (Unused.InBlock ? F.Second.ThreadIdx : F.Second.BlockIdx)[Unused.Axis] = 1;
  F.Access = Unused.Store;
  F.ReadsWrongAxis = true;
  return F;
}

Verdict Judge::examine(LaunchCase &Case) {
  Verdict V;
  V.Unreachable = Case.isUnreachable();
  V.Undecided = Case.unmodelled();
  if (!Case.obstacle().empty()) {
    V.Undecided = Case.obstacle();
    return V;
  }
  V.Limit = findRefusal(Case);
  Gaps Found = findGaps(Case);
  UsedPositions |= Case.UsedPositions;
  V.MissingAxis = Found.MissingAxis.Found ? Found.MissingAxis : findUnguardedAxis(Case);
  V.Hole = Found.Hole;
  V.Tail = Found.Tail;
  V.UnusedAxis = findUnusedAxis(Case, Repeats::PlainStores, /*AtAnySize=*/V.Tail.Found.has_value());
  V.Collision = findCollision(Case);
  V.SharedOverrun = findOverrun(Case, MemoryKind::Shared);
  V.GlobalOverrun = findOverrun(Case, MemoryKind::Global);

  if (V.UnusedAxis.Found && mixesAxes(Case, V.UnusedAxis.finding())) {
    V.Collision.Found = asCollision(V.UnusedAxis.finding());
    V.UnusedAxis.Found.reset();
  }
  if (V.Collision.Found && V.Collision.Found->MayBeSpare && V.GlobalOverrun.Found)
    V.Collision.Found.reset();
  if (V.Undecided.empty() && Case.outOfSteps())
    V.Undecided = TooHard;
  return V;
}

static const Witness *witnessOf(const Verdict &V) {
  for (unsigned C = 0; C < NumChecks; ++C)
    if (const Witness *W = withOutcome(V, static_cast<Check>(C), [](const auto &O) {
          return O.Found ? &O.Found->At : nullptr;
        }))
      return W;
  return nullptr;
}

std::optional<SwapFinding> Judge::findSwap(const Launch &L, const Verdict &AsWritten,
                                           const std::optional<LimitFinding> &RefusedWhenLarge) {
  // Any small grid, taken as the block, would mend an overrun of shared memory.
  Verdict Rest = AsWritten;
  Rest.SharedOverrun = {};
  const Witness *Wrong = witnessOf(Rest);
  bool Reversed = isQuotient(L.Block, L.Grid, Terms) || isBuiltForGrid(L);
  bool Evident = Wrong && volume(Wrong->Grid) >= WarpSize &&
                 (volume(Wrong->Grid) % WarpSize == 0 || AsWritten.Limit.Found) &&
                 !isQuotient(L.Grid, L.Block, Terms);
  if (Reversed && !Wrong)
    Wrong = RefusedWhenLarge ? &RefusedWhenLarge->At : witnessOf(AsWritten);
  if (!Wrong || !(Reversed || Evident) || refusalOf({1, 1, 1}, Wrong->Grid, *L.Kernel) ||
      !(L.Kernel->Reads & on(Register::BlockIdx)) ||
      llvm::any_of(L.Grid.sizes(), [](Term T) { return !isFixed(T); }))
    return std::nullopt;

  LaunchCase Exchanged(L, L.Block, L.Grid, Terms, Values);
  Verdict Repaired = examine(Exchanged);
  bool Proved = Repaired.Undecided.empty() && Repaired.Tail.isClean();
  if (Repaired.foundAny() || !Repaired.Limit.isClean() || !Exchanged.obstacle().empty() ||
      !(Proved || (Reversed && (RefusedWhenLarge || AsWritten.Limit.Found))))
    return std::nullopt;
  const std::optional<LimitFinding> &Limit =
      Rest.foundAny() ? AsWritten.Limit.Found : RefusedWhenLarge;
  if (Limit)
    return SwapFinding{Limit->At, Limit->Cause};
  return SwapFinding{*Wrong, std::nullopt};
}

bool Judge::roundingUpRepairs(const Launch &L, unsigned Axis) {
  if (!L.Grid.Axes[Axis].RoundedUp)
    return false;
  Shape Grid = L.Grid;
  for (Dimension &D : Grid.Axes)
    D.Size = D.RoundedUp ? D.RoundedUp : D.Size;
  LaunchCase Rounded(L, Grid, L.Block, Terms, Values);
  Verdict V = examine(Rounded);
  // The spare threads of the last block must not reach memory through an unguarded store.
  bool Guarded = llvm::all_of(Rounded.Accesses, [&](const BoundAccess &A) {
    return !A.writesGlobal() || llvm::all_of(llvm::seq(NumAxes), [&](unsigned Each) {
      Dependencies Block = on(Register::BlockIdx, Each);
      return !L.Grid.Axes[Each].RoundedUp || !A.Offset->reaches(Block) ||
             llvm::any_of(A.Extents, [&](const Extent &E) { return E.Coordinate->uses(Block); });
    });
  });
  return Guarded && !V.foundAny() && V.Undecided.empty() && V.Tail.isClean();
}

/// The unknown values that both size \p L and are passed to its kernel.
static TermSet unknownSizes(const Launch &L) {
  auto UnknownsOf = [](llvm::ArrayRef<Term> Roots) {
    TermSet Unknowns;
    walk(Roots, [&](Term T) {
      if (T->Kind == Op::Unknown)
        Unknowns.insert(T);
      return !T->isLeaf() && T->uses(OnUnknown);
    });
    return Unknowns;
  };
  TermSet Sizes = UnknownsOf({L.Grid[0], L.Grid[1], L.Grid[2], L.Block[0], L.Block[1], L.Block[2]});
  TermSet Passed = UnknownsOf(llvm::to_vector(llvm::make_second_range(L.Arguments)));
  Sizes.remove_if([&](Term T) { return !Passed.contains(T) || T->Why == Reason::Unparsed; });
  return Sizes;
}

/// A launch that is right for any value of its unknown sizes, and whatever its unknown conditions
/// allow, is decided without them. No finding may rest on such a guess.
Verdict Judge::judgeForAnyValue(Launch L, Verdict AsWritten) {
  llvm::erase_if(L.Conditions, [](Term Condition) { return Condition->uses(OnOpaque); });
  Substitution Free;
  for (Term Size : unknownSizes(L))
    Free[Size] = Terms.input(Size->Type, "");
  auto Release = [&](Term &T) { T = T ? Terms.substitute(T, Free) : T; };
  for (Shape *S : {&L.Grid, &L.Block})
    for (Dimension &D : S->Axes) {
      Release(D.Size);
      Release(D.Divisor);
    }
  Release(L.SharedBytes);
  for (auto &Argument : L.Arguments)
    Release(Argument.second);
  for (auto &Passed : L.Buffers)
    Release(Passed.second.Bytes);
  auto IsRight = [&](Verdict &V) {
    LaunchCase Case(L, L.Grid, L.Block, Terms, Values);
    V = examine(Case);
    return !V.foundAny() && V.Undecided.empty();
  };
  // Most launches are right whatever their conditions, and samples that need meet none are cheap.
  llvm::SmallVector<Term> Conditions = std::exchange(L.Conditions, {});
  Verdict V;
  if (IsRight(V))
    return V;
  L.Conditions = std::move(Conditions);
  return !L.Conditions.empty() && IsRight(V) ? std::move(V) : std::move(AsWritten);
}

/// A LaunchCase only heeds the conditions on its sizes, but the others can rule a launch out too.
static bool isContradictory(llvm::ArrayRef<Term> Conditions, Valuation &Values) {
  Values.clear();
  Assignment Found;
  return InputSpace(Values, inputsOf(Conditions), Conditions).search(LongType.max(), {}, Found) ==
         Answer::None;
}

Verdict Judge::judge(const Launch &L, Goal Aim) {
  UsedPositions = false;
  LaunchCase Case(L, L.Grid, L.Block, Terms, Values);
  Verdict V = examine(Case);
  if (Case.hasUnknownCondition() || (!V.foundAny() && !unknownSizes(L).empty()))
    return Aim == Goal::Decision ? judgeForAnyValue(L, std::move(V)) : V;
  std::optional<LimitFinding> RefusedWhenLarge;
  auto TooManyThreads = [](const Sample &S) {
    return S.Refused && S.Refused->InBlock && S.Refused->Why != Refusal::Kind::Empty && !S.Wrapped;
  };
  if (auto Large = llvm::find_if(Case.Samples, TooManyThreads); Large != Case.Samples.end())
    if (Sample Least = Case.shrink(*Large, TooManyThreads); Least.Refused)
      RefusedWhenLarge = {Case.witness(Least), *Least.Refused};
  V.Swap.Found = findSwap(L, V, RefusedWhenLarge);
  if (V.Tail.Found && !V.Tail.Found->NeedsThreads)
    V.Tail.Found->RoundUpRepairs = roundingUpRepairs(L, V.Tail.Found->Axis);
  if (V.foundAny() && isContradictory(L.Conditions, Values)) {
    V = {};
    V.Unreachable = true;
    V.Undecided = "no input was found that reaches the launch";
  }
  return V;
}

Outcome<SizeFinding> Judge::judgeSize(const Launch &L) {
  LaunchCase Case(L, L.Grid, L.Block, Terms, Values);
  if (!Case.obstacle().empty())
    return {std::nullopt, Case.obstacle().str()};
  Case.grantSteps(4000000);
  Outcome<SizeFinding> Result = findSizeLimit(Case);
  if (Result.isClean())
    Result.Doubt = Case.unmodelled();
  return Result;
}

std::string Judge::harmOf(const Launch &Before, const Launch &After) {
  auto Repeated = [&](const Launch &L) {
    LaunchCase Case(L, L.Grid, L.Block, Terms, Values);
    return Case.obstacle().empty() ? findUnusedAxis(Case, Repeats::AtomicsToo).Found : std::nullopt;
  };
  Verdict Old = judge(Before, Goal::Findings);
  Verdict New = judge(After, Goal::Findings);
  if (New.Limit.Found && New.Limit.Found->Cause.Why != Refusal::Kind::Empty) {
    const Refusal &Cause = New.Limit.Found->Cause;
    return "it would exceed a limit, with " + toString(Cause.Value) + " where " +
           toString(Cause.Limit) + " is the most";
  }
  if ((New.SharedOverrun.Found && !Old.SharedOverrun.Found) ||
      (New.GlobalOverrun.Found && !Old.GlobalOverrun.Found))
    return "threads would go past the end of '" +
           (New.SharedOverrun.Found ? New.SharedOverrun : New.GlobalOverrun)
               .finding()
               .Target->Name.str() +
           "'";
  if (std::optional<UnusedAxisFinding> Unused = Repeated(After))
    return "'" + After.Kernel->Name + "' never reads '" +
           (Unused->InBlock ? "threadIdx." : "blockIdx.") + axisName(Unused->Axis).str() +
           "', so threads would repeat one another's work";
  return "";
}

} // namespace dimcheck
