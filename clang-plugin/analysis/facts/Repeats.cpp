#include "analysis/facts/Repeats.h"
#include "analysis/facts/Facts.h"

namespace dimcheck {

/// Whether the program evidently asks for more than one on this axis.
static bool isDeliberate(const Facts &F, const Dimension &D, unsigned Axis) {
  Term Size = withoutCasts(D.Size);
  // A bare count of blocks or threads may always be one, and so may any of six that are handed in.
  bool AreAllBare = llvm::all_of(
      llvm::concat<const Dimension>(F.Bound.Grid.Axes, F.Bound.Block.Axes),
      [](const Dimension &Each) { return withoutCasts(Each.Size)->Kind == Op::Input; });
  return (Axis > 0 && !AreAllBare) || Size->Kind != Op::Input ||
         llvm::any_of(F.Bound.L.Arguments,
                      [&](const auto &Argument) { return withoutCasts(Argument.second) == Size; });
}

/// Whether the host tests the extent together with a size that is now one. Code that counts the
/// dimensions of its data so expects the flat ones to come last.
static bool isChosenForFlatData(const Facts &F, const Dimension &D) {
  TermSet Own = inputsOf(D.Size);
  return llvm::any_of(F.Roles.space().conditions(), [&](Term Condition) {
    TermSet Tested = inputsOf(Condition);
    return intersect(Tested, Own) && llvm::any_of(Tested, [&](Term Input) {
             return Input->isSize() && Input->Type != BoolType && !Own.contains(Input) &&
                    F.Values.range(Input).High <= 1;
           });
  });
}

/// Whether the extent only takes what exceeds a limit that nothing is known of, such as a copy of
/// the device's longest grid.
static bool spillsOverLimit(const Facts &F, const Sample &S, const Dimension &D) {
  TermSet Others = inputsOf(F.Bound.Block.sizes());
  for (const BoundAccess &A : F.Bound.Accesses)
    Others.set_union(inputsOf(A.terms()));
  return llvm::any_of(inputsOf(D.Size), [&](Term Input) {
    if (!Input->isSize() || Input->Type.Bits < 32 || Others.contains(Input) ||
        !F.Roles.space().has(Input) || !inputsOf(F.Bound.Grid[0]).contains(Input))
      return false;
    F.Values.set(Input, Integer(1) << 30);
    bool Vanishes = F.Values.range(D.Size).is(1);
    F.Tried.enter(S);
    return Vanishes;
  });
}

static const BoundAccess *repeatedStore(const Facts &F, const Sample &S, Repeats Counted) {
  for (const BoundAccess &A : F.Bound.Accesses) {
    // Threads that draw their work from a counter or from each other need no index.
    if (!A.stores() || (A.How == Access::Kind::Atomic && Counted == Repeats::PlainStores) ||
        llvm::any_of(A.terms(), [](Term T) {
          return T->reaches(OnExchange) ||
                 (T->reaches(OnUnknown) && T->reaches(OnVarying | OnData));
        }))
      continue;
    KnownGuards Guards = knownGuards(A, 0, DataGuards::Ignore);
    if (!Guards.Unknown && F.Search.find(S, A, Guards.Modelled) == Answer::Found)
      return &A;
  }
  return nullptr;
}

static void searchAxis(Facts &F, Register R, unsigned Axis, Repeats Counted,
                       Evidence<Repeat> &Result) {
  const Dimension &D = F.Bound.dimension(R, Axis);
  Doubt Unseen = F.Roles.doubtAboutHidden(D.Size);
  if (!Unseen && !isDeliberate(F, D, Axis))
    Unseen = unrelated(F.Bound.L.Site);
  Result.restOn(Basis::Sampled);
  Result.doubt(Unseen);
  if (Unseen)
    return;
  // An extent that only huge sizes have is harmless if the other axes cover them.
  bool AtAnySize = F.coverage().Tail.Found.has_value();
  for (const Sample &S : F.Tried.all()) {
    if (!S.runs() || (S.Huge && !AtAnySize) || S.size(R, Axis) == 1)
      continue;
    F.Tried.enter(S);
    Doubt Why =
        F.Bound.Kernel.HiddenReads ? F.Bound.Kernel.HiddenReads : F.Roles.doubtAbout(D.Size);
    if (!Why && (isChosenForFlatData(F, D) || (Axis > 0 && spillsOverLimit(F, S, D))))
      Why = unrelated(F.Bound.L.Site);
    Result.doubt(Why);
    if (const BoundAccess *Store = Why ? nullptr : repeatedStore(F, S, Counted)) {
      Result.Found = {F.Tried.witness(S, Store->terms()), R == Register::ThreadIdx, Axis,
                      Store->Loc};
      return;
    }
  }
  if (F.Values.isSpent())
    Result.doubt(outOfSteps(F.Bound.L.Site));
}

Evidence<Repeat> findRepeat(Facts &F, Repeats Counted) {
  Evidence<Repeat> Result;
  Result.restOn(Basis::Proved);
  for (unsigned Axis : {1, 2, 0})
    for (Register R : {Register::ThreadIdx, Register::BlockIdx})
      if (!Result.Found && !(F.Bound.Kernel.Reads & on(R, Axis)) &&
          !F.Bound.dimension(R, Axis).Size->is(1))
        searchAxis(F, R, Axis, Counted, Result);
  return Result;
}

} // namespace dimcheck
