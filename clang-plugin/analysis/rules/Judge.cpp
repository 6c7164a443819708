#include "analysis/rules/Judge.h"
#include "analysis/rules/Rules.h"

namespace dimcheck {

Outcome applyRule(Check C, Facts &F) {
  static constexpr uint64_t StepsPerRule = 1000000;
  static constexpr std::array Rules{
#define CHECK(Name, Text, Default, Summary) judge##Name,
#include "analysis/rules/Checks.def"
  };
  if (F.Tried.obstacle())
    return Outcome::undecided(F.Tried.obstacle());
  const Doubt &Unmodelled = F.Bound.Kernel.Unmodelled;
  // The guards that were met before a kernel proved too much still state its extent.
  bool NeedsKernel = C != Check::LaunchLimits && C != Check::SizeLimit &&
                     C != Check::SwappedLaunch &&
                     (C != Check::GridCoverage || F.Bound.Accesses.empty());
  if (Unmodelled && NeedsKernel)
    return Outcome::undecided(Unmodelled);
  F.Values.grant(StepsPerRule);
  Outcome Result = Rules[static_cast<size_t>(C)](F);
  if (Unmodelled && C != Check::LaunchLimits && !Result.found())
    return Outcome::undecided(Unmodelled);
  if (F.Bound.Kernel.IsOfTemplate && C != Check::LaunchLimits && Result.isClean())
    Result.doubt(F.Bound.Kernel.HiddenReads);
  if (F.Bound.L.IsSampled && Result.isClean())
    Result.doubt({Reason::TooComplex, "the launch has too many instances to judge them all",
                  F.Bound.L.Site});
  if (llvm::is_contained({Check::GridCoverage, Check::BoundsGuard, Check::OverLaunch}, C) &&
      Result.isClean())
    Result.doubt(F.Bound.L.Assumed);
  return Result;
}

Verdict tryShape(Facts &F) {
  Verdict V;
  for (const CheckInfo &Info : Checks)
    if (Info.IsDefault && Info.Id != Check::SwappedLaunch)
      V[Info.Id] = applyRule(Info.Id, F);
  return V;
}

llvm::ArrayRef<Launch> Judge::neighboursOf(const Launch &L) const {
  static constexpr ptrdiff_t Window = 24;
  llvm::ArrayRef<Launch> All = Model.Launches;
  if (!L.Uses || std::less()(&L, All.begin()) || !std::less()(&L, All.end()))
    return {};
  const Launch *First = &L;
  const Launch *End = &L;
  while (First != All.begin() && &L - First < Window && First[-1].Uses == L.Uses)
    --First;
  while (End != All.end() && End - &L <= Window && End->Uses == L.Uses)
    ++End;
  return {First, End};
}

/// The facts only heed the conditions on a launch's sizes, but the others can rule it out too.
static bool isContradictory(llvm::ArrayRef<Term> Conditions, Valuation &Values) {
  Values.clear();
  // An input that sizes nothing may well be negative, as a status or an absent index is.
  Box Space;
  for (Term Input : directInputsOf(Conditions))
    if (!Input->Type.Float)
      Space.set(Input, Input->Origin == InputKind::Size ? Input->Type.min() : 0, Input->Type.max());
  llvm::SmallVector<Term> Known;
  llvm::copy_if(Conditions, std::back_inserter(Known), [](Term Condition) {
    return !Condition->uses(OnOpaque) &&
           llvm::none_of(directInputsOf(Condition), [](Term Input) { return Input->Type.Float; });
  });
  return solve(Values, Space, Known) == Answer::None;
}

/// The conditions of \p L, with one unknown in place of those that reach beyond its own sizes. That
/// leaves only a fault that it has at every size to be found.
static llvm::SmallVector<Term> ownConditions(const Launch &L, TermPool &Terms) {
  llvm::SmallVector<Term> Roots(llvm::make_second_range(L.Arguments));
  llvm::sort(Roots, [](Term A, Term B) { return A->Id < B->Id; });
  llvm::append_range(Roots, L.Grid.sizes());
  llvm::append_range(Roots, L.Block.sizes());
  TermSet Own = inputsOf(Roots);
  llvm::SmallVector<Term> Kept;
  llvm::copy_if(L.Conditions, std::back_inserter(Kept), [&](Term Condition) {
    TermSet Tested = inputsOf(Condition);
    return isSubset(Tested, Own) || (Condition->Kind == Op::Equal && Tested.size() <= 2);
  });
  Kept.push_back(Terms.unknown(BoolType, Reason::NotReached, "", L.Site, Own.getArrayRef()));
  return Kept;
}

Verdict Judge::judge(const Launch &L) {
  Facts F(L, neighboursOf(L), Model.Terms, Values);
  Verdict V = tryShape(F);
  V[Check::SwappedLaunch] = applyRule(Check::SwappedLaunch, F);
  V.LookedAround = F.lookedAround();
  V.Unreachable = F.Tried.isUnreachable();
  if (F.Tried.obstacle().Why == Reason::NotReached && !V.Unreachable) {
    llvm::SmallVector<Term> Conditions = ownConditions(L, Model.Terms);
    Facts Eased(F, Conditions);
    if (Outcome Short = applyRule(Check::GridCoverage, Eased); Short.found())
      V[Check::GridCoverage] = std::move(Short);
    V.LookedAround |= Eased.lookedAround();
  }
  if (V.foundAny() && isContradictory(L.Conditions, Values)) {
    V.Unreachable = true;
    V.Outcomes.fill(
        Outcome::undecided({Reason::NotReached, "no input reaches the launch", L.Site}));
  }
  return V;
}

std::vector<Verdict> Judge::judgeAll() {
  static constexpr uint64_t StepsPerPlace = 500000;
  struct History {
    uint64_t Steps = 0;
    bool HasFinding = false, HasDoubt = false;
    llvm::SmallVector<std::array<std::array<Term, NumAxes>, 2>, 1> Shapes;
  };
  std::vector<History> Places(Model.Launches.size());
  std::vector<Verdict> Verdicts(Model.Launches.size());
  for (auto [L, Place, V] : llvm::zip_equal(Model.Launches, Model.Places, Verdicts)) {
    History &Past = Places[Place];
    std::array Shape{L.Grid.sizes(), L.Block.sizes()};
    bool IsKnownShape = llvm::is_contained(Past.Shapes, Shape);
    if (Past.Steps > StepsPerPlace && (Past.HasFinding || (Past.HasDoubt && IsKnownShape))) {
      V.IsPassedOver = true;
      V.Outcomes.fill(Outcome::undecided(
          {Reason::TooComplex, "the launch is reached in too many ways to judge each", L.Site}));
      continue;
    }
    uint64_t Before = Values.work();
    V = judge(L);
    Past.Steps += Values.work() - Before;
    Past.HasFinding |= V.foundAny();
    Past.HasDoubt |= V.undecided() && !V.Unreachable;
    // A shape that no input has reached has not been tried.
    if (!IsKnownShape && !V.Unreachable && V.undecided().Why != Reason::NotReached)
      Past.Shapes.push_back(Shape);
  }
  return Verdicts;
}

Outcome Judge::judge(const Launch &L, Check C, const Settings &Wanted) {
  Facts F(L, neighboursOf(L), Model.Terms, Values);
  F.Wanted = Wanted;
  return applyRule(C, F);
}

Finding Judge::harmOf(const Launch &Before, const Launch &After) {
  Verdict Old = judge(Before);
  Facts F(After, {}, Model.Terms, Values);
  Verdict New = tryShape(F);
  if (const auto *Limit = New[Check::LaunchLimits].get<LimitFinding>();
      Limit && Limit->Cause.Why != Refusal::Kind::Empty)
    return *Limit;
  for (Check C : {Check::SharedBounds, Check::BoundsGuard})
    if (New[C].found() && !Old[C].found())
      return New[C].Found;
  if (F.Tried.obstacle() || F.Bound.Kernel.Unmodelled)
    return {};
  return Outcome(findRepeat(F, Repeats::AtomicsToo)).Found;
}

} // namespace dimcheck
