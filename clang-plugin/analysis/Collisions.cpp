// Finds two threads that a kernel's numbering gives the same element.

#include "analysis/Questions.h"
#include <set>

namespace dimcheck {

namespace {

/// Something that should differ between any two threads that differ in Varied.
struct Numbering {
  const BoundAccess *Access = nullptr;
  /// A guarded coordinate, or else the access's offset.
  Term Index = nullptr;
  TermSet Varied;
  /// The offset must be equal too, since it does not follow from the coordinate.
  bool CompareOffsets = false;
  llvm::SmallVector<Term, 8> Guards;

  bool isOffset() const { return Index == Access->Offset; }
};

} // namespace

/// The counter that \p E deals out between threads. Null if it has none.
static Term dealtCounter(const BoundAccess &A, const Extent &E) {
  TermSet Counters = leavesOf(E.Coordinate, OnCounter);
  for (const Loop &Around : llvm::reverse(A.Loops)) {
    if (!Counters.contains(Around.Counter))
      continue;
    // Threads of one block may take turns at an element, with a barrier between iterations.
    bool Own = anyNode(Around.Condition, [&](Term T) { return T == E.Coordinate; });
    return Own || E.Coordinate->uses(on(Register::BlockIdx)) ? Around.Counter : nullptr;
  }
  return nullptr;
}

static std::optional<Numbering> coordinateNumbering(LaunchCase &Case, const BoundAccess &A,
                                                    const Extent &E) {
  bool Plain = A.How == Access::Kind::Store;
  auto Guards = A.modelledGuards(E.Coordinate->Direct & OnThread, BoundAccess::DataGuards::Ignore);
  // Loads and atomics overlap on purpose, as in a convolution, unless a loop deals them out.
  if (!Guards ||
      !isNumbering(E.Coordinate, Plain ? on(Register::BlockIdx) | OnCounter : OnVarying) ||
      !(Plain || isPartition(A, E) ||
        (A.stores() && !E.Coordinate->uses(OnCounter) && !A.Offset->uses(OnThread))))
    return std::nullopt;
  Numbering N{&A, E.Coordinate, leavesOf(E.Coordinate, OnThread), false, std::move(*Guards)};
  if (Term Counter = dealtCounter(A, E))
    N.Varied.insert(Counter);

  Substitution Without{{E.Coordinate, Case.Terms.constant(0, E.Coordinate->Type)}};
  TermSet Others = leavesOf(Case.Terms.substitute(A.Offset, Without), OnVarying);
  N.CompareOffsets = llvm::any_of(N.Varied, [&](Term V) { return Others.contains(V); });
  if (N.CompareOffsets && A.Offset->uses(OnOpaque))
    return std::nullopt;
  return N;
}

/// Whether the strides in the offset are the very sizes that the guards hold it to.
static bool stridesAreGuarded(LaunchCase &Case, const Sample &S, const BoundAccess &A) {
  TermSet Limits;
  Dependencies Guarded = 0;
  for (const Extent &E : A.Extents) {
    Limits.set_union(inputsOf(E.Limit));
    Guarded |= E.Coordinate->Direct;
  }
  // An axis with one block for each item has no spare threads to guard against.
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
    if (!A.Extents.empty() && Case.Block[Axis]->is(1) && !Case.Grid.Axes[Axis].Divisor &&
        !Case.Grid.Axes[Axis].Given)
      Guarded |= on(Register::BlockIdx, Axis) | on(Register::ThreadIdx, Axis);
  TermSet Strides = scalingInputs(A.Offset);
  // A fixed stride may be a promised pitch, but not if it is too short for a second block.
  if (Strides.empty() && !Limits.empty())
    return isSubset(Limits, Case.ShapeInputs) && !A.Offset->uses(OnThread & ~Guarded) &&
           fitsBlock(Case, A.Offset) && *llvm::max_element(S.Grid) <= 2;
  if (Strides.empty())
    return fitsBlock(Case, A.Offset) &&
           (Case.ShapeInputs.empty() ||
            llvm::popcount(A.Offset->Direct & on(Register::BlockIdx)) < 2);
  // Without guards, the sizes must be whole tiles and the stride one of them.
  if (A.Extents.empty())
    return S.Round && isSubset(Strides, inputsOf(Case.Grid.sizes())) &&
           llvm::all_of(Case.Block.sizes(), [](Term T) { return T->isConstant(); }) &&
           llvm::all_of(Case.Grid.sizes(), [](Term T) { return inputsOf(T).size() <= 1; });
  return isSubset(Strides, Limits) && !A.Offset->uses(OnThread & ~Guarded) &&
         llvm::all_of(A.Extents, [&](const Extent &E) { return fitsBlock(Case, E.Coordinate); });
}

static std::optional<Numbering> offsetNumbering(const BoundAccess &A) {
  auto Guards = A.modelledGuards(OnThread, BoundAccess::DataGuards::Refuse);
  if (!Guards || A.How != Access::Kind::Store || !isNumbering(A.Offset))
    return std::nullopt;
  return Numbering{&A, A.Offset, leavesOf(A.Offset, OnThread), false, std::move(*Guards)};
}

/// Takes the first thread for which \p Leaf is not zero, and looks for its twin among those for
/// which it is. A numbering collides when one digit's step is within reach of the others.
static Answer findTwin(LaunchCase &Case, const Sample &S, const Numbering &N, Term Leaf,
                       CollisionFinding &Out) {
  Valuation &Values = Case.Values;
  TermPool &Terms = Case.Terms;
  const BoundAccess &A = *N.Access;
  Box All = Case.threads(S, A, A.terms());
  Box Ahead = All;
  Variable *Digit = Ahead.find(Leaf);
  if (!Digit || Digit->High == 0)
    return Answer::None;
  Digit->Low = 1;
  if (Answer First = solve(Values, Ahead, N.Guards); First != Answer::Found)
    return First;
  Range Index = Values.range(N.Index);
  if (!Index.isPoint() || Values.overflows(N.Index))
    return Answer::None;
  Out.Second = Case.currentThread();
  Out.Value = N.isOffset() ? Index.Low / A.Bytes : Index.Low;
  std::optional<Integer> Offset = Values.value(A.Offset);

  for (Variable &V : All.Variables)
    if (!N.Varied.contains(V.Leaf))
      V.Low = V.High = Values.range(V.Leaf).Low;
  All.pin(Leaf, 0);
  llvm::SmallVector<Term, 8> Same{Terms.binary(Op::Equal, N.Index, Case.probe(Index.Low))};
  llvm::append_range(Same, N.Guards);
  if (Answer Twin = solve(Values, All, Same); Twin != Answer::Found)
    return Twin;
  Out.First = Case.currentThread();
  if (Out.First == Out.Second || Values.overflows(N.Index) ||
      (N.CompareOffsets && Values.value(A.Offset) != Offset))
    return Answer::None;
  return Answer::Found;
}

static void search(LaunchCase &Case, const Numbering &N, Outcome<CollisionFinding> &Result) {
  const BoundAccess &A = *N.Access;
  for (const Sample &S : Case.Samples) {
    if (!(S.Typical || (N.isOffset() && (volume(S.Grid) == 4 || (S.Round && A.Extents.empty())))) ||
        !S.runs() || N.Varied.size() < 2)
      continue;
    Case.enter(S);
    if (!(N.isOffset() ? stridesAreGuarded(Case, S, A) : fitsBlock(Case, N.Index)))
      continue;
    for (Term Leaf : N.Varied) {
      // The threads of a warp may share an index, but blocks may not.
      if (!isNumbering(N.Index) && !Leaf->uses(on(Register::BlockIdx)))
        continue;
      CollisionFinding Found;
      Answer Twin = Case.outOfSteps() ? Answer::GaveUp : findTwin(Case, S, N, Leaf, Found);
      if (Twin == Answer::GaveUp)
        Result.Doubt = TooHard;
      if (Twin != Answer::Found)
        continue;
      Found.At = Case.witness(S, A.terms());
      Found.Access = A.Loc;
      if (N.isOffset()) {
        Found.Target = A.Target;
        Found.MayBeSpare = llvm::any_of(A.Extents, [](const Extent &E) { return E.Inclusive; }) ||
                           llvm::any_of(N.Varied, [&](Term V) {
                             return llvm::none_of(A.Extents, [&](const Extent &E) {
                               return E.Coordinate->uses(V->Direct);
                             });
                           });
        Term Scaled = N.Index->Kind == Op::Mul ? N.Index->lhs() : N.Index;
        Found.Index.Loc = Case.definitionOf(Scaled).Loc;
      } else {
        Found.Index = Case.definitionOf(N.Index);
      }
      Result.Found = std::move(Found);
      return;
    }
  }
}

/// Whether \p A is a plain store, outside loops, to an element that the launch's shape alone
/// decides.
static bool storesItem(const BoundAccess &A) {
  return A.isGlobal() && A.How == Access::Kind::Store && !A.Target->Name.empty() &&
         A.Loops.empty() && !A.Extents.empty() && isNumbering(A.Offset) &&
         !A.Offset->uses(OnInput) &&
         (A.Offset->Direct & OnThread) ==
             (on(Register::ThreadIdx, 0) | on(Register::BlockIdx, 0)) &&
         llvm::none_of(A.terms(), [](Term T) { return T->uses(OnOpaque); });
}

/// Whether the later of a thread's items is the \p First of another thread, in its block or the
/// next.
static std::optional<CollisionFinding>
findOverlap(LaunchCase &Case, const Sample &S, const BoundAccess &First, const BoundAccess &Later) {
  Valuation &Values = Case.Values;
  Case.enter(S);
  llvm::SmallVector<Term, 8> Guards = Later.terms();
  Guards.erase(Guards.begin());
  if (!fitsBlock(Case, First.Offset) ||
      solve(Values, Case.threads(S, Later, {}), Guards) != Answer::Found ||
      !llvm::all_of(First.Guards, [&](const Guard &G) { return Values.holds(G.Condition); }))
    return std::nullopt;
  CollisionFinding F;
  F.First = Case.currentThread();
  Integer Offset = Values.range(Later.Offset).Low;
  Integer Distance = Offset - Values.range(First.Offset).Low;
  if (Distance <= 0 || Distance > S.Block[0] * First.Bytes ||
      touches(Case, S, First, Offset) != Answer::Found)
    return std::nullopt;
  F.Second = Case.currentThread();
  F.At = Case.witness(S, Later.terms());
  F.Target = First.Target;
  F.Value = Offset / First.Bytes;
  F.Access = Later.Loc;
  F.Index.Loc = Case.definitionOf(First.Extents.front().Coordinate).Loc;
  return F;
}

/// For threads that store several items each, and whose numbering leaves no room for them.
static std::optional<CollisionFinding> findOverlap(LaunchCase &Case) {
  auto Several = llvm::find_if(
      Case.Samples, [](const Sample &S) { return S.Typical && S.runs() && S.Grid[0] > 1; });
  llvm::SmallDenseMap<const Buffer *, const BoundAccess *> FirstStores;
  for (const BoundAccess &A : Case.Accesses) {
    if (Several == Case.Samples.end() || Case.outOfSteps() || !storesItem(A))
      continue;
    const BoundAccess *First = FirstStores.try_emplace(A.Target, &A).first->second;
    if (First->Offset != A.Offset && First->Bytes == A.Bytes)
      if (std::optional<CollisionFinding> F = findOverlap(Case, *Several, *First, A))
        return F;
  }
  return std::nullopt;
}

Outcome<CollisionFinding> findCollision(LaunchCase &Case) {
  Outcome<CollisionFinding> Result;
  std::set<llvm::SmallVector<Term, 8>> Asked;
  auto Ask = [&](const std::optional<Numbering> &N) {
    if (!N || Result.Found)
      return;
    llvm::SmallVector<Term, 8> Key{N->Index, N->CompareOffsets ? N->Access->Offset : nullptr};
    llvm::append_range(Key, N->Guards);
    if (Asked.insert(std::move(Key)).second)
      search(Case, *N, Result);
  };
  for (const BoundAccess &A : Case.Accesses) {
    if (!A.isGlobal() || A.How == Access::Kind::Escape)
      continue;
    for (const Extent &E : A.Extents)
      Ask(coordinateNumbering(Case, A, E));
    Ask(offsetNumbering(A));
  }
  if (!Result.Found)
    Result.Found = findOverlap(Case);
  return Result;
}

} // namespace dimcheck
