// Finds two threads that a kernel's numbering gives the same element, and gaps in that numbering.

#include "analysis/facts/IndexForm.h"
#include "analysis/facts/Proofs.h"
#include "analysis/facts/Sizing.h"
#include "analysis/rules/Rules.h"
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
  // Threads of one block may take turns at an element, with a barrier between iterations.
  if (!A.loopEndedBy(E) && !E.Coordinate->uses(on(Register::BlockIdx)))
    return nullptr;
  TermSet Counters = leavesOf(E.Coordinate, OnCounter);
  for (const Loop &Around : llvm::reverse(A.Loops))
    if (Counters.contains(Around.Counter))
      return Around.Counter;
  return nullptr;
}

static std::optional<Numbering> coordinateNumbering(Facts &F, const BoundAccess &A,
                                                    const Extent &E) {
  bool Plain = A.How == Access::Kind::Store;
  KnownGuards Guards = knownGuards(A, E.Coordinate->Direct & OnThread, DataGuards::Ignore);
  // Loads and atomics overlap on purpose, as in a convolution, unless a loop deals them out.
  if (Guards.Unknown ||
      !isNumbering(E.Coordinate, Plain ? on(Register::BlockIdx) | OnCounter : OnVarying) ||
      !(Plain || A.isPartition(E) ||
        (A.stores() && !E.Coordinate->uses(OnCounter) && !A.Offset->uses(OnThread))))
    return std::nullopt;
  Numbering N{&A, E.Coordinate, leavesOf(E.Coordinate, OnThread), false,
              std::move(Guards.Modelled)};
  if (Term Counter = dealtCounter(A, E))
    N.Varied.insert(Counter);
  if (!Plain)
    N.Varied.set_subtract(A.startOf(E));

  Substitution Without{{E.Coordinate, F.Terms.constant(0, E.Coordinate->Type)}};
  TermSet Others = leavesOf(F.Terms.substitute(A.Offset, Without), OnVarying);
  N.CompareOffsets = llvm::any_of(N.Varied, [&](Term V) { return Others.contains(V); });
  if (N.CompareOffsets && A.Offset->uses(OnOpaque))
    return std::nullopt;
  return N;
}

/// Whether the digit above \p Leaf leaves it a fixed number of values, which may be a promise.
static bool hasFixedRoom(const IndexForm &Form, Term Leaf) {
  const Polynomial *Own = Form.strideOf(Leaf);
  return Own && Own->products().size() == 1 && llvm::any_of(Form.Digits, [&](const Digit &D) {
           return D.Stride.products().size() == 1 && !D.Stride.constantValue() &&
                  D.Stride.products()[0].Atoms == Own->products()[0].Atoms &&
                  D.Stride.products()[0].Factor > Own->products()[0].Factor;
         });
}

/// Whether \p Form starts within a row, at a place that has nothing to do with the \p Sizes. The
/// guards then bound a window, and not the row.
static bool startsWithinRow(const IndexForm &Form, const TermSet &Sizes) {
  return llvm::any_of(Form.Base.products(), [&](const Polynomial::Product &Part) {
    TermSet Own = inputsOf(Part.Atoms);
    return !Own.empty() && !intersect(Own, Sizes);
  });
}

/// Whether the strides in the offset are the very sizes that the guards hold it to.
static bool stridesAreGuarded(Facts &F, const Sample &S, const BoundAccess &A) {
  TermSet Limits;
  Dependencies Guarded = 0;
  for (const Extent &E : A.Extents) {
    Limits.set_union(inputsOf(E.Limit));
    Guarded |= E.Coordinate->Direct;
  }
  IndexForm Form(A.Offset);
  // An axis with one block for each item has no spare threads to guard against.
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
    if (!A.Extents.empty() && F.Bound.Block[Axis]->is(1) && !F.Bound.Grid.Axes[Axis].Divisor &&
        !F.Bound.Grid.Axes[Axis].Given &&
        (F.Bound.Grid[Axis]->isConstant() ||
         !hasFixedRoom(Form, F.Terms.special(Register::BlockIdx, Axis))))
      Guarded |= on(Register::BlockIdx, Axis) | on(Register::ThreadIdx, Axis);
  TermSet Strides = scalingInputs(A.Offset);
  // A fixed stride may be a promised pitch, but not if it is too short for a second block.
  if (Strides.empty() && !Limits.empty())
    return isSubset(Limits, F.Roles.ofShape()) && !A.Offset->uses(OnThread & ~Guarded) &&
           fitsBlock(F, A.Offset) && *llvm::max_element(S.Grid) <= 2;
  if (Strides.empty())
    return fitsBlock(F, A.Offset) &&
           (F.Roles.ofShape().empty() ||
            llvm::popcount(A.Offset->Direct & on(Register::BlockIdx)) < 2);
  // Without guards, the sizes must be whole tiles and the stride one of them.
  if (A.Extents.empty())
    return S.Round && isSubset(Strides, inputsOf(F.Bound.Grid.sizes())) &&
           llvm::all_of(F.Bound.Block.sizes(), [](Term T) { return T->isConstant(); }) &&
           llvm::all_of(F.Bound.Grid.sizes(), [](Term T) { return inputsOf(T).size() <= 1; });
  return isSubset(Strides, Limits) && !A.Offset->uses(OnThread & ~Guarded) &&
         !startsWithinRow(Form, Strides) &&
         llvm::all_of(A.Extents, [&](const Extent &E) { return fitsBlock(F, E.Coordinate); });
}

static std::optional<Numbering> offsetNumbering(const BoundAccess &A) {
  KnownGuards Guards = knownGuards(A, OnThread, DataGuards::Heed);
  if (Guards.Unknown || !A.stores() || !isNumbering(A.Offset))
    return std::nullopt;
  return Numbering{&A, A.Offset, leavesOf(A.Offset, OnThread), false, std::move(Guards.Modelled)};
}

/// Takes the first thread for which \p Leaf is not zero, and looks for its twin among those for
/// which it is. A numbering collides when one digit's step is within reach of the others.
static Answer findTwin(Facts &F, const Sample &S, const Numbering &N, Term Leaf, Collision &Out) {
  Valuation &Values = F.Values;
  TermPool &Terms = F.Terms;
  const BoundAccess &A = *N.Access;
  Box All = F.Search.of(S, A, A.terms());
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
  Out.Second = F.Search.current();
  Out.Value = N.isOffset() ? Index.Low / A.elementBytes() : Index.Low;
  std::optional<Integer> Offset = Values.value(A.Offset);

  for (Variable &V : All.Variables)
    if (!N.Varied.contains(V.Leaf))
      V.Low = V.High = Values.range(V.Leaf).Low;
  All.pin(Leaf, 0);
  llvm::SmallVector<Term, 8> Same{Terms.binary(Op::Equal, N.Index, F.Search.probe(Index.Low))};
  llvm::append_range(Same, N.Guards);
  if (Answer Twin = solve(Values, All, Same); Twin != Answer::Found)
    return Twin;
  Out.First = F.Search.current();
  if (Out.First == Out.Second || Values.overflows(N.Index) ||
      (N.CompareOffsets && Values.value(A.Offset) != Offset))
    return Answer::None;
  return Answer::Found;
}

static bool mayBeSpare(const Numbering &N) {
  return llvm::any_of(N.Access->Extents, [](const Extent &E) { return E.Inclusive; }) ||
         llvm::any_of(N.Varied, [&](Term V) { return !N.Access->hasExtentOn(V->Direct); });
}

static void search(Facts &F, const Numbering &N, Evidence<Collision> &Result) {
  const BoundAccess &A = *N.Access;
  if (provesDense(F.Bound, N.Index, N.isOffset() ? A.Bytes : 1)) {
    Result.restOn(Basis::Proved);
    return;
  }
  Result.restOn(Basis::Sampled);
  llvm::SmallVector<Term> Deciding{F.Bound.withShape(N.Index)};
  for (Term Leaf : N.Varied)
    if (Leaf->uses(on(Register::ThreadIdx)))
      Deciding.push_back(F.Bound.extentOf(Leaf));
  Result.doubt(F.Roles.doubtAboutHidden(Deciding));
  bool Compared = N.Varied.size() < 2;
  for (const Sample &S : N.isOffset() ? F.Tried.all() : F.Tried.usual()) {
    if (!(S.Typical || (N.isOffset() && (volume(S.Grid) == 4 || (S.Round && A.Extents.empty())))) ||
        !S.runs() || N.Varied.size() < 2)
      continue;
    F.Tried.enter(S);
    if (!(N.isOffset() ? stridesAreGuarded(F, S, A) : fitsBlock(F, N.Index)))
      continue;
    Compared = true;
    Doubt Why = F.Roles.doubtAbout(Deciding);
    if (N.isOffset() && A.How == Access::Kind::Atomic)
      Why = {Reason::Unsupported, "atomic operations may meet on purpose", A.Loc};
    for (Term Leaf : N.Varied) {
      // The threads of a warp may share an index, but blocks may not.
      if (!isNumbering(N.Index) && !Leaf->uses(on(Register::BlockIdx)))
        continue;
      Collision Found;
      Answer Twin = F.Values.isSpent() ? Answer::GaveUp : findTwin(F, S, N, Leaf, Found);
      if (Twin != Answer::None)
        Result.doubt(Twin == Answer::GaveUp ? outOfSteps(A.Loc) : Why);
      if (Twin != Answer::Found || Why)
        continue;
      Found.At = F.Tried.witness(S, A.terms());
      Found.Access = A.Loc;
      if (N.isOffset()) {
        Found.Target = A.Target;
        // Threads that a guard should have stopped run into the next row, and then off the end.
        if (mayBeSpare(N) && findOverrun(F, MemoryKind::Global).Found) {
          Result.doubt({Reason::OtherFinding, "threads that run past a buffer collide", A.Loc});
          return;
        }
        Term Scaled = N.Index->Kind == Op::Mul ? N.Index->lhs() : N.Index;
        Found.Index.Loc = F.Bound.definitionOf(Scaled).Loc;
      } else {
        Found.Index = F.Bound.definitionOf(N.Index);
      }
      Result.Found = std::move(Found);
      return;
    }
  }
  if (!Compared)
    Result.doubt(unrelated(A.Loc));
}

/// Whether a thread's store \p Later, a fixed distance after its store \p First, is the first of
/// another thread in its block or the next.
static std::optional<Collision> findOverlap(Facts &F, const Sample &S, const BoundAccess &First,
                                            const BoundAccess &Later) {
  std::optional<Integer> Distance =
      (Polynomial::of(Later.Offset) - Polynomial::of(First.Offset)).constantValue();
  F.Tried.enter(S);
  llvm::SmallVector<Term, 8> Guards;
  for (const Guard &G : llvm::concat<const Guard>(First.Guards, Later.Guards))
    Guards.push_back(G.Condition);
  if (First.Bytes != Later.Bytes || Distance.value_or(0) < First.Bytes ||
      Distance > S.Block[0] * First.Bytes || !fitsBlock(F, First.Offset) ||
      F.Search.find(S, Later, Guards) != Answer::Found)
    return std::nullopt;
  Collision Found;
  Found.First = F.Search.current();
  Integer Offset = F.Values.range(Later.Offset).Low;
  if (F.Search.touches(S, First, Offset) != Answer::Found)
    return std::nullopt;
  Found.Second = F.Search.current();
  Found.At = F.Tried.witness(S, Later.terms());
  Found.Target = First.Target;
  Found.Value = Offset / First.elementBytes();
  Found.Access = Later.Loc;
  Found.Index.Loc = F.Bound.definitionOf(First.Extents.front().Coordinate).Loc;
  return Found;
}

/// For threads that store several items each, and whose numbering leaves no room for them. Only an
/// index that the shape alone decides shows that: any other may be a tile's, which overlap by
/// design.
static std::optional<Collision> findOverlap(Facts &F) {
  const Sample *Several = llvm::find_if(
      F.Tried.usual(), [](const Sample &S) { return S.Typical && S.runs() && S.Grid[0] > 1; });
  llvm::SmallDenseMap<const Buffer *, const BoundAccess *> FirstStores;
  for (const BoundAccess &A : F.Bound.Accesses) {
    if (Several == F.Tried.usual().end() || !A.isGlobal() || A.How != Access::Kind::Store ||
        A.Target->Name.empty() || !A.Loops.empty() || A.Extents.empty() ||
        (A.Offset->Direct & ~OnShape) != (on(Register::ThreadIdx, 0) | on(Register::BlockIdx, 0)) ||
        !IndexForm(A.Offset).isLinear())
      continue;
    const BoundAccess *First = FirstStores.try_emplace(A.Target, &A).first->second;
    if (std::optional<Collision> Found = findOverlap(F, *Several, *First, A))
      return Found;
  }
  return std::nullopt;
}

static Evidence<Collision> findCollision(Facts &F) {
  Evidence<Collision> Result;
  std::set<llvm::SmallVector<Term, 8>> Asked;
  auto Ask = [&](const std::optional<Numbering> &N) {
    if (!N || Result.Found)
      return;
    llvm::SmallVector<Term, 8> Key{N->Index, N->CompareOffsets ? N->Access->Offset : nullptr};
    llvm::append_range(Key, N->Guards);
    if (Asked.insert(std::move(Key)).second)
      search(F, *N, Result);
  };
  for (const BoundAccess &A : F.Bound.Accesses) {
    if (A.How != Access::Kind::Load && A.Offset->uses(OnOpaque) && A.Offset->reaches(OnThread))
      Result.doubt(doubtOf(A.Offset, "a store's index", A.Loc));
    if (!A.isGlobal() || A.How == Access::Kind::Escape)
      continue;
    for (const Extent &E : A.Extents)
      Ask(coordinateNumbering(F, A, E));
    Ask(offsetNumbering(A));
    // A proof of each coordinate says nothing of how a load combines them.
    if (!A.stores() && A.Extents.size() > 1)
      Result.restOn(Basis::Sampled);
    if (A.How == Access::Kind::Store && A.Offset->uses(OnThread) &&
        Result.Is == Basis::NotApplicable)
      Result.doubt({Reason::Unsupported, "a store's index is no plain sum of indices", A.Loc});
  }
  if (!Result.Found)
    Result.Found = findOverlap(F);
  return Result;
}

/// An index that reads the wrong axis, as the two threads that it cannot tell apart.
static std::optional<Collision> findWrongAxis(Facts &F) {
  std::optional<Repeat> Unread = findRepeat(F, Repeats::PlainStores).Found;
  if (!Unread || !F.axes().hasStandIn(Unread->unread(), Unread->Axis))
    return std::nullopt;
  Collision Found;
  Found.At = Unread->At;
  (Unread->InBlock ? Found.Second.ThreadIdx : Found.Second.BlockIdx)[Unread->Axis] = 1;
  Found.Access = Unread->Store;
  Found.ReadsWrongAxis = true;
  return Found;
}

Outcome judgeIndexFormula(Facts &F) {
  if (std::optional<Collision> Found = findWrongAxis(F))
    return Outcome::finding(*Found);
  Outcome Result(findCollision(F));
  if (Result.found())
    return Result;
  Outcome Holes(F.coverage().Holes);
  Holes.merge(Result);
  return Holes;
}

} // namespace dimcheck
