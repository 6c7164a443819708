#include "analysis/facts/Rounds.h"
#include "analysis/facts/Proofs.h"

namespace dimcheck {

/// How many rounds \p Around makes if that is a small constant. Otherwise two.
static Integer roundsToPass(const Loop &Around, Valuation &Values) {
  static constexpr Integer Few = 64;
  for (Integer Round = 2; Around.Condition->Direct == OnCounter && Round <= Few; ++Round) {
    Values.set(Around.Counter, Round);
    if (Values.fails(Around.Condition))
      return Round;
  }
  return 2;
}

/// The first thread's coordinate after those rounds of each loop.
static Term startAfterRounds(const BoundLaunch &Bound, const BoundAccess &A, const Extent &E,
                             Valuation &Values) {
  Substitution Later;
  for (const Loop &Around : A.Loops)
    Later[Around.Counter] =
        Bound.Terms.constant(roundsToPass(Around, Values), Around.Counter->Type);
  for (Term Leaf : directLeavesOf(E.Coordinate, OnThread))
    Later[Leaf] = Bound.Terms.constant(0, Leaf->Type);
  return Bound.withShape(Bound.Terms.substitute(E.Coordinate, Later));
}

/// Doubles \p Input until \p Limit is well past \p Start. Empty if it need not, or if it never
/// does, as when the grid grows with the data.
static std::optional<Integer> outgrow(Term Input, Term Limit, Term Start, Valuation &Values) {
  // The result is a round size that fills no whole round of the grid.
  static constexpr Integer MaxLimit = 1 << 28, Round = 256;
  Integer Usual = std::max<Integer>(Values.range(Input).Low, 1);
  for (Integer Size = Usual; Size <= std::min(MaxLimit, Input->Type.max()); Size *= 2) {
    Values.set(Input, Size);
    std::optional<Integer> End = Values.value(Limit), From = Values.value(Start);
    if (!End || !From || *End > MaxLimit || Values.overflows(Start))
      break;
    if (*End > 2 * *From)
      return Size > Usual ? std::optional(Size + Round) : std::nullopt;
  }
  return std::nullopt;
}

/// Whether \p Offset has gridDim other than through the coordinate of \p E.
static bool addsGrid(const BoundLaunch &Bound, Term Offset, const Extent &E) {
  Substitution Without{{E.Coordinate, Bound.Terms.constant(0, E.Coordinate->Type)}};
  return Offset->uses(on(Register::GridDim)) &&
         Bound.Terms.substitute(Offset, Without)->uses(on(Register::GridDim));
}

llvm::SmallVector<std::pair<Term, Integer>, 2> sizesBeyondRounds(const BoundLaunch &Bound,
                                                                 const Inputs &Roles,
                                                                 Valuation &Values,
                                                                 const Assignment &Usual) {
  static constexpr size_t MaxLoops = 8;
  llvm::SmallMapVector<Term, Integer, 2> Sizes;
  TermSet Tried;
  for (const BoundAccess &A : Bound.Accesses) {
    for (const Extent &E : A.Extents) {
      if (!A.isGlobal() || !E.Coordinate->uses(OnCounter | on(Register::GridDim)) ||
          Tried.size() == MaxLoops)
        continue;
      // As `x[i + stride]` under `i < n`, which may run past the buffer.
      bool LooksAhead = A.Capacity && A.Extents.size() == 1 && addsGrid(Bound, A.Offset, E);
      if (!Tried.insert(LooksAhead ? A.Offset : E.Condition) ||
          (!LooksAhead && provenReach(Bound, A, E) == Reach::Covers))
        continue;
      Term Start = startAfterRounds(Bound, A, E, Values);
      for (Term Input : Roles.uncappedSizesOf(E.Limit)) {
        Roles.space().apply(Usual);
        if (auto Size =
                Roles.space().has(Input) ? outgrow(Input, E.Limit, Start, Values) : std::nullopt) {
          Sizes[Input] = std::max(Sizes[Input], *Size);
          break;
        }
      }
    }
  }
  return Sizes.takeVector();
}

} // namespace dimcheck
