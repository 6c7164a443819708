// Finds a thread that passes every guard and goes past the end of memory of a known size.

#include "analysis/Questions.h"

namespace dimcheck {

static constexpr Integer UsualSize = 256;

static TermSet sizesAmong(TermSet Inputs) {
  Inputs.remove_if([](Term Input) {
    return Input->Origin == InputKind::Device || Input->Origin == InputKind::Arguments;
  });
  return Inputs;
}

/// The guards that can hold the offset of \p A back, as against those that only enable it.
static llvm::SmallVector<Term> restraints(const BoundAccess &A, llvm::ArrayRef<Term> Guards) {
  TermSet Moving = leavesOf(A.Offset, OnVarying);
  llvm::SmallVector<Term> Result;
  for (Term G : Guards)
    if (llvm::any_of(leavesOf(G, OnVarying), [&](Term Leaf) { return Moving.contains(Leaf); }))
      Result.push_back(G);
  return Result;
}

/// The extents on the axes of \p Kind that \p Offset depends on.
static llvm::SmallVector<Term> extentsFor(const LaunchCase &Case, Term Offset, Register Kind) {
  bool Block = Kind == Register::ThreadIdx;
  llvm::SmallVector<Term> Sizes;
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
    if (Offset->uses(on(Kind, Axis) | on(Block ? Register::BlockDim : Register::GridDim, Axis)))
      Sizes.push_back((Block ? Case.Block : Case.Grid)[Axis]);
  return Sizes;
}

/// Whether the buffer and the access are sized from the same inputs.
static bool sizedTogether(LaunchCase &Case, const BoundAccess &A, llvm::ArrayRef<Term> Guards) {
  llvm::SmallVector<Term> Used = restraints(A, Guards);
  Used.push_back(A.Offset);
  llvm::append_range(Used, extentsFor(Case, A.Offset, Register::BlockIdx));
  TermSet Reaching = sizesAmong(inputsOf(Used));
  TermSet Allocated = sizesAmong(inputsOf(A.Capacity));
  TermSet Threads = sizesAmong(inputsOf(extentsFor(Case, A.Offset, Register::ThreadIdx)));
  if (!llvm::all_of(Allocated, [&](Term I) { return Reaching.contains(I) || Threads.contains(I); }))
    return false;
  // A free block size cancels out where the grid is divided by it.
  return llvm::all_of(Reaching,
                      [&](Term I) { return Allocated.contains(I) || Threads.contains(I); }) &&
         llvm::all_of(Threads,
                      [&](Term I) { return Allocated.contains(I) || Reaching.contains(I); }) &&
         llvm::none_of(Reaching, [&](Term I) { return Case.isHidden(I); });
}

/// Whether the program itself chose every value that takes the access past the shared memory.
static bool choseAllSizes(LaunchCase &Case, const BoundAccess &A, llvm::ArrayRef<Term> Guards) {
  llvm::SmallVector<Term> Used = extentsFor(Case, A.Offset, Register::ThreadIdx);
  Used.push_back(A.Offset);
  // A limit that many blocks or iterations work toward lets all threads of the first one pass.
  auto OnlyEnables = [&](Term G) {
    if (G->uses(on(Register::BlockIdx)) && isSubset(inputsOf(G), Case.ShapeInputs))
      return true;
    return !A.Offset->uses(OnCounter | on(Register::BlockIdx)) && stridesBy(G, OnShape);
  };
  llvm::copy_if(restraints(A, Guards), std::back_inserter(Used), std::not_fn(OnlyEnables));
  // An unseen divisor, such as a warp size from elsewhere, is no size to try values for.
  if (anyNode(A.Capacity, [&](Term T) {
        return T->Kind == Op::Div && llvm::any_of(inputsOf(T->rhs()), [&](Term Input) {
                 return Input->isSize() && !Case.isCapped(Input);
               });
      }))
    return false;
  TermSet Reaching = Case.activeInputs(Used);
  TermSet Given = Case.activeInputs(A.Capacity);
  // Bytes that follow the number of blocks cannot be meant to fit a block.
  Term Blocks = withoutCasts(Case.Grid[0]);
  if (Reaching.empty() && !Blocks->isLeaf() &&
      anyNode(A.Capacity, [&](Term T) { return T == Blocks; }))
    return true;
  return isSubset(Given, Reaching) && llvm::all_of(Reaching, [&](Term Input) {
           return Given.contains(Input) || Case.isCapped(Input) ||
                  Input->Origin == InputKind::Iteration || Input->Origin == InputKind::Device;
         });
}

namespace {

/// One way for an access to be out of bounds: Position is not below End.
struct Bound {
  Term Position = nullptr;
  Term End = nullptr;
  bool InDimension = false;
};

} // namespace

static llvm::SmallVector<Bound, 2> boundsOf(TermPool &Terms, const BoundAccess &A) {
  llvm::SmallVector<Bound, 2> Bounds;
  // `tile[0][i]` runs across rows on purpose, so a subscript counts only after one that varies.
  bool InRow = false;
  for (const Subscript &S : A.Subscripts) {
    bool IsPart = A.Subscripts.size() > 1 ||
                  (S.Extent > 1 && S.Extent * A.Bytes < A.Target->Bytes && !A.isGlobal());
    if (IsPart && S.Index->uses(OnVarying) && (InRow || &S == &A.Subscripts.front()))
      Bounds.push_back({S.Index, Terms.constant(S.Extent), true});
    InRow |= !S.Index->isConstant();
  }
  Bounds.push_back({Terms.wide(Op::Add, A.Offset, Terms.constant(A.Bytes - 1)), A.Capacity, false});
  return Bounds;
}

static Answer findThreadPast(LaunchCase &Case, const Sample &S, const BoundAccess &A,
                             const Bound &B, llvm::SmallVector<Term, 8> Conditions) {
  Range End = Case.Values.range(B.End);
  if (!End.isPoint() || End.Wrapped || End.Low < 0)
    return Answer::None;
  Box Threads = Case.threads(S, A, A.terms());
  Conditions.insert(Conditions.begin(), Case.Terms.binary(Op::LessEqual, B.End, B.Position));
  Answer Past = solve(Case.Values, Threads, Conditions);
  if (Past != Answer::Found)
    return Past;
  // An index that has wrapped, or gone below zero, is some other mistake or none.
  Range Position = Case.Values.range(B.Position);
  if (Position.Wrapped || Position.Low >= UnsignedType.max() - (1 << 20))
    return Answer::None;
  if (!A.isGlobal())
    return Past;
  // Threads are spare only if others fit.
  Term Beyond = std::exchange(Conditions[0], Case.Terms.binary(Op::Less, B.Position, B.End));
  if (solve(Case.Values, Threads, Conditions) != Answer::Found)
    return Answer::None;
  Conditions[0] = Beyond;
  return solve(Case.Values, Threads, Conditions);
}

static OverrunFinding describe(LaunchCase &Case, const Sample &S, const BoundAccess &A,
                               const Bound &B) {
  OverrunFinding F;
  llvm::SmallVector<Term, 8> About = A.terms();
  About.push_back(A.Capacity);
  F.At = Case.witness(S, About);
  F.By = Case.currentThread();
  F.Target = A.Target;
  F.Writes = A.How != Access::Kind::Load;
  F.InDimension = B.InDimension;
  F.BytesNeeded = Case.Values.range(B.Position).Low + 1;
  F.BytesGiven = Case.Values.range(B.End).Low;
  Integer Unit = B.InDimension ? 1 : A.Bytes;
  F.Element = (F.BytesNeeded - 1) / Unit;
  F.Elements = F.BytesGiven / Unit;
  F.Access = A.Loc;
  return F;
}

/// Kernels assume much that they do not state: that a block has a whole warp, that the data is at
/// least \p Least long, and that sizes are round unless the grid is rounded up for them. An
/// overrun must show under those assumptions.
static bool isUsual(LaunchCase &Case, const Sample &S, const BoundAccess &A, Integer Least) {
  if (volume(S.Block) < WarpSize && !inputsOf(Case.Block.sizes()).empty())
    return false;
  // A cap says how large a size gets, but not that it may end within a vector.
  bool Whole = A.Bytes <= 4 || Case.Values.range(A.Capacity).Low % A.Bytes == 0;
  return llvm::all_of(Case.activeInputs(A.Capacity), [&](Term Input) {
    Integer Size = Case.Values.range(Input).Low;
    return !Input->isSize() || (Whole && Case.isCapped(Input)) || Case.isHeld(Input) ||
           Size == UsualSize || (A.isGlobal() && Case.roundsUp(Input) && Size >= Least);
  });
}

static void search(LaunchCase &Case, const BoundAccess &A, const llvm::SmallVector<Term, 8> &Guards,
                   Outcome<OverrunFinding> &Result) {
  if (A.isGlobal() && !sizedTogether(Case, A, Guards)) {
    Result.Doubt = Unrelated;
    return;
  }
  for (const Bound &B : boundsOf(Case.Terms, A)) {
    auto Fails = [&](const Sample &S) {
      if (!A.isGlobal() && !choseAllSizes(Case, A, Guards)) {
        Result.Doubt = Unrelated;
        return false;
      }
      Answer Past = Case.outOfSteps() ? Answer::GaveUp : findThreadPast(Case, S, A, B, Guards);
      if (Past == Answer::GaveUp)
        Result.Doubt = TooHard;
      return Past == Answer::Found;
    };
    // Shared memory is indexed alike in all samples that have the same block and sizes.
    bool SameEverywhere = !A.isGlobal() && !A.Offset->reaches(OnInput) &&
                          !B.End->reaches(OnInput) && inputsOf(Case.Block.sizes()).empty();
    for (const Sample &S : Case.Samples) {
      if (!S.runs() || (A.isGlobal() && S.Huge) || (SameEverywhere && !S.Typical))
        continue;
      Case.enter(S);
      if (!isUsual(Case, S, A, UsualSize) || !Fails(S))
        continue;
      Sample Least = A.isGlobal()
                         ? Case.shrink(S,
                                       [&](const Sample &Smaller) {
                                         return isUsual(Case, Smaller, A, 1) && Fails(Smaller);
                                       })
                         : S;
      Fails(Least);
      Result.Found = describe(Case, Least, A, B);
      return;
    }
  }
}

Outcome<OverrunFinding> findOverrun(LaunchCase &Case, MemoryKind Kind) {
  Outcome<OverrunFinding> Result;
  for (const BoundAccess &A : Case.Accesses) {
    if (Result.Found || !A.Capacity || A.isGlobal() != (Kind == MemoryKind::Global) ||
        A.How == Access::Kind::Escape || !A.Offset->uses(OnThread) || A.Offset->uses(OnOpaque))
      continue;
    auto Guards = A.modelledGuards(A.Offset->Direct & OnVarying, BoundAccess::DataGuards::Refuse);
    if (A.Capacity->uses(OnOpaque))
      Result.Doubt = "a buffer's size is not known: " + unknownIn(A.Capacity).str();
    else if (!Guards)
      Result.Doubt = "an access's guard is not known";
    else
      search(Case, A, *Guards, Result);
  }
  return Result;
}

} // namespace dimcheck
