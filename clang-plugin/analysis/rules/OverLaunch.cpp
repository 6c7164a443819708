// A grid of which at least half fails the kernel's guards, at every large size.

#include "analysis/facts/IndexForm.h"
#include "analysis/rules/Rules.h"
#include "analysis/search/Boundaries.h"

namespace dimcheck {

namespace {

class IdleSearch {
public:
  IdleSearch(Facts &F, unsigned Axis) : F(F), Axis(Axis), Blocks(F.Bound.Grid[Axis]) {}
  Outcome run();

private:
  static constexpr Integer Several = 4;

  struct Work {
    const BoundAccess *Access;
    llvm::SmallVector<Term, 2> Bounds;
  };

  bool addWork(const BoundAccess &A);
  bool collectWork();
  bool dropFreeBounds(const TermSet &Tied);
  bool worksFrom(const Sample &S, Integer Block) const;
  void findOwnSizes();
  bool isLarge(const Sample &S) const;
  bool usesMost(const Sample &S) const;
  bool isOutgrown(const Sample &From) const;
  bool isCountOfData(const Sample &S) const;
  bool isSystematic(const TermSet &Sizes) const;

  Facts &F;
  unsigned Axis;
  Term Blocks;
  llvm::SmallVector<Work> Guarded;
  /// The limits of the guards, and their coordinates.
  llvm::SmallVector<Term> Limits;
  /// Their inputs, less those that reach a stride only as the size of the grid.
  TermSet Numbered;
  /// The inputs of the limits alone.
  TermSet Stated;
  /// The sizes that the grid comes from and the guards do not.
  TermSet OwnSizes;
  Location Guard = 0;
};

} // namespace

/// False if \p A has no extent on the axis.
bool IdleSearch::addWork(const BoundAccess &A) {
  Work Own{&A, {}};
  for (const Extent &E : A.Extents) {
    if (!E.Coordinate->uses(on(Register::BlockIdx, Axis)))
      continue;
    Own.Bounds.push_back(E.Condition);
    Limits.append({E.Limit, F.Bound.withShape(E.Coordinate)});
    // A loop that strides by the grid works with any, whatever that comes from.
    if (stridesBy(E.Coordinate, on(Register::GridDim, Axis))) {
      Numbered.set_union(inputsOf({E.Limit, E.Coordinate}));
      Numbered.set_union(inputsOf(F.Bound.Block.sizes()));
    } else {
      Numbered.set_union(inputsOf({E.Limit, Limits.back()}));
    }
    Stated.set_union(directInputsOf(E.Limit));
    Guard = Guard ? Guard : E.Loc;
  }
  if (Own.Bounds.empty())
    return false;
  if (llvm::none_of(Guarded, [&](const Work &Known) { return Known.Bounds == Own.Bounds; }))
    Guarded.push_back(std::move(Own));
  return true;
}

/// False if any block may have work.
bool IdleSearch::collectWork() {
  Dependencies Block = on(Register::BlockIdx, Axis);
  bool Reduces = false;
  for (const BoundAccess &A : F.Bound.Accesses) {
    if (!A.writesGlobal() || addWork(A))
      continue;
    if (A.How != Access::Kind::Atomic || A.Offset->reaches(Block))
      return false;
    Reduces = true;
  }
  // Where all blocks add to one total, the loads say which of them have anything to add.
  size_t Loads = 0;
  for (const BoundAccess &A : F.Bound.Accesses) {
    if (!Reduces || !A.isGlobal() || A.How != Access::Kind::Load || !A.Offset->reaches(Block))
      continue;
    if (!addWork(A))
      return false;
    ++Loads;
  }
  return Reduces ? Loads > 0 : !Guarded.empty();
}

/// A limit that the grid does not follow may be as large as any. False if some work has no other.
bool IdleSearch::dropFreeBounds(const TermSet &Tied) {
  for (Work &W : Guarded)
    for (const Extent &E : W.Access->Extents) {
      TermSet Sizes = F.Roles.uncappedSizesOf(E.Limit);
      if (!Sizes.empty() && !intersect(Sizes, Tied))
        llvm::erase(W.Bounds, E.Condition);
    }
  return llvm::none_of(Guarded, [](const Work &W) { return W.Bounds.empty(); });
}

/// A block whose index wraps around to the data has no work of its own.
bool IdleSearch::worksFrom(const Sample &S, Integer Block) const {
  F.Values.setExact(true);
  bool Works = llvm::any_of(Guarded, [&](const Work &W) {
    return F.Search.find(S, *W.Access, W.Bounds, [&](Box &B) {
      B.set(F.Terms.special(Register::BlockIdx, Axis), Block, S.Grid[Axis] - 1);
    }) != Answer::None;
  });
  F.Values.setExact(false);
  return Works;
}

void IdleSearch::findOwnSizes() {
  OwnSizes = inputsOf(Blocks);
  OwnSizes.remove_if([&](Term Input) {
    return !Input->isSize() || Numbered.contains(Input) || F.Roles.isCapped(Input) ||
           F.Roles.isHeld(Input);
  });
}

/// Whether \p S has several blocks, and no small value for a size that only the grid is scaled by.
bool IdleSearch::isLarge(const Sample &S) const {
  if (!S.runs() || S.Grid[Axis] < Several)
    return false;
  F.Tried.enter(S);
  // The guards are tried without wrapping, so the grid must not owe its size to that.
  F.Values.setExact(true);
  bool IsExact = F.Values.range(Blocks).is(S.Grid[Axis]);
  F.Values.setExact(false);
  return IsExact &&
         llvm::none_of(Limits,
                       [&](Term T) { return F.Values.range(T).Wrapped && !T->uses(OnVarying); }) &&
         llvm::none_of(OwnSizes, [&](Term Input) { return F.Values.range(Input).Low < Several; });
}

bool IdleSearch::usesMost(const Sample &S) const {
  // The block that straddles the middle may be the last with work.
  return isLarge(S) && worksFrom(S, (S.Grid[Axis] + 1) / 2);
}

/// Whether the data can outgrow the grid's own sizes, as it does a least number of blocks or a few
/// spare ones, but not a factor.
bool IdleSearch::isOutgrown(const Sample &From) const {
  static constexpr Integer Large = 100003;
  const InputSpace &Space = F.Roles.space();
  Assignment Base = From.Chosen;
  for (Term Input : OwnSizes)
    if (Space.has(Input))
      Base[Space.indexOf(Input)] = Several;
  auto Fills = [&](Assignment Wanted, Term Input, Integer Size) {
    Wanted[Space.indexOf(Input)] = Size;
    std::optional<Sample> S = F.Tried.near(Wanted, Input);
    return S && usesMost(*S);
  };
  // A size that only the guard has may be as large as the grid's own.
  auto MatchesOwn = [&](Term Input) {
    return !inputsOf(Blocks).contains(Input) && llvm::any_of(OwnSizes, [&](Term Own) {
      return Space.has(Own) && Fills(From.Chosen, Input, From.Chosen[Space.indexOf(Own)]);
    });
  };
  return !OwnSizes.empty() && llvm::any_of(Stated, [&](Term Input) {
    return Input->isSize() && Space.has(Input) && (Fills(Base, Input, Large) || MatchesOwn(Input));
  });
}

/// Whether a constant grid has a block for each element, or a thread for each byte. Any other may
/// be meant for all sizes.
bool IdleSearch::isCountOfData(const Sample &S) const {
  Integer Threads = S.Block[Axis];
  auto Covering = [&](Integer Count) { return (Count + Threads - 1) / Threads; };
  return llvm::any_of(Guarded, [&](const Work &W) {
    return llvm::any_of(W.Access->Extents, [&](const Extent &E) {
      Integer Count = E.Limit->isConstant() && !E.Coordinate->uses(OnCounter) ? E.Limit->Value : 0;
      return Count > Threads &&
             (S.Grid[Axis] == Count || S.Grid[Axis] == Covering(Count) * Threads ||
              (F.Bound.Grid.Axes[Axis].Divisor &&
               S.Grid[Axis] == Covering(Count * W.Access->Bytes)));
    });
  });
}

/// Whether the grid comes from the guard's own \p Sizes, and has idle blocks however small those
/// are. No test of them on the way to the launch can mend that.
bool IdleSearch::isSystematic(const TermSet &Sizes) const {
  return OwnSizes.empty() && isSubset(Stated, inputsOf(Blocks)) &&
         llvm::none_of(Sizes, [&](Term Input) { return F.Bound.Released.contains(Input); }) &&
         llvm::all_of(F.Tried.all(),
                      [&](const Sample &S) { return !S.runs() || S.Grid[Axis] >= Several; });
}

Outcome IdleSearch::run() {
  static constexpr Integer Many = 16;
  if (Doubt Unseen = F.Roles.doubtAboutHidden(Blocks))
    return Outcome::undecided(Unseen);
  bool IsFixed = llvm::none_of(inputsOf(Blocks), [](Term Input) { return Input->isSize(); });
  if (IsFixed && (!Blocks->isConstant() || Blocks->Value < Many))
    return {};
  bool HasGuards = collectWork();
  if (IsFixed && !(HasGuards && isCountOfData(F.Tried.usual().front())))
    return {};
  if (!HasGuards)
    return Outcome::undecided({Reason::NoGuard, "the kernel has no guard that a block could fail",
                               F.Bound.Kernel.Declared});

  TermSet Tied = inputsOf(Blocks);
  Tied.set_union(F.Roles.space().neighbours(Tied));
  if (!IsFixed && !(intersect(Stated, Tied) && dropFreeBounds(Tied)))
    return Outcome::undecided(unrelated(Guard));

  findOwnSizes();
  auto UsesMost = [&](const Sample &S) { return usesMost(S); };
  if (llvm::any_of(F.Tried.usual(), UsesMost) || llvm::any_of(F.Tried.all(), UsesMost))
    return Outcome::clean(Basis::Sampled);
  // The ratio is truest where the last, partial block counts least.
  auto Merit = [&](const Sample &S) { return S.Grid[Axis] < (1 << 20) ? S.Grid[Axis] : 0; };
  const Sample *Shown = nullptr;
  for (const Sample &S : F.Tried.all())
    if ((!Shown || Merit(S) > Merit(*Shown)) && S.Grid[Axis] >= Many && isLarge(S) &&
        worksFrom(S, 0))
      Shown = &S;
  if (!Shown)
    return Outcome::clean(Basis::Sampled);
  if (Doubt Why = F.Tried.shortfall())
    return Outcome::undecided(Why);
  if (isOutgrown(*Shown))
    return Outcome::undecided(unrelated(Guard));
  F.Tried.enter(*Shown);
  // The ratio holds whatever an unknown is, if the grid and the guard share it.
  Tied.set_union(Stated);
  Tied.remove_if([&](Term Input) {
    return F.Bound.Released.contains(Input) && Stated.contains(Input) &&
           F.Roles.ofShape().contains(Input);
  });
  if (Doubt Why = F.Roles.doubtAbout(Tied.getArrayRef()); Why && !isSystematic(Tied))
    return Outcome::undecided(Why);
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
