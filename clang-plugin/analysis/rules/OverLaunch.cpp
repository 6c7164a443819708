// A grid of which at least half fails the kernel's guards, at every large size.

#include "analysis/rules/Rules.h"
#include "analysis/search/Boundaries.h"

namespace dimcheck {

namespace {

class IdleSearch {
public:
  IdleSearch(Facts &F, unsigned Axis) : F(F), Axis(Axis) {}
  Outcome run();

private:
  struct Work {
    const BoundAccess *Access;
    llvm::SmallVector<Term, 2> Bounds;
  };

  bool collectWork();
  bool worksFrom(const Sample &S, Integer Block) const;

  Facts &F;
  unsigned Axis;
  llvm::SmallVector<Work> Writes;
  llvm::SmallVector<Term> Limits;
  Location Guard = 0;
};

} // namespace

/// False if some write has no extent on the axis, so that any block may have work.
bool IdleSearch::collectWork() {
  for (const BoundAccess &A : F.Bound.Accesses) {
    if (!A.writesGlobal())
      continue;
    Work Own{&A, {}};
    for (const Extent &E : A.Extents) {
      if (!E.Coordinate->uses(on(Register::BlockIdx, Axis)))
        continue;
      Own.Bounds.push_back(E.Condition);
      Limits.append({E.Limit, F.Bound.withShape(E.Coordinate)});
      Guard = Guard ? Guard : E.Loc;
    }
    if (Own.Bounds.empty())
      return false;
    if (llvm::none_of(Writes, [&](const Work &Known) { return Known.Bounds == Own.Bounds; }))
      Writes.push_back(std::move(Own));
  }
  return !Writes.empty();
}

bool IdleSearch::worksFrom(const Sample &S, Integer Block) const {
  return llvm::any_of(Writes, [&](const Work &W) {
    return F.Search.find(S, *W.Access, W.Bounds, [&](Box &B) {
      B.set(F.Terms.special(Register::BlockIdx, Axis), Block, S.Grid[Axis] - 1);
    }) != Answer::None;
  });
}

Outcome IdleSearch::run() {
  static constexpr Integer Several = 4;
  static constexpr Integer Large = 16;
  Term Blocks = F.Bound.Grid[Axis];
  if (Doubt Unseen = F.Roles.doubtAboutHidden(Blocks))
    return Outcome::undecided(Unseen);
  if (llvm::none_of(inputsOf(Blocks), [](Term Input) { return Input->isSize(); }))
    return {};
  if (!collectWork())
    return Outcome::undecided({Reason::NoGuard, "the kernel has no guard that a block could fail",
                               F.Bound.Kernel.Declared});

  // The block that straddles the middle may be the last with work.
  auto UsesMost = [&](const Sample &S) {
    F.Tried.enter(S);
    return S.runs() && S.Grid[Axis] >= Several && !F.Values.range(Blocks).Wrapped &&
           llvm::none_of(
               Limits, [&](Term T) { return !T->uses(OnVarying) && F.Values.range(T).Wrapped; }) &&
           worksFrom(S, (S.Grid[Axis] + 1) / 2);
  };
  if (llvm::any_of(F.Tried.usual(), UsesMost) || llvm::any_of(F.Tried.all(), UsesMost))
    return Outcome::clean(Basis::Sampled);
  const Sample *Shown = nullptr;
  for (const Sample &S : F.Tried.all()) {
    F.Tried.enter(S);
    if (S.runs() && S.Grid[Axis] >= Large && (!Shown || S.Huge < Shown->Huge) && worksFrom(S, 0))
      Shown = &S;
  }
  if (!Shown)
    return Outcome::clean(Basis::Sampled);
  if (Doubt Why = F.Tried.shortfall())
    return Outcome::undecided(Why);
  F.Tried.enter(*Shown);
  Integer Last =
      lastThat(0, Shown->Grid[Axis] - 1, [&](Integer Block) { return worksFrom(*Shown, Block); });
  if (F.Values.isSpent())
    return Outcome::undecided(outOfSteps(Guard));
  return Outcome::finding(
      OverLaunchFinding{F.Tried.witness(*Shown, Limits), Axis, Last + 1, Guard});
}

Outcome judgeOverLaunch(Facts &F) {
  Outcome Result;
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
    if (!(F.Bound.Kernel.Reads & on(Register::BlockIdx, Axis)))
      continue;
    Outcome Own = IdleSearch(F, Axis).run();
    if (Own.found())
      return Own;
    Result.merge(Own);
  }
  return Result;
}

} // namespace dimcheck
