// Decides which of a kernel's guards speak for each axis of the launch.

#include "analysis/facts/Facts.h"
#include "analysis/facts/GapSearch.h"
#include "analysis/facts/IndexForm.h"
#include "analysis/facts/Proofs.h"
#include "analysis/facts/Room.h"
#include <set>

namespace dimcheck {

namespace {

class AxisCoverage {
public:
  AxisCoverage(Facts &F, Register R, unsigned Axis, Coverage &Result)
      : F(F), R(R), Axis(Axis), Own(on(R, Axis)), Result(Result) {}

  void run();

private:
  bool isOtherWork(const BoundAccess &A, const Extent &E) const;
  bool isOutsideLoop(const BoundAccess &A, const Extent &E) const;
  bool isOnlyTested() const;
  void ask(const BoundAccess &A, const Doubt &Weakness);
  Doubt weaknessOfLoads() const;
  const BoundAccess *unguardedWrite() const;
  bool hasOpenEndedPart() const;
  Doubt unknownGuard() const;
  Doubt unknownLimit() const;

  Facts &F;
  Register R;
  unsigned Axis;
  Dependencies Own;
  Coverage &Result;
  std::set<llvm::SmallVector<Term, 8>> Asked;
  /// Some guard has been compared with the axis, and one of them depends on what sizes the axis.
  bool Compared = false;
  bool Related = false;
};

} // namespace

/// Whether the grid is sized for \p E, a guard of a store on sizes that end none of the kernel's
/// loops.
bool AxisCoverage::isOtherWork(const BoundAccess &A, const Extent &E) const {
  TermSet Sizes = inputsOf(E.Limit);
  return A.stores() && A.Loops.empty() && intersect(Sizes, inputsOf(F.Bound.Grid[Axis])) &&
         llvm::none_of(F.Bound.Accesses, [&](const BoundAccess &Other) {
           return llvm::any_of(Other.Loops, [&](const Loop &Around) {
             return Around.Condition->uses(OnOpaque) ||
                    intersect(inputsOf(Around.Condition), Sizes);
           });
         });
}

/// Whether \p E only sends idle threads home, before a loop that goes on past the launch's end.
bool AxisCoverage::isOutsideLoop(const BoundAccess &A, const Extent &E) const {
  if (E.Coordinate->uses(OnCounter))
    return false;
  if (R == Register::BlockIdx && F.axes().strides(Axis))
    return !isOtherWork(A, E);
  return llvm::any_of(A.Extents, [&](const Extent &Inner) {
    if (Inner.Limit != E.Limit || !A.loopEndedBy(Inner))
      return false;
    Polynomial Whole = Polynomial::of(Inner.Coordinate);
    Polynomial Steps = Whole.partOn(OnCounter);
    // A loop in steps of one goes over the rest of a triangle, and takes over from no other thread.
    bool ByOne = Steps.products().size() == 1 && Steps.products()[0].Factor == 1 &&
                 Steps.products()[0].Atoms.size() == 1;
    return !ByOne && Whole - Steps == Polynomial::of(E.Coordinate);
  });
}

/// Whether the index on this axis is compared with limits, and has no other effect. Further threads
/// along it would only do the same again, as in one mode of a kernel that has several.
bool AxisCoverage::isOnlyTested() const {
  const KernelSummary &Kernel = F.Bound.Kernel;
  return !Kernel.HiddenReads && !Kernel.Unmodelled &&
         llvm::none_of(F.Bound.Accesses, [&](const BoundAccess &A) {
           return A.How == Access::Kind::Atomic || A.Offset->reaches(Own) ||
                  (A.Stored && A.Stored->reaches(Own)) ||
                  llvm::any_of(A.Guards, [&](const Guard &G) {
                    return G.Condition->reaches(Own) &&
                           llvm::none_of(A.Extents, [&](const Extent &E) {
                             return E.Condition == G.Condition && !E.Coordinate->uses(OnCounter);
                           });
                  });
         });
}

void AxisCoverage::ask(const BoundAccess &A, const Doubt &Weakness) {
  for (const Extent &E : A.Extents) {
    if (!E.Coordinate->uses(Own) || Result.Axes.Found || isOutsideLoop(A, E))
      continue;
    llvm::SmallVector<Term, 8> Key{E.Coordinate, F.Terms.boolean(A.writesGlobal())};
    for (const Guard &G : A.Guards)
      if (G.Condition->uses(OnThread) || !G.Condition->uses(OnOpaque))
        Key.push_back(G.Condition);
    if (!Asked.insert(std::move(Key)).second)
      continue;
    Claim Stated{A, E, R, Axis, Weakness};
    bool Tails = boundsTail(Stated);
    Reach Proven = provenReach(F.Bound, A, E);
    if (Proven == Reach::Covers ||
        (Proven == Reach::Dense && R == Register::ThreadIdx && !Tails && Axis == 0)) {
      Result.Tail.restOn(Basis::Proved);
      Result.Holes.restOn(Basis::Proved);
      if (Axis > 0)
        Result.Axes.restOn(Basis::Proved);
    } else if (!searchGaps(F, Stated, Result)) {
      continue;
    }
    Compared |= Tails || E.Coordinate->uses(OnCounter);
    Related |= E.Coordinate->uses(OnCounter) ||
               intersect(inputsOf(E.Limit), inputsOf(F.Bound.dimension(R, Axis).Size));
  }
}

/// Guards on loads state the extent of a reduction. Where each thread stores an element of its own,
/// they may only keep it from reading past an input.
Doubt AxisCoverage::weaknessOfLoads() const {
  for (const BoundAccess &A : F.Bound.Accesses)
    if (A.writesGlobal() &&
        (A.hasExtentOn(Own) ||
         (A.Offset->uses(Own) && A.Offset->uses(on(Register::ThreadIdx)) && isNumbering(A.Offset))))
      return {Reason::NoGuard, "only the kernel's loads have this guard", A.Loc};
  return {};
}

/// A write that depends on the axis, or may, and that no guard holds back on it.
const BoundAccess *AxisCoverage::unguardedWrite() const {
  for (const BoundAccess &A : F.Bound.Accesses)
    if (A.writesGlobal() && !A.hasExtentOn(Own) &&
        (A.Offset->reaches(Own) || (!A.isLocated() && F.Bound.Kernel.HiddenReads)))
      return &A;
  return nullptr;
}

/// Whether the blocks from some index on do work of their own, which no guard ends.
bool AxisCoverage::hasOpenEndedPart() const {
  return R == Register::BlockIdx && llvm::any_of(F.Bound.Accesses, [&](const BoundAccess &A) {
           return A.writesGlobal() && A.Offset->uses(Own) && !A.hasExtentOn(Own) &&
                  llvm::any_of(A.Guards, [&](const Guard &G) {
                    Term T = G.Condition;
                    return (T->Kind == Op::Less || T->Kind == Op::LessEqual) && T->rhs()->uses(Own);
                  });
         });
}

Doubt AxisCoverage::unknownGuard() const {
  for (const BoundAccess &A : F.Bound.Accesses)
    if (const Guard *G = knownGuards(A, Own, DataGuards::Ignore).Unknown;
        G && G->Condition->reaches(Own) && A.isGlobal())
      return doubtOf(G->Condition, "a guard", G->Loc);
  return {};
}

/// A write whose only limit on the axis is not known, whatever those of the others are.
Doubt AxisCoverage::unknownLimit() const {
  for (const BoundAccess &A : F.Bound.Accesses)
    for (const Guard &G : A.Guards)
      if (Term T = G.Condition; A.writesGlobal() && !A.hasExtentOn(Own) && T->Kind == Op::Less &&
                                T->lhs()->uses(Own) && !T->lhs()->uses(OnOpaque) &&
                                T->rhs()->uses(OnOpaque) && !T->rhs()->reaches(OnVarying))
        return doubtOf(T, "a guard", G.Loc);
  return {};
}

void AxisCoverage::run() {
  const BoundLaunch &Bound = F.Bound;
  if (Axis > 0 && Bound.dimension(R, Axis).Size->is(1) && isOnlyTested()) {
    for (const BoundAccess &A : Bound.Accesses)
      if (A.writesGlobal() && A.hasExtentOn(Own))
        Result.Axes.doubt(
            {Reason::SharedWork, "the kernel tests a row that its stores do not depend on", A.Loc});
    return;
  }
  Standing Before = std::exchange(static_cast<Standing &>(Result.Tail), {});
  for (const BoundAccess &A : Bound.Accesses)
    if (A.writesGlobal())
      ask(A, Bound.Kernel.Unmodelled);
  bool Settled = Compared && !Result.Tail.Why;
  Doubt Weakness = weaknessOfLoads();
  for (const BoundAccess &A : Bound.Accesses) {
    bool Partitions = llvm::any_of(A.Extents, [&](const Extent &E) { return A.isPartition(E); });
    if (A.isGlobal() && !A.writesGlobal() && !Result.Tail.Found &&
        (Partitions || (!Settled && R == Register::BlockIdx)))
      ask(A, Partitions || !Weakness ? Bound.Kernel.Unmodelled : Weakness);
  }

  // The threads answer for an axis only if the blocks do not. An axis with no extent is not short.
  bool Answers = R == Register::BlockIdx || !(Bound.Kernel.Reads & on(Register::BlockIdx));
  bool Matters =
      Answers && (Bound.Kernel.Reads & Own) && (Axis == 0 || !Bound.dimension(R, Axis).Size->is(1));
  if (Matters && !Result.Tail.Found && !Result.Axes.Found && !Bound.Kernel.Unmodelled &&
      (!Compared || Result.Tail.Why || (Weakness && !Settled) || hasOpenEndedPart() ||
       (!Related && unguardedWrite()))) {
    Evidence<Gap> Implied;
    if (R == Register::BlockIdx && F.axes().strides(Axis))
      Implied.doubt(
          {Reason::NoGuard, "the end of the kernel's loop is not known", Bound.Kernel.Declared});
    else
      Implied = compareWithRoom(F, R, Axis);
    Result.Tail.Found = Implied.Found;
    if (Implied.Why)
      Result.Tail.doubt(unknownGuard());
    Result.Tail.merge(Implied);
  }
  if (Matters && Compared && !F.axes().strides(Axis))
    Result.Tail.doubt(unknownLimit());
  if (!Matters && !Compared && Axis > 0 && unguardedWrite())
    Result.Tail.restOn(Basis::Sampled);
  Before.merge(Result.Tail);
  static_cast<Standing &>(Result.Tail) = Before;
}

/// Why a kernel that reads no index may yet have an extent to cover.
static Doubt doubtWithoutIndices(const BoundLaunch &Bound) {
  const KernelSummary &Kernel = Bound.Kernel;
  if (Kernel.HiddenReads)
    return Kernel.HiddenReads;
  if (llvm::all_of(Bound.Grid.sizes(), [](Term Size) { return Size->is(1); }))
    return {};
  return {Reason::NoGuard, "the kernel does not read blockIdx", Kernel.Declared};
}

Coverage findCoverage(Facts &F) {
  Coverage Result;
  const KernelSummary &Kernel = F.Bound.Kernel;
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
    for (Register R : {Register::BlockIdx, Register::ThreadIdx})
      if (Kernel.Reads & on(R, Axis))
        AxisCoverage(F, R, Axis, Result).run();
  if (!(Kernel.Reads & on(Register::BlockIdx)))
    Result.Tail.doubt(doubtWithoutIndices(F.Bound));
  else if (Result.Tail.Is == Basis::NotApplicable)
    Result.Tail.doubt({Reason::NoGuard, "the kernel has no guard", Kernel.Declared});
  // What is left on an axis without an extent, or between the threads, is not covered either.
  if (Result.Holes.Is == Basis::Sampled && Result.Tail.Is == Basis::Proved)
    Result.Tail.restOn(Basis::Sampled);
  return Result;
}

} // namespace dimcheck
