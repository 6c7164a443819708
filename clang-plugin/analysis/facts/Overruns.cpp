#include "analysis/facts/Overruns.h"
#include "analysis/facts/Device.h"
#include "analysis/facts/Facts.h"
#include "analysis/facts/IndexForm.h"
#include "analysis/facts/Sizing.h"

namespace dimcheck {

/// Those of \p Inputs that a caller chooses. One from an earlier call counts as the same input.
static TermSet sizesAmong(const Facts &F, const TermSet &Inputs) {
  TermSet Sizes;
  for (Term Input : Inputs) {
    for (Term Now : F.Roles.space().inputs())
      if (Input->Origin == InputKind::Earlier && Now->Id == Input->Value)
        Input = Now;
    if (isDataSize(Input) && Input->Origin != InputKind::Iteration)
      Sizes.insert(Input);
  }
  return Sizes;
}

/// The extents on the axes of \p Kind that \p Offset depends on.
static llvm::SmallVector<Term> extentsFor(const Facts &F, Term Offset, Register Kind) {
  bool Block = Kind == Register::ThreadIdx;
  llvm::SmallVector<Term> Sizes;
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
    if (Offset->uses(on(Kind, Axis) | on(Block ? Register::BlockDim : Register::GridDim, Axis)))
      Sizes.push_back((Block ? F.Bound.Block : F.Bound.Grid)[Axis]);
  return Sizes;
}

/// The guards that can hold the offset of \p A back, as against those that only enable it, and the
/// sizes of the grid that they take for a limit, as `i < gridDim.x` does.
static llvm::SmallVector<Term> restraints(const Facts &F, const BoundAccess &A,
                                          llvm::ArrayRef<Term> Guards) {
  TermSet Moving = leavesOf(A.Offset, OnVarying);
  llvm::SmallVector<Term> Result;
  for (Term G : Guards) {
    if (llvm::none_of(leavesOf(G, OnVarying), [&](Term Leaf) { return Moving.contains(Leaf); }))
      continue;
    Result.push_back(G);
    llvm::append_range(Result, F.Bound.gridLimitsIn(G));
  }
  return Result;
}

/// Whether the buffer and the access are sized from the same inputs.
static bool sizedTogether(Facts &F, const BoundAccess &A, llvm::ArrayRef<Term> Guards) {
  llvm::SmallVector<Term> Used = restraints(F, A, Guards);
  Used.push_back(A.Offset);
  llvm::append_range(Used, extentsFor(F, A.Offset, Register::BlockIdx));
  TermSet Reaching = sizesAmong(F, inputsOf(Used));
  TermSet Allocated = sizesAmong(F, inputsOf(A.Capacity));
  TermSet Threads = sizesAmong(F, inputsOf(extentsFor(F, A.Offset, Register::ThreadIdx)));
  if (!llvm::all_of(Allocated, [&](Term I) { return Reaching.contains(I) || Threads.contains(I); }))
    return false;
  // A level of detail that reaches further into each item may owe the buffer a bound, unstated.
  auto IsOtherSize = [&](Term I) { return !Allocated.contains(I) && !Reaching.contains(I); };
  auto OrdersOtherSize = [&](Term T) {
    return (T->Kind == Op::Less || T->Kind == Op::LessEqual) &&
           llvm::any_of(sizesAmong(F, inputsOf(T)), IsOtherSize);
  };
  auto TestsLevel = [&](Term G) { return !G->uses(~OnInput) && anyNode(G, OrdersOtherSize); };
  if (!A.Extents.empty() && llvm::any_of(Guards, TestsLevel))
    return false;
  // A size that is a whole axis of the grid is meant to be more than one.
  auto IsLeastCount = [&](Term I) {
    return !Allocated.empty() && F.Values.range(I).High <= 3 &&
           llvm::any_of(F.Bound.Grid.sizes(),
                        [&](Term Blocks) { return withoutCasts(Blocks) == I; });
  };
  // A free block size cancels out where the grid is divided by it.
  return llvm::all_of(Reaching,
                      [&](Term I) {
                        return Allocated.contains(I) || Threads.contains(I) || IsLeastCount(I);
                      }) &&
         llvm::all_of(Threads,
                      [&](Term I) { return Allocated.contains(I) || Reaching.contains(I); }) &&
         llvm::none_of(Reaching, [&](Term I) { return F.Roles.isHidden(I); });
}

/// Whether the program itself chose every value that takes the access past the shared memory.
static bool choseAllSizes(Facts &F, const BoundAccess &A, llvm::ArrayRef<Term> Guards) {
  llvm::SmallVector<Term> Used = extentsFor(F, A.Offset, Register::ThreadIdx);
  Used.push_back(A.Offset);
  // A limit that many blocks or iterations work toward lets all threads of the first one pass.
  auto OnlyEnables = [&](Term G) {
    if (G->uses(on(Register::BlockIdx)) && isSubset(inputsOf(G), F.Roles.ofShape()))
      return true;
    return !A.Offset->uses(OnCounter | on(Register::BlockIdx)) && stridesBy(G, OnShape);
  };
  llvm::copy_if(restraints(F, A, Guards), std::back_inserter(Used), std::not_fn(OnlyEnables));
  // An unseen divisor, such as a warp size from elsewhere, is no size to try values for.
  if (anyNode(A.Capacity, [&](Term T) {
        return T->Kind == Op::Div && llvm::any_of(inputsOf(T->rhs()), [&](Term Input) {
                 return Input->isSize() && !F.Roles.isCapped(Input);
               });
      }))
    return false;
  // A host loop that a free size ends is as free as that size.
  if (llvm::any_of(F.Roles.active(Used), [&](Term Input) {
        return Input->Origin == InputKind::Iteration && !F.Roles.isCapped(Input) &&
               !inputsOf(A.Capacity).contains(Input);
      }))
    return false;
  TermSet Reaching = sizesAmong(F, F.Roles.active(Used));
  TermSet Given = sizesAmong(F, F.Roles.active(A.Capacity));
  // The grid is rounded up for any value of its sizes, so the memory must do for any too.
  return llvm::all_of(Given,
                      [&](Term Input) {
                        return Reaching.contains(Input) ||
                               (Reaching.empty() && F.Roles.roundsUp(Input) &&
                                F.Bound.Grid.Axes[0].Divisor);
                      }) &&
         llvm::all_of(Reaching,
                      [&](Term Input) { return Given.contains(Input) || F.Roles.isCapped(Input); });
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

static Answer findThreadPast(Facts &F, const Sample &S, const BoundAccess &A, const Bound &B,
                             llvm::SmallVector<Term, 8> Conditions) {
  Range End = F.Values.range(B.End);
  if (!End.isPoint() || End.Wrapped || End.Low < 0)
    return Answer::None;
  Box Threads = F.Search.of(S, A, A.terms());
  Conditions.insert(Conditions.begin(), F.Terms.binary(Op::LessEqual, B.End, B.Position));
  Answer Past = solve(F.Values, Threads, Conditions);
  if (Past != Answer::Found)
    return Past;
  // An index that has wrapped, or gone below zero, is some other mistake or none.
  Range Position = F.Values.range(B.Position);
  if (Position.Wrapped || Position.Low >= UnsignedType.max() - (1 << 20))
    return Answer::None;
  if (!A.isGlobal())
    return Past;
  // Threads are spare only if others fit.
  Term Beyond = std::exchange(Conditions[0], F.Terms.binary(Op::Less, B.Position, B.End));
  if (solve(F.Values, Threads, Conditions) != Answer::Found)
    return Answer::None;
  Conditions[0] = Beyond;
  return solve(F.Values, Threads, Conditions);
}

static Overrun describe(Facts &F, const Sample &S, const BoundAccess &A, const Bound &B) {
  Overrun Found;
  llvm::SmallVector<Term, 8> About = A.terms();
  About.push_back(A.Capacity);
  Found.Stated = A.Inferred ? Overrun::Source::OtherUse : Overrun::Source::Allocation;
  Found.At = F.Tried.witness(S, About);
  Found.By = F.Search.current();
  Found.Target = A.Target;
  Found.Writes = A.How != Access::Kind::Load;
  Found.InDimension = B.InDimension;
  Found.BytesGiven = F.Values.range(B.End).Low;
  Integer Unit = B.InDimension ? 1 : A.elementBytes();
  Found.Elements = Found.BytesGiven / Unit;
  Found.Element = B.InDimension ? F.Values.range(B.Position).Low
                                : std::max(F.Values.range(A.Offset).Low / Unit, Found.Elements);
  Found.Access = A.Loc;
  return Found;
}

/// A kernel with no guard at all may be written for padded buffers, of which the host fills only
/// the part that matters.
static bool mayReadPadding(const BoundLaunch &Bound, const BoundAccess &A) {
  return !A.writesGlobal() && llvm::none_of(Bound.Accesses, [](const BoundAccess &Other) {
    return Other.hasExtentOn(on(Register::BlockIdx, 0));
  });
}

/// Whether the access ends exactly where an inferred capacity does, at some size. Only then is that
/// the size that the kernel works on, and no part of it.
static bool endsWithCapacity(Facts &F, const BoundAccess &A, const Bound &B,
                             llvm::SmallVector<Term, 8> Past) {
  Past.push_back(F.Terms.binary(Op::LessEqual, B.End, B.Position));
  return llvm::any_of(F.Tried.all(), [&](const Sample &S) {
    F.Tried.enter(S);
    return S.runs() && !S.Huge && volume(S.Grid) > 1 && F.Search.find(S, A, Past) == Answer::None &&
           F.Search.touches(S, A, F.Values.range(B.End).Low - 1) == Answer::Found;
  });
}

/// Whether \p B holds for all threads of any block, whatever the guards.
static bool fitsEverywhere(Facts &F, const Bound &B) {
  Term Position = F.Bound.withShape(B.Position);
  if (!B.End->isConstant() || Position->uses(~on(Register::ThreadIdx)))
    return false;
  for (Term Leaf : directLeavesOf(Position, OnThread)) {
    Term Count = F.Bound.extentOf(Leaf);
    F.Values.set(Leaf, 0, Count->isConstant() ? Count->Value - 1 : MaxThreads - 1);
  }
  return F.Values.range(Position).High < B.End->Value;
}

/// A kernel may assume that its data is at least as long as its stencil or its tile.
static bool hasTinyData(const Facts &F, const BoundAccess &A) {
  static constexpr Integer UsualSize = 256;
  return llvm::any_of(F.Roles.active(A.Capacity), [&](Term Input) {
    return F.Roles.roundsUp(Input) && !F.Roles.isCapped(Input) &&
           F.Values.range(Input).High < UsualSize;
  });
}

static void search(Facts &F, const BoundAccess &A, const Bound &B,
                   const llvm::SmallVector<Term, 8> &Guards, Evidence<Overrun> &Result) {
  llvm::SmallVector<Term> Deciding = restraints(F, A, Guards);
  Deciding.append({B.Position, B.End});
  llvm::append_range(Deciding, extentsFor(F, A.Offset, Register::ThreadIdx));
  llvm::append_range(Deciding, extentsFor(F, A.Offset, Register::BlockIdx));
  bool SomeFit = false, SomeTooLarge = false;
  auto Fails = [&](const Sample &S) {
    bool Fits = A.isGlobal() || F.Values.range(A.Capacity).Low <= MostSharedBytes;
    (Fits ? SomeFit : SomeTooLarge) = true;
    if (!Fits || !catersFor(F, S, A))
      return false;
    if (!(A.isGlobal() ? sizedTogether(F, A, Guards) : choseAllSizes(F, A, Guards))) {
      Result.doubt(unrelated(A.Loc));
      return false;
    }
    Answer Past = F.Values.isSpent() ? Answer::GaveUp : findThreadPast(F, S, A, B, Guards);
    if (Past == Answer::None)
      return false;
    Doubt Why = Past == Answer::GaveUp ? outOfSteps(A.Loc) : F.Roles.doubtAbout(Deciding);
    Result.doubt(Why);
    return !Why;
  };
  // Shared memory is indexed alike in all samples, unless a size ends the loop that goes through
  // it.
  bool SameEverywhere = !A.isGlobal() && !A.Offset->reaches(OnInput) && !B.End->reaches(OnInput) &&
                        inputsOf(F.Bound.Block.sizes()).empty() &&
                        (!A.Offset->uses(OnCounter) || inputsOf(restraints(F, A, Guards)).empty());
  Result.restOn(Basis::Sampled);
  for (const Sample &S : SameEverywhere ? F.Tried.usual() : F.Tried.all()) {
    if (!S.runs() || (A.isGlobal() && S.Huge) || (SameEverywhere && !S.Typical))
      continue;
    F.Tried.enter(S);
    if (hasTinyData(F, A) || !Fails(S))
      continue;
    if (A.Inferred && (mayReadPadding(F.Bound, A) || !endsWithCapacity(F, A, B, Guards))) {
      Result.doubt(
          {Reason::UnknownBufferSize, "the buffer may be larger than what is copied", A.Loc});
      return;
    }
    F.Tried.enter(S);
    Sample Least = A.isGlobal() ? F.Tried.shrink(S, Fails) : S;
    Fails(Least);
    Result.Found = describe(F, Least, A, B);
    return;
  }
  // An index that grows with the grid may fit the usual sizes alone.
  if (SameEverywhere && !inputsOf(extentsFor(F, A.Offset, Register::BlockIdx)).empty() &&
      llvm::any_of(F.Tried.all(), [&](const Sample &S) {
        F.Tried.enter(S);
        return S.runs() && findThreadPast(F, S, A, B, Guards) != Answer::None;
      }))
    Result.doubt(unrelated(A.Loc));
  if (SomeTooLarge && !SomeFit)
    Result.doubt({Reason::NotReached, "no device has the shared memory that was tried", A.Loc});
  Result.doubt(F.Roles.doubtAboutHidden(Deciding));
  Result.doubt(F.Tried.shortfall());
}

/// A launch that gives no dynamic shared memory has too little at any index, and for any size. A
/// test of the inputs alone may be what tells the kernel that there is none.
static std::optional<Overrun> findUseOfNoMemory(Facts &F) {
  auto IsMode = [](const BoundAccess &A, const Guard &G) {
    return G.Condition->uses(OnInput) && !G.Condition->uses(OnVarying) && !A.endsLoop(G.Condition);
  };
  for (const BoundAccess &A : F.Bound.Accesses) {
    if (A.Target->Where != Buffer::Space::DynamicShared || !A.Capacity ||
        A.How == Access::Kind::Escape)
      continue;
    if (llvm::any_of(A.Guards,
                     [&](const Guard &G) { return G.Condition->uses(OnOpaque) || IsMode(A, G); }))
      continue;
    KnownGuards Guards = knownGuards(A, OnVarying, DataGuards::Heed);
    for (const Sample &S : F.Tried.usual()) {
      F.Tried.enter(S);
      if (!S.runs() || !S.Typical || F.Search.find(S, A, Guards.Modelled) != Answer::Found ||
          F.Roles.doubtAbout(Guards.Modelled))
        continue;
      Overrun Found = describe(F, S, A, {A.Offset, A.Capacity});
      if (!A.isLocated())
        Found.Element = -1;
      return Found;
    }
  }
  return std::nullopt;
}

Evidence<Overrun> findOverrun(Facts &F, MemoryKind Kind) {
  Evidence<Overrun> Result;
  for (const BoundAccess &A : F.Bound.Accesses) {
    if (Result.Found || A.isGlobal() != (Kind == MemoryKind::Global) ||
        !A.Offset->reaches(OnThread))
      continue;
    KnownGuards Guards = knownGuards(A, A.Offset->Direct & OnVarying, DataGuards::Heed);
    if (!A.Capacity) {
      Result.doubt({Reason::UnknownBufferSize,
                    A.Target->Name.empty()
                        ? "a buffer's size is not visible"
                        : "the size of '" + A.Target->Name.str() + "' is not visible",
                    A.Loc});
    } else if (!A.isLocated()) {
      Result.doubt(
          A.Offset->uses(OnOpaque)
              ? doubtOf(A.Offset, "an index", A.Loc)
              : Doubt{Reason::OpaqueCall, "an address goes to code that is not followed", A.Loc});
    } else {
      for (const Bound &B : boundsOf(F.Terms, A)) {
        if (fitsEverywhere(F, B))
          Result.restOn(Basis::Proved);
        else if (Guards.Unknown)
          Result.doubt(doubtOf(Guards.Unknown->Condition, "a guard", Guards.Unknown->Loc));
        else if (!Result.Found)
          search(F, A, B, Guards.Modelled, Result);
      }
    }
  }
  if (!Result.Found && Kind == MemoryKind::Shared && F.Bound.SharedBytes->is(0))
    Result.Found = findUseOfNoMemory(F);
  return Result;
}

} // namespace dimcheck
