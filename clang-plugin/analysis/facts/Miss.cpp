#include "analysis/facts/Miss.h"
#include "analysis/facts/IndexForm.h"
#include "analysis/facts/Sizing.h"
#include "analysis/search/Boundaries.h"

namespace dimcheck {

using Cause = Miss::Cause;

MissFinder::MissFinder(Facts &F, const Claim &Asked)
    : F(F), Values(F.Values), Asked(Asked), A(Asked.Access), E(Asked.Stated), C(E.Coordinate),
      R(Asked.Along), Axis(Asked.Axis), Extra(F.Terms.special(R, Axis)),
      Guards(knownGuards(A, on(R, Axis), DataGuards::Ignore)) {
  for (const Loop &Around : A.Loops)
    if (llvm::none_of(A.Extents, [&](const Extent &Own) { return A.loopEndedBy(Own) == &Around; }))
      InnerCounters.push_back(Around.Counter);
}

/// Whether neither the number of blocks nor what each does follows the guard's limit, so that no
/// code can be there to take what the grid leaves of it.
bool MissFinder::ignoresLimit() const {
  TermSet Limit = inputsOf(E.Limit);
  return R == Register::BlockIdx && !(F.Bound.Kernel.Reads & on(Register::GridDim)) &&
         !C->uses(OnCounter) && !Limit.empty() && !intersect(inputsOf(F.Bound.Grid[Axis]), Limit);
}

/// Whether \p Other has each guard of \p A that a thread's place can fail.
static bool isAsRestrained(const BoundAccess &Other, const BoundAccess &A) {
  return llvm::all_of(A.Guards, [&](const Guard &G) {
    return !G.Condition->uses(OnThread) || G.Condition->uses(OnOpaque) ||
           llvm::any_of(Other.Guards,
                        [&](const Guard &Own) { return Own.Condition == G.Condition; });
  });
}

/// Whether \p Other goes through the buffer of \p A from the other end.
bool MissFinder::mirrors(const BoundAccess &Other) {
  auto [Known, IsNew] = Mirrors.try_emplace(&Other);
  if (IsNew)
    Known->second = Other.Target == A.Target && A.Offset->uses(OnThread) &&
                    (Polynomial::of(Other.Offset) + Polynomial::of(A.Offset))
                        .partOn(OnVarying | OnOpaque)
                        .products()
                        .empty();
  return Known->second;
}

/// Whether \p Access tests the limit anew, for an item that lies beyond all of the launch's
/// threads. A nearer one is a neighbour, which has a thread of its own.
bool MissFinder::takesFurtherItem(const Sample &S, const BoundAccess &Access) const {
  return llvm::any_of(Access.Extents, [&](const Extent &Own) {
    if (Own.Limit != E.Limit || Own.Coordinate == C)
      return false;
    Polynomial Ahead = Polynomial::of(Own.Coordinate) - Polynomial::of(C);
    return Ahead.partOn(OnVarying).products().empty() &&
           Ahead.value(Values) >= S.Grid[Axis] * S.Block[Axis];
  });
}

/// Whether the host has a thread for every few items, and \p Other stores a second of them.
bool MissFinder::takesOtherShare(const Sample &S, const BoundAccess &Other) const {
  return Other.Target == A.Target && Other.stores() && Other.isLocated() && A.isLocated() &&
         !(Polynomial::of(Other.Offset) - Polynomial::of(A.Offset))
              .partOn(OnThread)
              .products()
              .empty() &&
         itemsForEachThread(S, Axis) > 1;
}

Answer MissFinder::isTouchedAnyway(const Sample &S, Miss &M) {
  for (const BoundAccess &Other : F.Bound.Accesses) {
    bool MayAlias = Other.Target == A.Target ||
                    (Other.How != Access::Kind::Escape && A.How != Access::Kind::Escape &&
                     (Other.Target->Name.empty() || A.Target->Name.empty()));
    if (!MayAlias || !Other.isGlobal() || Other.writesGlobal() != A.writesGlobal())
      continue;
    // Whatever stands under the same guard is part of the same item of work.
    if (R == Register::BlockIdx && Other.hasExtent(C) && !stridesBy(C, on(Register::GridDim)) &&
        !takesFurtherItem(S, Other) && !takesFurtherItem(S, A) && !mirrors(Other) &&
        !takesOtherShare(S, Other) && (!M.InHalo || isAsRestrained(Other, A)))
      continue;
    // What another axis of the grid reads, it reads for work of its own.
    if (!A.writesGlobal() && !Other.Offset->reaches(on(R, Axis)) &&
        Other.Offset->uses(on(Register::BlockIdx)))
      continue;
    // That a sum is added to does not show that this item is in it.
    bool Sums = &Other == &A && A.How == Access::Kind::Atomic && !A.Offset->reaches(on(R, Axis));
    bool Comparable = Other.Target == A.Target && M.Offset && Other.isLocated() && !Sums;
    if (!Comparable && Other.Offset->reaches(on(R, Axis)) && ignoresLimit())
      continue;
    Answer Touched = Comparable ? F.Search.touches(S, Other, *M.Offset) : Answer::GaveUp;
    if (Touched == Answer::Found)
      return Touched;
    if (Touched == Answer::GaveUp && !M.Excuse)
      M.Excuse = {Reason::SharedWork, "another access may take what this guard leaves", Other.Loc};
  }
  return Answer::None;
}

/// Whether no real thread does what the extra one would.
Answer MissFinder::isNew(const Sample &S, Miss &M, bool OnlyLimit) {
  Answer Reached = takes(S, Op::Equal, M.Missed);
  bool Locates = M.Offset && A.Offset->uses(on(R, Axis));
  // What a block keeps through all the turns of its loop is its own, and no item of work.
  bool IsScratch = C->uses(OnCounter) && Locates && !A.Offset->reaches(OnCounter);
  // Blocks that share a coordinate, as in `blockIdx.x / heads`, differ in their elements.
  if (Reached == Answer::Found && R == Register::BlockIdx && Locates && !IsScratch &&
      !isNumbering(C, on(R, Axis))) {
    M.ByElement = true;
    if (F.Search.touches(S, A, *M.Offset) != Answer::None || passesFarAway(S))
      return Answer::None;
    Reached = Answer::None;
  }
  // In a loop over pairs, another run has that coordinate too, and for another element.
  if (Reached == Answer::Found && R == Register::ThreadIdx && Locates && A.stores()) {
    TermSet Start = A.startOf(E);
    M.ByElement = !Start.empty() && !Start.contains(Extra);
    Reached = M.ByElement ? F.Search.touches(S, A, *M.Offset) : Reached;
  }
  // Where one index runs through all rows, the extra block only stands in the next row's place.
  bool SpansRows = C->uses(on(Register::BlockIdx) & ~on(Register::BlockIdx, Axis));
  if (Reached == Answer::Found && R == Register::BlockIdx && A.writesGlobal() && !Guards.Unknown &&
      !SpansRows) {
    llvm::SmallVector<Term, 8> Active = Guards.Modelled;
    Active.push_back(F.Terms.binary(Op::Equal, F.Search.probe(M.Missed), C));
    M.InHalo = F.Search.find(S, A, Active) == Answer::None;
    Reached = M.InHalo ? Answer::None : Reached;
  }
  // A guard that lets one row run on into the next admits nothing new by that.
  bool MayRunOn = A.Capacity && Locates && isNumbering(A.Offset);
  if (Reached == Answer::None && M.Offset && (OnlyLimit || MayRunOn))
    Reached = F.Search.touches(S, A, *M.Offset, [&](Box &Space) { Space.pin(M.Turns); });
  if (Reached == Answer::None)
    Reached = isTouchedAnyway(S, M);
  if (Reached == Answer::GaveUp)
    return Reached;
  return Reached == Answer::Found ? Answer::None : Answer::Found;
}

bool MissFinder::countsRounds() const {
  TermSet Counters = directLeavesOf(C, OnCounter);
  return stridesBy(C, on(Register::GridDim, Axis)) && llvm::any_of(A.Guards, [&](const Guard &G) {
           return !G.Condition->uses(OnThread | OnOpaque) &&
                  intersect(directLeavesOf(G.Condition, OnCounter), Counters);
         });
}

/// The greatest value of the coordinate in a real thread. Beyond the limit, any value will do.
Integer MissFinder::highestTaken(const Sample &S) {
  F.Search.of(S, A, C).apply(Values);
  if (!C->uses(OnCounter))
    return Values.range(C).High;
  auto Reaches = [&](Integer Value) { return takes(S, Op::LessEqual, Value) != Answer::None; };
  Integer Last = Values.range(E.Limit).Low - !E.Inclusive;
  return Reaches(Last) ? Last : lastThat(0, Last, Reaches);
}

Answer MissFinder::findMiss(const Sample &S, Miss &M) {
  if (Answer Passes = passesAt(S, S.size(R, Axis)); Passes != Answer::Found)
    return Passes;
  Answer First = examine(S, M);
  if (First != Answer::None)
    return First;
  bool MayReachFurther = R == Register::BlockIdx
                             ? !C->uses(OnCounter) || countsRounds()
                             : !C->uses(on(Register::BlockIdx)) && A.hasFixedRounds(E);
  if (!MayReachFurther)
    return First;
  // Where blocks overlap, it is a later thread or round of the extra one that reaches something
  // new.
  Integer Highest = highestTaken(S);
  if (M.Missed > Highest)
    return First;
  llvm::SmallVector<Term, 8> Beyond = Guards.Modelled;
  Beyond.push_back(F.Terms.binary(Op::Less, F.Search.probe(Highest), C));
  if (F.Search.findAt(S, A, Beyond, Extra, S.size(R, Axis)) != Answer::Found)
    return First;
  M = {};
  return examine(S, M);
}

/// Whether the extra thread that the valuation is at does something new.
Answer MissFinder::examine(const Sample &S, Miss &M) {
  Range Missed = Values.range(C);
  Range Limit = Values.range(E.Limit);
  M.Access = &A;
  M.Axis = Axis;
  M.Coordinate = C;
  M.Missed = Missed.Low;
  M.Admitted = Limit.Low + E.Inclusive;
  if (A.isLocated())
    M.Offset = Values.range(A.Offset).Low;
  for (Term Counter : InnerCounters)
    M.Turns.pin(Counter, Values.range(Counter).Low);
  // A guard that is looser than the buffer describes nothing that is there to reach.
  bool Sized = A.Capacity && M.Offset && isSubset(inputsOf(A.Capacity), inputsOf(A.terms()));
  if (Sized && !A.Inferred && *M.Offset >= Values.range(A.Capacity).High)
    return Answer::None;
  // `i <= n` may be a guard that is off by one. Only a buffer sized by n + 1 shows that it is
  // meant.
  bool OnlyLimit = E.Inclusive && !E.IsExact && Missed.is(Limit.Low);
  if (OnlyLimit &&
      (!Sized || Missed.Low < 0 || Values.range(A.Capacity).Low / A.Bytes % (Missed.Low + 1) != 0))
    return Answer::None;
  Values.set(Extra, 0);
  Integer First = Values.range(C).Low;
  if (!Missed.isPoint() || Missed.Wrapped || Limit.Wrapped || Missed.Low < 0 ||
      Missed.Low > Limit.Low ||
      (isNumbering(C, on(R, Axis)) && First >= Missed.Low && First <= lastPlaceOf(C)))
    return Answer::None;
  Answer New = isNew(S, M, OnlyLimit);
  M.IsHole = New == Answer::Found && !(M.ByElement && R == Register::BlockIdx) && !M.InHalo &&
             takes(S, Op::Less, M.Missed) == Answer::Found;
  return New;
}

bool MissFinder::lacksAxis(const Miss &M) const {
  const BoundLaunch &Bound = F.Bound;
  // A coordinate that counts in blockDim.x is a column, whichever registers it is made of.
  if (Axis == 0 || M.ByElement || C->uses(on(Register::BlockDim, 0)) ||
      !isSubset(inputsOf(C), inputsOf({Bound.Block[0], Bound.Block[1], Bound.Block[2], E.Limit})))
    return false;
  auto UsesOnly = [&](Register Kind) {
    return C->uses(on(Kind, Axis)) && !C->uses(on(Kind) & ~on(Kind, Axis));
  };
  const Dimension &Blocks = Bound.Grid.Axes[Axis];
  bool FlatGrid = F.Roles.isFlat(Blocks);
  bool FlatBlock = F.Roles.isFlat(Bound.Block.Axes[Axis]);
  // `blockIdx.x * blockDim.y + threadIdx.y` is right for any number of rows in a block.
  bool Adapts = C->uses(on(Register::BlockDim, Axis)) && C->uses(on(Register::BlockIdx, 0));
  bool SizedForRows = Blocks.Divisor ? Values.range(Blocks.Divisor).Low > 1
                                     : Blocks.Size->isConstant() || !Bound.L.Commas.empty();
  if (FlatBlock && UsesOnly(Register::ThreadIdx) && !Adapts &&
      (FlatGrid || SizedForRows || M.IsHole))
    return true;
  return FlatGrid && UsesOnly(Register::BlockIdx) && R == Register::BlockIdx &&
         (FlatBlock || !F.Roles.isFlat(Bound.Grid.Axes[0]));
}

/// Whether each thread takes several elements under one guard, and fewer than that are left. Such
/// a kernel is written for whole items only.
bool MissFinder::isPartOfItem(const Miss &M) const {
  if (C->uses(OnCounter) || !C->uses(on(Register::ThreadIdx, Axis)) || M.ByElement)
    return false;
  for (const BoundAccess &Other : F.Bound.Accesses)
    for (const Extent &Also : Other.Extents)
      if (Also.Limit == E.Limit && Also.Coordinate != C && Also.Coordinate->uses(on(R, Axis)) &&
          Other.writesGlobal() == A.writesGlobal())
        return false;
  if (C->Kind == Op::Mul && C->rhs()->isConstant())
    return M.Admitted - M.Missed < C->rhs()->Value;
  for (Term Leaf : leavesOf(C, OnThread))
    Values.set(Leaf, 0);
  Integer First = Values.range(C).Low;
  Values.set(F.Terms.special(Register::ThreadIdx, Axis), 1);
  return M.Admitted - M.Missed < Values.range(C).Low - First;
}

/// Whether \p Threads is a size in whole vectors, and that size now ends within a vector.
static bool dropsPartOfVector(Term Threads, Valuation &Values) {
  static constexpr Integer WidestVector = 16;
  return anyNode(Threads, [&](Term T) {
    return T->Kind == Op::Div && !T->Type.Float && T->rhs()->isConstant() && T->rhs()->Value > 1 &&
           T->rhs()->Value <= WidestVector && withoutCasts(T->lhs())->isSize() &&
           Values.range(T->lhs()).Low % T->rhs()->Value != 0;
  });
}

/// Whether each thread folds into its element the one that lies a block further on. The stores then
/// leave holes, but the work does not.
bool MissFinder::foldsInPlace(const Sample &S) const {
  return llvm::any_of(F.Bound.Accesses, [&](const BoundAccess &Load) {
    if (Load.Target != A.Target || Load.How != Access::Kind::Load)
      return false;
    for (const Loop &Around : Load.Loops)
      Values.set(Around.Counter, 1);
    Polynomial Ahead = Polynomial::of(Load.Offset) - Polynomial::of(A.Offset);
    return Ahead.value(Values) == S.Block[Axis] * A.Bytes;
  });
}

/// Whether a caller chooses the block, and the kernel is written for one size of it: each thread
/// also takes the element that lies a fixed number of warps ahead.
bool MissFinder::expectsOneBlock() const {
  return withoutCasts(F.Bound.Block[Axis])->isSize() &&
         llvm::any_of(F.Bound.Accesses, [&](const BoundAccess &Other) {
           Polynomial Ahead = Polynomial::of(Other.Offset) - Polynomial::of(A.Offset);
           return Other.Target == A.Target && Ahead.constantValue() >= WarpSize * A.Bytes;
         });
}

/// Whether a loop that strides by the grid may start a whole grid in, as one of several launches
/// that deal the data out among them does.
bool MissFinder::takesTurns(const Sample &S) const {
  if (!stridesBy(C, on(Register::GridDim)))
    return false;
  std::optional<Integer> Start = IndexForm(F.Bound.withShape(C)).Base.constantValue();
  return !Start || *Start >= S.Grid[Axis] * S.Block[Axis];
}

/// Whether the host leaves out as much of the buffer's start as the launch does of the guard's end.
/// The limit is then the size of the whole, and only looser than it need be.
bool MissFinder::startsFurtherIn(const Miss &M) const {
  Term Start = F.Bound.L.Buffers.lookup(A.Target).Offset;
  return Start && Start->isConstant() && Start->Value > A.Bytes &&
         Start->Value == (M.Admitted - E.Inclusive - M.Missed) * A.Bytes;
}

/// The constant that the host divides the limit by, to count the threads that it needs.
Integer MissFinder::itemsForEachThread(const Sample &S, unsigned Across) const {
  Integer Each = 1;
  if (Term PerBlock = F.Bound.Grid.Axes[Axis].Divisor)
    Each = Values.value(PerBlock).value_or(0) / S.Block[Across];
  if (Each == 1)
    walk({F.Bound.Grid[Axis], F.Bound.Block[Across]}, [&](Term T) {
      if (T->Kind == Op::Div && !T->Type.Float && T->rhs()->isConstant() &&
          !F.Bound.Block[Across]->is(T->rhs()->Value) && inputsOf(T->lhs()) == inputsOf(E.Limit))
        Each = T->rhs()->Value;
      return !T->isLeaf();
    });
  return Each;
}

/// Whether each thread steps over that many elements of some buffer. The limit may then count
/// elements, and be only looser than it need be.
bool MissFinder::limitMayCountElements(const Sample &S) const {
  unsigned Across = C->uses(on(Register::ThreadIdx, Axis)) ? Axis : 0;
  auto StepOf = [&](Term Index) -> Integer {
    for (const Digit &D : IndexForm(Index).Digits)
      if (D.Leaf->Direct == on(Register::ThreadIdx, Across) && D.Stride.products().size() == 1)
        return D.Stride.products()[0].Factor;
    return 0;
  };
  Integer Each = itemsForEachThread(S, Across);
  return Each > 1 && StepOf(C) == 1 &&
         !anyNode(E.Limit, [](Term T) { return T->Kind == Op::Div || T->Kind == Op::Shr; }) &&
         llvm::any_of(F.Bound.Accesses, [&](const BoundAccess &Other) {
           return Other.isGlobal() && Other.hasExtent(C) &&
                  StepOf(Other.Offset) == Each * Other.elementBytes();
         });
}

static bool isStoredBy(const BoundLaunch &Bound, Term Coordinate) {
  return llvm::any_of(Bound.Accesses, [&](const BoundAccess &A) {
    return A.stores() && A.hasExtent(Coordinate) && A.isLocated() && A.Offset->uses(OnCounter);
  });
}

void MissFinder::explain(const Sample &S, Miss &M) {
  auto Excuse = [&](const Doubt &Why) {
    M.Excuse = M.Excuse ? M.Excuse : Why;
    M.IsOnlyUnsized &= !Why;
  };
  if (A.writesGlobal() && lacksAxis(M)) {
    M.Why = Cause::MissingAxis;
  } else if (M.IsHole) {
    // Loads may leave holes on purpose, as when they subsample, unless a loop deals them out and
    // has no store to judge it by.
    bool Counts = A.isPartition(E) && (A.writesGlobal() || !isStoredBy(F.Bound, C));
    M.Why = (A.stores() && !foldsInPlace(S)) || Counts ? Cause::Hole : Cause::None;
    if (!fitsBlock(F, C) || F.Bound.Block.Axes[Axis].Given || expectsOneBlock())
      Excuse(unrelated(E.Loc));
    if (takesTurns(S))
      Excuse({Reason::SharedWork, "another launch may fill the loop's gaps", E.Loc});
  } else if ((R == Register::BlockIdx || (E.Passed && !C->uses(on(Register::BlockIdx)))) &&
             !isPartOfItem(M)) {
    M.Why = lacksAxis(M) ? Cause::MissingAxis : Cause::Tail;
    if (R == Register::BlockIdx && dropsPartOfVector(F.Bound.Block[Axis], Values))
      Excuse({Reason::UnrelatedInputs, "the block suits only sizes in whole vectors", E.Loc});
    if (limitMayCountElements(S))
      Excuse({Reason::UnrelatedInputs, "the guard may count elements, and not threads", E.Loc});
    if (M.Why == Cause::Tail && !isSizedFor(F, S, A, E, R, Axis)) {
      Term Size = F.Bound.dimension(R, Axis).Size;
      Excuse(F.Roles.doubtAboutHidden(Size));
      bool IsFirst = !M.Excuse;
      Excuse(F.Roles.doubtAbout(Size));
      Excuse(unrelated(E.Loc));
      M.IsOnlyUnsized = IsFirst;
    }
  }
  if (M.Why == Cause::None)
    return;
  Excuse(Asked.Weakness);
  if (Axis > 0 && S.Grid[Axis] == 1)
    Excuse(F.axes().asksIfFlat(Axis));
  if (isFixedByMode(F, Axis, E.Limit))
    Excuse(unrelated(E.Loc));
  bool LacksBlock = M.Why == Cause::Tail && R == Register::BlockIdx && !M.ByElement;
  if (const Guard *Unknown = LacksBlock
                                 ? knownGuards(A, on(R, Axis), DataGuards::IgnoreOwnItem).Unknown
                                 : Guards.Unknown)
    Excuse(doubtOf(Unknown->Condition, "a guard", Unknown->Loc));

  Answer Continued = isContinued(F, S, M);
  if (Continued == Answer::Found)
    M.Why = Cause::None;
  else if (Continued == Answer::GaveUp || isRepeatedInFull(F, S, M) || startsFurtherIn(M))
    Excuse({Reason::SharedWork, "another launch may do the rest", F.Bound.L.Site});
}

/// Whether \p Blocks is computed in `float` from a size that is too large for one to hold.
static bool losesDigits(Term Blocks, Valuation &Values) {
  static constexpr Integer Exact = 1 << 24;
  return anyNode(Blocks, [&](Term T) {
    return isConvertedInteger(T) && T->Type.Bits == 32 && Values.range(T->lhs()).Low > Exact;
  });
}

Miss MissFinder::at(const Sample &S) {
  F.Tried.enter(S);
  Miss M;
  // A count such as `size - 1` is not in the billions when the size is zero.
  if (!E.Limit->uses(OnVarying) && Values.underflows(E.Limit))
    return M;
  Answer Found = findMiss(S, M);
  GaveUp |= Found == Answer::GaveUp;
  // Rounding loses a few of millions of items. It is a limit of size, and no fault of the formula.
  if (Found == Answer::Found &&
      !(M.Admitted - M.Missed <= M.Admitted >> 22 && losesDigits(F.Bound.Grid[Axis], Values)))
    explain(S, M);
  return M;
}

} // namespace dimcheck
