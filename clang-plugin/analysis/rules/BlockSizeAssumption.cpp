// A kernel that works only for some blocks, and a launch that can give it another.

#include "analysis/facts/IndexForm.h"
#include "analysis/facts/SharedSlots.h"
#include "analysis/facts/Sizing.h"
#include "analysis/rules/Rules.h"
#include "analysis/search/Boundaries.h"
#include <set>

namespace dimcheck {

namespace {

/// Tries one block against each thing that kernels assume of theirs.
class BlockTrial {
public:
  BlockTrial(Facts &F, const Sample &S) : F(F), S(S) {}
  Evidence<BlockFinding> run();

private:
  using Assumed = BlockFinding::Kind;

  bool broken(Assumed What, Location Loc, const Buffer *Target = nullptr, Integer Value = 0);
  void suspect(llvm::StringRef Text, Location Loc);
  Term threadIdx(unsigned Axis) const { return F.Terms.special(Register::ThreadIdx, Axis); }
  void inFirstBlock(Box &Space) const;
  void inFirstThread(Box &Space) const;
  std::optional<Integer> highestOffset(const BoundAccess &A, llvm::SmallVector<Term, 8> Guards,
                                       Threads::Adjustment Among) const;
  Answer findWriter(const BoundAccess &Load, Integer Offset, const Dim3 &Block) const;
  bool needsMoreThreads(const BoundAccess &Load, Integer Offset);
  bool isCombined(const BoundAccess &Load, Integer Lane) const;

  bool failsAssertion();
  bool misfitsPrimitive(const Collective &C);
  bool readsAbsentLane(const Collective &C);
  bool stridesForOtherBlock(const BoundAccess &A);
  bool addsTwiceForWarp(const BoundAccess &Atomic);
  bool losesOddSlot(const BoundAccess &Load);
  bool sharesRank(const BoundAccess &Store);
  bool readsUnwrittenSlot(const BoundAccess &Load);
  bool writesUnreadSlot(const BoundAccess &Store);

  Facts &F;
  const Sample &S;
  Evidence<BlockFinding> Result;
  std::set<std::pair<const Buffer *, Integer>> Written;
};

} // namespace

bool BlockTrial::broken(Assumed What, Location Loc, const Buffer *Target, Integer Value) {
  BlockFinding &Found = Result.Found.emplace();
  Found.What = What;
  Found.Loc = Loc;
  Found.Target = Target;
  Found.Value = Value;
  return true;
}

/// The block does not fit, but no harm was shown.
void BlockTrial::suspect(llvm::StringRef Text, Location Loc) {
  Result.doubt({Reason::DependsOnData, Text.str(), Loc});
}

void BlockTrial::inFirstBlock(Box &Space) const {
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
    Space.pin(F.Terms.special(Register::BlockIdx, Axis), 0);
}

void BlockTrial::inFirstThread(Box &Space) const {
  inFirstBlock(Space);
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
    Space.pin(threadIdx(Axis), 0);
}

bool BlockTrial::failsAssertion() {
  return llvm::any_of(F.Bound.Kernel.Assertions, [&](const Guard &Asserted) {
    Term T = F.Bound.bind(Asserted.Condition);
    return T->uses(on(Register::BlockDim)) && !T->reaches(~on(Register::BlockDim)) &&
           F.Values.fails(T) && broken(Assumed::Asserted, Asserted.Loc);
  });
}

bool BlockTrial::misfitsPrimitive(const Collective &C) {
  if (C.How != Collective::Kind::Primitive || !C.Block[0] || C.Block == S.Block)
    return false;
  KnownGuards Guards = knownGuards(C, OnShape, DataGuards::Ignore);
  bool IsSmaller = S.Block[0] < C.Block[0] && S.Block[0] == volume(S.Block);
  // A reduction that is told how many values count needs only that many threads.
  if (IsSmaller && C.Mask)
    Guards.Modelled.push_back(F.Terms.binary(Op::Less, F.Terms.constant(S.Block[0]), C.Mask));
  // Guards may keep the extra threads of a larger block away.
  Answer Called = F.Search.find(S, C, Guards.Modelled, [&](Box &Space) {
    for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
      if (S.Block[Axis] > C.Block[Axis] && volume(S.Block) > volume(C.Block))
        return Space.set(threadIdx(Axis), C.Block[Axis], S.Block[Axis] - 1);
  });
  if (Called == Answer::None)
    return false;
  if (Called == Answer::GaveUp || Guards.Unknown) {
    suspect("a primitive for another block may be called", C.Loc);
    return false;
  }
  broken(Assumed::Primitive, C.Loc);
  Result.Found->Name = C.Name;
  Result.Found->Expected = C.Block;
  return true;
}

/// A shuffle in which a thread of a partial warp takes in a lane that the block lacks.
bool BlockTrial::readsAbsentLane(const Collective &C) {
  Integer Lanes = volume(S.Block) % WarpSize;
  if (Lanes == 0 || C.How != Collective::Kind::Shuffle || !C.Mask || !C.SourceLane || !C.Result)
    return false;
  TermPool &Terms = F.Terms;
  Term Rank = Terms.constant(0);
  for (unsigned Axis = NumAxes; Axis-- > 0;)
    Rank = Terms.wide(Op::Add, Terms.wide(Op::Mul, Rank, Terms.constant(S.Block[Axis])),
                      threadIdx(Axis));
  Term Lane = Terms.wide(Op::Sub, Rank, Terms.constant(volume(S.Block) - Lanes));
  KnownGuards Guards = guardsInBlock(C);
  Guards.Modelled.append({Terms.binary(Op::LessEqual, Terms.constant(0), Lane),
                          Terms.binary(Op::LessEqual, Terms.constant(Lanes), C.SourceLane),
                          Terms.binary(Op::Less, C.SourceLane, Terms.constant(WarpSize))});
  // In a step of a tree, only what the lower half of each group takes in goes further.
  if (C.Name.contains("_down"))
    Guards.Modelled.push_back(Terms.binary(
        Op::Equal, Terms.wide(Op::BitAnd, Lane, Terms.wide(Op::Sub, C.SourceLane, Lane)),
        Terms.constant(0)));
  Answer Read =
      C.SourceLane->uses(OnOpaque) ? Answer::GaveUp : F.Search.find(S, C, Guards.Modelled);
  if (Read == Answer::None)
    return false;
  if (Read == Answer::Found && !Guards.Unknown && F.Values.range(C.Mask).is(UnsignedType.max()) &&
      !mayDiscard(F, C))
    return broken(Assumed::WholeWarps, C.Loc, nullptr, F.Values.range(C.SourceLane).Low);
  suspect("a shuffle may read a lane that the block lacks", C.Loc);
  return false;
}

/// The bytes from one slot of \p Load to the next that \p Rank counts. Zero if that is not
/// constant.
static Integer slotBytes(const BoundAccess &Load, Term Rank) {
  IndexForm Offset(Load.Offset);
  for (const Digit &D : IndexForm(Rank).Digits)
    if (const Polynomial *Stride = Offset.strideOf(D.Leaf); Stride && D.Stride.constantValue() == 1)
      return Stride->constantValue().value_or(0);
  return Load.Bytes;
}

/// The guard `t < half` under which \p Load reads `slot[t + half]`. Null if it is no such step.
static const Guard *treeStepOf(const BoundAccess &Load, TermPool &Terms) {
  const Guard *Step = llvm::find_if(Load.Guards, [&](const Guard &G) {
    Term T = G.Condition;
    if (T->Kind != Op::Less || T->uses(OnOpaque) || !T->lhs()->uses(on(Register::ThreadIdx)) ||
        T->rhs()->uses(OnThread))
      return false;
    Polynomial Beyond =
        Polynomial::of(Load.Offset) - Polynomial::of(Terms.wide(Op::Add, T->lhs(), T->rhs())) *
                                          Polynomial::constant(slotBytes(Load, T->lhs()));
    if (T->rhs()->uses(OnCounter))
      return Beyond.partOn(OnCounter | (T->lhs()->Direct & OnThread)).products().empty();
    return Beyond.products().empty();
  });
  return Step == Load.Guards.end() ? nullptr : Step;
}

/// A halving loop leaves a slot behind when it halves an odd number, unless other code reads that.
bool BlockTrial::losesOddSlot(const BoundAccess &Load) {
  const Guard *Step = Load.Loops.empty() ? nullptr : treeStepOf(Load, F.Terms);
  if (!Step || !Step->Condition->rhs()->uses(OnCounter))
    return false;
  const Loop &Around = Load.Loops.back();
  Term Half = Step->Condition->rhs();
  KnownGuards Guards = guardsInBlock(Load);
  // False if the first thread does not come to that round.
  auto Enter = [&](Integer Round) {
    return F.Search.find(S, Load, Guards.Modelled, [&](Box &Space) {
      inFirstThread(Space);
      Space.pin(Around.Counter, Round);
    }) == Answer::Found;
  };
  for (Integer Round = 0; Enter(Round); ++Round) {
    Integer Before = F.Values.value(Half).value_or(0);
    Integer After = Enter(Round + 1) ? F.Values.value(Half).value_or(0) : 0;
    if (After <= 0 || After != Before / 2 || Before > volume(S.Block))
      return false;
    if (Before % 2 == 0)
      continue;
    Integer Lost =
        F.Values.range(Load.Offset).Low + After * slotBytes(Load, Step->Condition->lhs());
    Answer Rescued = findToucher(
        F, S, {Load.Target, Lost},
        [&](const BoundAccess &A) {
          // The loop's own steps read the slot only while they still add to it.
          bool IsStep = llvm::any_of(
              A.Guards, [&](const Guard &G) { return G.Condition == Step->Condition; });
          return A.How != Access::Kind::Store && mayPrecede(Load, A) &&
                 (!IsStep || A.Guards.size() > Load.Guards.size());
        },
        [&](Box &Space) {
          inFirstBlock(Space);
          Space.set(Around.Counter, Round + 1, Round + 2);
        });
    // A count that comes from the data alone is the caller's promise.
    if (Rescued == Answer::None && !Guards.Unknown &&
        isSubset(directInputsOf(Half), inputsOf(F.Bound.Block.sizes())))
      return broken(Assumed::PowerOfTwo, Step->Loc, Load.Target, Lost / Load.elementBytes());
    if (Rescued != Answer::Found)
      suspect("a halving loop may leave a slot behind", Step->Loc);
  }
  return false;
}

/// Whether \p Value depends on \p Registers. What a loop adds up only names the buffers it read.
static bool variesWith(const Facts &F, Term Value, Dependencies Registers) {
  if (Value->reaches(Registers) || !Value->reaches(OnUnknown))
    return Value->reaches(Registers);
  TermSet Loaded = leavesOf(Value, OnData);
  return llvm::any_of(F.Bound.Accesses, [&](const BoundAccess &A) {
    return A.How == Access::Kind::Load && !A.Loops.empty() && A.Offset->uses(Registers) &&
           llvm::any_of(Loaded, [&](Term Leaf) { return Leaf->Name == A.Target->Name; });
  });
}

/// Rows of a block that store values of their own to slots which only threadIdx.x chooses.
bool BlockTrial::sharesRank(const BoundAccess &Store) {
  for (unsigned Axis = 1; Axis < NumAxes; ++Axis) {
    Dependencies Row = on(Register::ThreadIdx, Axis);
    if (S.Block[Axis] == 1 || !Store.Stored || !variesWith(F, Store.Stored, Row) ||
        !Store.Offset->uses(on(Register::ThreadIdx, 0)) || llvm::any_of(Store.terms(), [&](Term T) {
          return T->reaches(Row) && !T->uses(on(Register::BlockIdx));
        }))
      continue;
    KnownGuards Guards = guardsInBlock(Store);
    Answer Stores = F.Search.findAt(S, Store, Guards.Modelled, threadIdx(Axis), 1);
    if (Stores == Answer::Found && !Guards.Unknown)
      return broken(Assumed::OneRow, Store.Loc, Store.Target, Axis);
    if (Stores != Answer::None)
      suspect("rows of the block may store to one slot", Store.Loc);
  }
  return false;
}

/// A loop that deals elements out to a constant count of threads, `for (k = threadIdx.x; k < n;
/// k += Threads)`, and adds them to a total.
bool BlockTrial::stridesForOtherBlock(const BoundAccess &A) {
  for (const Extent &E : A.Extents) {
    const Loop *Around = A.loopEndedBy(E);
    if (!Around || E.Coordinate->uses(on(Register::BlockIdx) | OnShape))
      continue;
    IndexForm Form(E.Coordinate);
    const Polynomial *Unit = Form.strideOf(threadIdx(0));
    const Polynomial *Step = Form.strideOf(Around->Counter);
    Integer Threads = Step ? Step->constantValue().value_or(0) : 0;
    if (!Form.isLinear() || Form.Digits.size() != 2 || !Unit || Unit->constantValue() != 1 ||
        Threads < WarpSize || Threads % WarpSize != 0 || Threads == S.Block[0] ||
        directLeavesOf(A.Offset, OnCounter).size() != 1 ||
        llvm::count_if(
            A.Guards, [](const Guard &G) { return G.Condition->reaches(OnVarying); }) != 1)
      continue;
    // Other accesses may take the elements between.
    auto IsOther = [&](const BoundAccess &B) {
      return B.Target == A.Target && B.How == A.How && B.Offset != A.Offset;
    };
    // Taking an element twice does harm only if something is added up.
    bool Adds = llvm::any_of(F.Bound.Accesses,
                             [](const BoundAccess &B) { return B.How == Access::Kind::Atomic; }) ||
                !F.Bound.Collectives.empty();
    bool Stages = llvm::any_of(F.Bound.Accesses, [&](const BoundAccess &B) {
      return B.How == Access::Kind::Store && B.hasExtent(E.Coordinate);
    });
    bool Matters = F.Values.range(E.Limit).Low > std::min(Threads, S.Block[0]);
    if (!Matters || llvm::any_of(F.Bound.Accesses, IsOther))
      continue;
    if (Threads > S.Block[0] || (Adds && A.How != Access::Kind::Store && !Stages))
      return broken(Assumed::Stride, E.Loc, nullptr, Threads);
    suspect("a loop advances by fewer threads than the block has", E.Loc);
  }
  return false;
}

/// Shuffles combine a whole warp, and threadIdx.x picks a lane in each of its rows to add that.
bool BlockTrial::addsTwiceForWarp(const BoundAccess &Atomic) {
  Dependencies Row = on(Register::ThreadIdx, 1);
  if (S.Block[0] >= WarpSize || S.Block[1] == 1 || Atomic.How != Access::Kind::Atomic ||
      !Atomic.Stored || !Atomic.Stored->reaches(OnExchange) ||
      llvm::any_of(Atomic.terms(), [&](Term T) { return T->reaches(Row); }))
    return false;
  KnownGuards Guards = guardsInBlock(Atomic);
  auto First = [&](Box &Space) { inFirstThread(Space); };
  if (Guards.Unknown || F.Search.find(S, Atomic, Guards.Modelled, First) != Answer::Found)
    return false;
  return llvm::any_of(F.Bound.Collectives, [&](const Collective &C) {
    if (!C.SourceLane || C.Order > Atomic.Order || !C.Name.contains("_xor"))
      return false;
    KnownGuards Crosses = guardsInBlock(C);
    Crosses.Modelled.push_back(
        F.Terms.binary(Op::LessEqual, F.Terms.constant(S.Block[0]), C.SourceLane));
    return !Crosses.Unknown && F.Search.find(S, C, Crosses.Modelled, First) == Answer::Found &&
           broken(Assumed::RowsOfWarps, Atomic.Loc);
  });
}

/// Leaves the valuation at a thread that touches it. Empty if none is known to pass \p Guards.
std::optional<Integer> BlockTrial::highestOffset(const BoundAccess &A,
                                                 llvm::SmallVector<Term, 8> Guards,
                                                 Threads::Adjustment Among) const {
  Guards.push_back(F.Terms.binary(Op::LessEqual, F.Search.probe(0), A.Offset));
  auto Reaches = [&](Integer Offset) {
    F.Search.probe(Offset);
    return F.Search.find(S, A, Guards, Among) == Answer::Found;
  };
  F.Search.of(S, A, Guards, Among).apply(F.Values);
  Integer Top = std::min(F.Values.range(A.Offset).High, F.Values.range(A.Capacity).Low - 1);
  if (Reaches(Top))
    return Top;
  if (!Reaches(0))
    return std::nullopt;
  Integer Last = lastThat(F.Values.range(A.Offset).Low, Top, Reaches);
  return Reaches(Last) ? std::optional(Last) : std::nullopt;
}

/// A thread of \p Block that might write what \p Load reads at \p Offset, whatever the sizes.
Answer BlockTrial::findWriter(const BoundAccess &Load, Integer Offset, const Dim3 &Block) const {
  Sample Other = S;
  Other.Block = Block;
  bool Guarded = false;
  Answer Writes = findToucher(
      F, Other, {Load.Target, Offset},
      [&](const BoundAccess &A) {
        if (A.How == Access::Kind::Load || !mayPrecede(A, Load))
          return false;
        if (A.Target != Load.Target || Guarded)
          return true;
        BoundAccess Unbounded = A;
        llvm::erase_if(Unbounded.Guards, [&](const Guard &G) {
          return G.Condition->uses(on(Register::BlockIdx)) && !G.Condition->uses(OnCounter);
        });
        Guarded = Unbounded.Guards.size() < A.Guards.size() &&
                  F.Search.touches(Other, Unbounded, Offset) == Answer::Found;
        return true;
      },
      [&](Box &Space) { inFirstBlock(Space); });
  return Guarded ? Answer::Found : Writes;
}

bool BlockTrial::needsMoreThreads(const BoundAccess &Load, Integer Offset) {
  if (Written.count({Load.Target, Offset}) || findWriter(Load, Offset, S.Block) != Answer::None) {
    Written.insert({Load.Target, Offset});
    return false;
  }
  Dim3 Larger = S.Block;
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
    if (F.Bound.Kernel.Reads & on(Register::ThreadIdx, Axis))
      Larger[Axis] = MaxThreads;
  return findWriter(Load, Offset, Larger) == Answer::Found;
}

/// Whether shuffles bring what \p Lane of the first warp has from \p Load to the first thread.
bool BlockTrial::isCombined(const BoundAccess &Load, Integer Lane) const {
  return llvm::any_of(F.Bound.Collectives, [&](const Collective &C) {
    if (!feeds(F, Load, C) || Lane >= WarpSize ||
        (!C.Name.contains("_down") && !C.Name.contains("_xor")))
      return false;
    KnownGuards Guards = guardsInBlock(C);
    Guards.Modelled.push_back(F.Terms.binary(Op::Less, F.Terms.constant(Lane / 2), C.SourceLane));
    return !Guards.Unknown && F.Search.find(S, C, Guards.Modelled, [&](Box &Space) {
      inFirstThread(Space);
    }) == Answer::Found;
  });
}

/// Whether a size that the block does not follow says how far \p A goes. The caller answers for it.
static bool isPromised(const Facts &F, const BoundAccess &A) {
  TermSet Varying = directLeavesOf(A.Offset, OnVarying);
  return llvm::any_of(A.terms(), [&](Term T) {
    return (T == A.Offset || intersect(directLeavesOf(T, OnVarying), Varying)) &&
           !T->uses(on(Register::BlockIdx)) &&
           !isSubset(directInputsOf(T), inputsOf(F.Bound.Block.sizes()));
  });
}

/// A slot that is read, and that only a larger block would write.
bool BlockTrial::readsUnwrittenSlot(const BoundAccess &Load) {
  KnownGuards Guards = guardsInBlock(Load);
  auto Block = [&](Box &Space) { inFirstBlock(Space); };
  std::optional<Integer> Last = highestOffset(Load, Guards.Modelled, Block);
  if (!Last || !needsMoreThreads(Load, *Last))
    return false;
  auto Report = [&](Integer Offset, Threads::Adjustment Among) {
    return F.Search.touches(S, Load, Offset, Among) == Answer::Found && !mayDiscard(F, Load) &&
           broken(Assumed::MoreThreads, Load.Loc, Load.Target, Offset / Load.elementBytes());
  };
  if (!Guards.Unknown && !isPromised(F, Load)) {
    // A thread may read in step with others and to no effect, but not the first, nor one that a
    // step of a tree picks out.
    bool IsPicked =
        treeStepOf(Load, F.Terms) || llvm::any_of(Guards.Modelled, [&](Term T) {
          return T->uses(on(Register::ThreadIdx)) && T->uses(OnCounter) &&
                 !T->uses(on(Register::BlockIdx)) && Load.Offset->uses(OnCounter) &&
                 llvm::none_of(Load.Loops, [&](const Loop &Around) {
                   return anyNode(Around.Condition, [&](Term Part) { return Part == T; });
                 });
        });
    if (IsPicked && Report(*Last, Block))
      return true;
    auto First = [&](Box &Space) { inFirstThread(Space); };
    std::optional<Integer> Own = highestOffset(Load, Guards.Modelled, First);
    if (Own && needsMoreThreads(Load, *Own) && Report(*Own, First))
      return true;
    if (Own && !Load.Offset->uses(OnCounter)) {
      Integer Lane = 1 + lastThat(0, (*Last - *Own) / Load.Bytes, [&](Integer Step) {
                       return !needsMoreThreads(Load, *Own + Step * Load.Bytes);
                     });
      if (isCombined(Load, Lane) && Report(*Own + Lane * Load.Bytes, [&](Box &Space) {
            inFirstThread(Space);
            Space.pin(threadIdx(0), Lane);
          }))
        return true;
    }
  }
  suspect("a slot is read that only a larger block would write", Load.Loc);
  return false;
}

/// The block's last threads store their part of the work, and nothing reads it.
bool BlockTrial::writesUnreadSlot(const BoundAccess &Store) {
  if (!Store.Stored || !Store.Stored->reaches(on(Register::ThreadIdx) | OnOpaque) ||
      !Store.Offset->uses(on(Register::ThreadIdx)) || Store.Offset->uses(OnCounter))
    return false;
  KnownGuards Guards = guardsInBlock(Store);
  auto Block = [&](Box &Space) { inFirstBlock(Space); };
  std::optional<Integer> Last = highestOffset(Store, Guards.Modelled, Block);
  bool Sized = false;
  auto IsRead = [&](Integer Offset) {
    auto Follows = [&](const BoundAccess &A) {
      if (A.How == Access::Kind::Store || !mayPrecede(Store, A))
        return false;
      Sized |= isPromised(F, A);
      return true;
    };
    return findToucher(F, S, {Store.Target, Offset}, Follows, Block) != Answer::None;
  };
  if (!Last || IsRead(*Last) || F.Search.find(S, Store, Guards.Modelled, Block) != Answer::Found)
    return false;
  Integer First = F.Values.range(Store.Offset).Low;
  if (!IsRead(First))
    return false;
  Integer Lost =
      First + Store.Bytes * (1 + lastThat(0, (*Last - First) / Store.Bytes, [&](Integer Step) {
                               return IsRead(First + Step * Store.Bytes);
                             }));
  if (F.Search.touches(S, Store, Lost, Block) != Answer::Found)
    return false;
  // A tile may have a margin that nothing needs, but no whole warps, and a tree has none.
  Dim3 Index = F.Search.current().ThreadIdx;
  bool InTree = llvm::any_of(F.Bound.Accesses, [&](const BoundAccess &A) {
    return A.Target == Store.Target && A.How == Access::Kind::Load && treeStepOf(A, F.Terms);
  });
  if (!InTree && ((Index[2] * S.Block[1] + Index[1]) * S.Block[0] + Index[0]) % WarpSize != 0)
    return false;
  if (!Guards.Unknown && !Sized)
    return broken(Assumed::FewerThreads, Store.Loc, Store.Target, Lost / Store.elementBytes());
  suspect("what the last threads store may never be read", Store.Loc);
  return false;
}

Evidence<BlockFinding> BlockTrial::run() {
  auto AnyAccess = [&](Access::Kind How, bool (BlockTrial::*Breaks)(const BoundAccess &)) {
    return llvm::any_of(F.Bound.Accesses, [&](const BoundAccess &A) {
      return !A.isGlobal() && A.How == How && A.isLocated() && A.Capacity &&
             !A.Target->Name.empty() && !F.Values.isSpent() && (this->*Breaks)(A);
    });
  };
  bool Broken =
      failsAssertion() ||
      llvm::any_of(F.Bound.Collectives, [&](const Collective &C) { return misfitsPrimitive(C); }) ||
      llvm::any_of(
          F.Bound.Accesses,
          [&](const BoundAccess &A) { return stridesForOtherBlock(A) || addsTwiceForWarp(A); }) ||
      AnyAccess(Access::Kind::Load, &BlockTrial::losesOddSlot) ||
      llvm::any_of(F.Bound.Collectives, [&](const Collective &C) { return readsAbsentLane(C); }) ||
      AnyAccess(Access::Kind::Store, &BlockTrial::sharesRank) ||
      AnyAccess(Access::Kind::Load, &BlockTrial::readsUnwrittenSlot) ||
      AnyAccess(Access::Kind::Store, &BlockTrial::writesUnreadSlot);
  if (!Broken && F.Values.isSpent())
    Result.doubt(outOfSteps(F.Bound.L.Site));
  return Result;
}

/// Whether the program answers for the block. It does if it chose it, and if it makes it of a size
/// of the data: one that it bounds, or that counts blocks too.
static bool answersForBlock(const Facts &F) {
  TermSet OfGrid = inputsOf(F.Bound.Grid.sizes());
  OfGrid.remove_if([&](Term Input) {
    return llvm::any_of(F.Bound.Grid.Axes, [&](const Dimension &D) {
      return anyNode(
          D.Size, [&](Term T) { return T->Kind == Op::Div && inputsOf(T->rhs()).contains(Input); });
    });
  });
  return isBlockOfProgram(F) ||
         llvm::all_of(F.Roles.active(F.Bound.Block.sizes()), [&](Term Input) {
           return !Input->isSize() ||
                  (!F.Roles.isHeld(Input) && (F.Roles.isCapped(Input) || OfGrid.contains(Input)));
         });
}

Outcome judgeBlockSizeAssumption(Facts &F) {
  const BoundLaunch &Bound = F.Bound;
  if (Bound.Collectives.empty() && Bound.Kernel.Assertions.empty() &&
      llvm::all_of(Bound.Accesses,
                   [](const BoundAccess &A) { return A.isGlobal() && A.Loops.empty(); }))
    return Outcome::undecided(Bound.Kernel.HiddenReads);
  Outcome Result = Outcome::clean(Basis::Sampled);
  Result.doubt(F.Roles.doubtAboutHidden(Bound.Block.sizes()));
  llvm::SmallVector<Dim3> Seen;
  bool IsFixed = inputsOf(Bound.Block.sizes()).empty();
  for (const Sample &S : IsFixed ? F.Tried.usual() : F.Tried.all()) {
    if (!S.runs() || S.Huge || llvm::is_contained(Seen, S.Block))
      continue;
    F.Tried.enter(S);
    if (!answersForBlock(F)) {
      Result.doubt({Reason::UnseenCaller, "a caller chooses the block", Bound.L.Site});
      continue;
    }
    Seen.push_back(S.Block);
    Evidence<BlockFinding> Trial = BlockTrial(F, S).run();
    if (Doubt Why = Trial.Found ? F.Roles.doubtAbout(Bound.Block.sizes()) : Trial.Why) {
      Result.doubt(Why);
    } else if (Trial.Found) {
      Trial.Found->At = F.Tried.witness(S);
      return Outcome::finding(*Trial.Found);
    }
  }
  if (Seen.empty())
    Result.doubt({Reason::NotReached, "no size was found at which the launch works", Bound.L.Site});
  Result.doubt(Bound.Kernel.HiddenReads);
  return Result;
}

} // namespace dimcheck
