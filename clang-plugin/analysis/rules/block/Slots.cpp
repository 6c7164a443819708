// What a kernel assumes of the threads that write and read its shared memory.

#include "analysis/facts/IndexForm.h"
#include "analysis/rules/block/BlockTrial.h"
#include "analysis/search/Boundaries.h"

namespace dimcheck {

/// The bytes from one slot of \p Load to the next that \p Rank counts. Zero if that is not
/// constant.
static Integer slotBytes(const BoundAccess &Load, Term Rank) {
  IndexForm Offset(Load.Offset);
  for (const Digit &D : IndexForm(Rank).Digits)
    if (const Polynomial *Stride = Offset.strideOf(D.Leaf); Stride && D.Stride.constantValue() == 1)
      return Stride->constantValue().value_or(0);
  return Load.Bytes;
}

/// Whether \p T is `t < count`, for a count that all threads share.
static bool countsThreads(Term T) {
  return T->Kind == Op::Less && !T->uses(OnOpaque) && T->lhs()->uses(on(Register::ThreadIdx)) &&
         !T->rhs()->uses(OnThread);
}

/// The guard `t < half` under which \p Load reads `slot[t + half]`. Null if it is no such step.
static const Guard *treeStepOf(const BoundAccess &Load, TermPool &Terms) {
  const Guard *Step = llvm::find_if(Load.Guards, [&](const Guard &G) {
    Term T = G.Condition;
    if (!countsThreads(T))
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
  if (Load.Loops.empty())
    return false;
  const Guard *Plain = treeStepOf(Load, F.Terms);
  // A scan's tree spreads its slots out as it goes, and which of them it needs is not followed.
  const Guard *Step = Plain ? Plain : llvm::find_if(Load.Guards, [&](const Guard &G) {
    return countsThreads(G.Condition) && !G.Condition->lhs()->uses(OnCounter) &&
           Load.Offset->uses(OnCounter);
  });
  if (Step == Load.Guards.end() || !Step->Condition->rhs()->uses(OnCounter))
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
    if (!Plain) {
      suspect("a halving loop may leave a slot behind", Step->Loc);
      return false;
    }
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
    // Code beside the step may take the slot in the very round that fills it.
    if (Rescued == Answer::None)
      Rescued = findToucher(
          F, S, {Load.Target, Lost},
          [&](const BoundAccess &A) {
            return A.How != Access::Kind::Store && A.Order > Load.Order &&
                   llvm::none_of(A.Guards,
                                 [&](const Guard &G) { return G.Condition == Step->Condition; });
          },
          [&](Box &Space) {
            inFirstBlock(Space);
            Space.pin(Around.Counter, Round);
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
        !Store.Offset->uses(on(Register::ThreadIdx, 0)) || Store.Offset->reaches(Row) ||
        llvm::any_of(Store.terms(),
                     [&](Term T) { return T->reaches(Row) && !T->uses(on(Register::BlockIdx)); }))
      continue;
    KnownGuards Guards = guardsInBlock(Store);
    Answer Stores = F.Search.findAt(S, Store, Guards.Modelled, threadIdx(Axis), 1);
    F.Values.set(threadIdx(Axis), 0);
    if (Stores == Answer::Found && !Guards.Unknown &&
        llvm::all_of(Guards.Modelled, [&](Term T) { return F.Values.holds(T); }))
      return broken(Assumed::OneRow, Store.Loc, Store.Target, Axis);
    if (Stores != Answer::None)
      suspect("rows of the block may store to one slot", Store.Loc);
  }
  return false;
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

/// Whether \p A would touch the byte at \p Offset if only the data did not end within the block.
static bool touchesInFullBlock(const Facts &F, const Sample &S, const BoundAccess &A,
                               Integer Offset) {
  BoundAccess Unbounded = A;
  llvm::erase_if(Unbounded.Guards, [&](const Guard &G) {
    return !A.endsLoop(G.Condition) &&
           (G.Condition->uses(on(Register::BlockIdx)) ||
            !isSubset(directInputsOf(G.Condition), inputsOf(F.Bound.Block.sizes())));
  });
  return Unbounded.Guards.size() < A.Guards.size() &&
         F.Search.touches(S, Unbounded, Offset) == Answer::Found;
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
        Guarded = Guarded || (A.Target == Load.Target && touchesInFullBlock(F, Other, A, Offset));
        return true;
      },
      [&](Box &Space) { inFirstBlock(Space); });
  return Guarded ? Answer::Found : Writes;
}

Dim3 BlockTrial::largerBlock() const {
  Dim3 Larger = S.Block;
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
    if (F.Bound.Kernel.Reads & on(Register::ThreadIdx, Axis))
      Larger[Axis] = MaxThreads;
  return Larger;
}

bool BlockTrial::needsMoreThreads(const BoundAccess &Load, Integer Offset) {
  if (Written.count({Load.Target, Offset}) || findWriter(Load, Offset, S.Block) != Answer::None) {
    Written.insert({Load.Target, Offset});
    return false;
  }
  return findWriter(Load, Offset, largerBlock()) == Answer::Found;
}

/// Whether shuffles bring what \p Lane of the first warp has from \p Load to the first thread.
bool BlockTrial::isCombined(const BoundAccess &Load, Integer Lane) const {
  return llvm::any_of(F.Bound.Collectives, [&](const Collective &C) {
    if (!feeds(F, Load, C) || Lane >= WarpSize || C.Name.ends_with("shfl") ||
        C.Name.ends_with("shfl_sync"))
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

/// Whether each round of a loop picks the threads that make \p A, other than by the loop's own
/// test.
static bool isThinned(const BoundAccess &A) {
  return llvm::any_of(A.Guards, [&](const Guard &G) {
    Term T = G.Condition;
    return T->uses(on(Register::ThreadIdx)) && T->uses(OnCounter) &&
           !T->uses(on(Register::BlockIdx) | OnOpaque) && !A.endsLoop(T);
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
    bool IsPicked = treeStepOf(Load, F.Terms) || (Load.Offset->uses(OnCounter) && isThinned(Load));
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

/// A table that data indexes, of which each thread fills one entry. An array may be longer than the
/// data needs, but one that has just an entry for each value that the index can take is not.
bool BlockTrial::usesUnfilledTable(const BoundAccess &Use) {
  if (Use.Target->Where != Buffer::Space::Shared || !Use.Capacity || !Use.Offset->uses(OnData) ||
      Use.Offset->uses(OnThread | OnCounter) ||
      (Use.How != Access::Kind::Load && Use.How != Access::Kind::Atomic) || F.Values.isSpent())
    return false;
  F.Tried.enter(S);
  Integer Last = F.Values.value(Use.Capacity).value_or(0) - Use.Bytes;
  TermSet Data = directLeavesOf(Use.Offset, OnOpaque);
  if (F.Values.range(Use.Offset).High != Last || llvm::any_of(Use.Guards, [&](const Guard &G) {
        return intersect(directLeavesOf(G.Condition, OnOpaque), Data);
      }))
    return false;
  auto FillsLast = [&](const Dim3 &Block) {
    Sample Other = S;
    Other.Block = Block;
    return findToucher(
        F, Other, {Use.Target, Last},
        [&](const BoundAccess &A) {
          return A.How != Access::Kind::Load && A.How != Access::Kind::Atomic && mayPrecede(A, Use);
        },
        [&](Box &Space) { inFirstBlock(Space); });
  };
  // Sizes may say how much of it is in use, and a block's own items are as many as its threads.
  auto IsSized = [&](const BoundAccess &A) {
    return A.Target == Use.Target && A.How == Access::Kind::Store &&
           (isPromised(F, A) || (A.Stored && variesWith(F, A.Stored, on(Register::BlockIdx))));
  };
  return FillsLast(S.Block) == Answer::None && FillsLast(largerBlock()) == Answer::Found &&
         llvm::none_of(F.Bound.Accesses, IsSized) &&
         broken(Assumed::MoreThreads, Use.Loc, Use.Target, Last / Use.elementBytes());
}

/// Whether the current thread is of the first warp, and may hand on from a register what it stores.
static bool mayShuffleOn(const Facts &F, const BoundAccess &Store) {
  Dim3 Index = F.Search.current().ThreadIdx;
  return Index[0] < WarpSize && Index[1] == 0 && Index[2] == 0 &&
         llvm::any_of(
             F.Bound.Collectives,
             [&](const Collective &C) {
               return C.How == Collective::Kind::Shuffle && C.Order > Store.Order;
             });
}

/// The block's last threads store their part of the work, and nothing reads it.
bool BlockTrial::writesUnreadSlot(const BoundAccess &Store) {
  if (!Store.Stored || !Store.Stored->reaches(on(Register::ThreadIdx) | OnOpaque) ||
      !Store.Offset->uses(on(Register::ThreadIdx)) || Store.Offset->uses(OnCounter))
    return false;
  KnownGuards Guards = guardsInBlock(Store);
  auto Block = [&](Box &Space) { inFirstBlock(Space); };
  std::optional<Integer> Last = highestOffset(Store, Guards.Modelled, Block);
  // Where a guard, and not the block, ends the stores, another block would change nothing.
  if (Dim3 Top = F.Search.current().ThreadIdx;
      volume(S.Block) == S.Block[0] && Top[0] + WarpSize < S.Block[0])
    return false;
  bool Sized = false;
  auto IsRead = [&](Integer Offset) {
    bool Guarded = false;
    auto Follows = [&](const BoundAccess &A) {
      if (A.How == Access::Kind::Store || !mayPrecede(Store, A))
        return false;
      Sized |= isPromised(F, A);
      Guarded = Guarded || (A.Target == Store.Target && touchesInFullBlock(F, S, A, Offset));
      return true;
    };
    return findToucher(F, S, {Store.Target, Offset}, Follows, Block) != Answer::None || Guarded;
  };
  if (!Last || IsRead(*Last) || F.Search.find(S, Store, Guards.Modelled, Block) != Answer::Found)
    return false;
  Integer First = F.Values.range(Store.Offset).Low;
  // Once all parts have been read, all threads may store again where only the first one's counts.
  auto WasRead = [&](const BoundAccess &Earlier) {
    auto Between = [&](const BoundAccess &A) {
      return A.How == Access::Kind::Load && A.Order > Earlier.Order && A.Order < Store.Order;
    };
    return Earlier.Target == Store.Target && Earlier.How == Access::Kind::Store &&
           Earlier.Offset == Store.Offset && Earlier.Order < Store.Order &&
           Store.Stored->reaches(OnExchange) &&
           findToucher(F, S, {Store.Target, *Last}, Between, Block) != Answer::None;
  };
  if (llvm::any_of(F.Bound.Accesses, WasRead))
    return false;
  // The first thread may keep its own part in a register.
  First += IsRead(First) ? 0 : Store.Bytes;
  if (!IsRead(First))
    return false;
  Integer Lost =
      First + Store.Bytes * (1 + lastThat(0, (*Last - First) / Store.Bytes, [&](Integer Step) {
                               return IsRead(First + Step * Store.Bytes);
                             }));
  // A stencil without diagonals skips the corners of its tile, and reads what lies between them.
  bool IsCorner = Lost < *Last && IsRead(Lost + (*Last - Lost) / Store.Bytes / 2 * Store.Bytes);
  if (F.Search.touches(S, Store, Lost, Block) != Answer::Found)
    return false;
  // A tile may have a margin that nothing needs, but no whole warps, and a tree has none.
  Dim3 Index = F.Search.current().ThreadIdx;
  bool InTree = llvm::any_of(F.Bound.Accesses, [&](const BoundAccess &A) {
    return A.Target == Store.Target && A.How == Access::Kind::Load && treeStepOf(A, F.Terms);
  });
  bool WholeWarps = ((Index[2] * S.Block[1] + Index[1]) * S.Block[0] + Index[0]) % WarpSize == 0 &&
                    (!isNumbering(Store.Offset) || (*Last - Lost) / Store.Bytes + 1 >= WarpSize);
  // Threads that fill a tile in several passes are all needed for the passes before the last.
  auto IsEarlierPass = [&](const BoundAccess &Other) {
    if (Other.Target != Store.Target || Other.How != Access::Kind::Store)
      return false;
    Integer Behind =
        (Polynomial::of(Store.Offset) - Polynomial::of(Other.Offset)).constantValue().value_or(0);
    return Behind == volume(S.Block) * Store.Bytes && IsRead(*Last - Behind);
  };
  if (!InTree && (!WholeWarps || IsCorner || llvm::any_of(F.Bound.Accesses, IsEarlierPass)))
    return false;
  if (!Guards.Unknown && !Sized && !mayShuffleOn(F, Store))
    return broken(Assumed::FewerThreads, Store.Loc, Store.Target, Lost / Store.elementBytes());
  suspect("what the last threads store may never be read", Store.Loc);
  return false;
}

/// A tree that ends with two threads, of which only the first has its slot read.
bool BlockTrial::leavesSecondRoot(const BoundAccess &Store) {
  KnownGuards Guards = guardsInBlock(Store);
  if (Guards.Unknown || !isThinned(Store) || !Store.Stored || !Store.Stored->reaches(OnExchange) ||
      isPromised(F, Store) || directLeavesOf(Store.terms(), OnCounter).size() != 1)
    return false;
  Term Counter = Store.Loops.back().Counter;
  auto Leads = [&](Integer Round) {
    return F.Search.find(S, Store, Guards.Modelled, [&](Box &Space) {
      inFirstThread(Space);
      Space.pin(Counter, Round);
    }) == Answer::Found;
  };
  static constexpr Integer MaxRounds = 11;
  Integer Rounds = 0;
  while (Rounds < MaxRounds && Leads(Rounds))
    ++Rounds;
  if (Rounds < 2 || Rounds == MaxRounds || !Leads(0))
    return false;
  // A tree gathers in one slot from the first round on.
  Integer Root = F.Values.range(Store.Offset).Low;
  if (!Leads(Rounds - 1) || !F.Values.range(Store.Offset).is(Root))
    return false;
  auto AtEnd = [&](Box &Space) {
    inFirstBlock(Space);
    Space.pin(Counter, Rounds - 1);
  };
  std::optional<Integer> Other = highestOffset(Store, Guards.Modelled, AtEnd);
  if (!Other || *Other == Root || mayShuffleOn(F, Store))
    return false;
  auto Follows = [&](const BoundAccess &A) {
    return A.How != Access::Kind::Store && A.Order > Store.Order;
  };
  auto ReaderOf = [&](Integer Offset) {
    return findToucher(F, S, {Store.Target, Offset}, Follows, AtEnd);
  };
  // The root of a row that lies past the data is of no use.
  auto ReadsInFullBlock = [&](const BoundAccess &A) {
    return A.Target == Store.Target && Follows(A) && touchesInFullBlock(F, S, A, *Other);
  };
  return ReaderOf(*Other) == Answer::None && ReaderOf(Root) == Answer::Found &&
         llvm::none_of(F.Bound.Accesses, ReadsInFullBlock) &&
         broken(Assumed::FewerThreads, Store.Loc, Store.Target, *Other / Store.elementBytes());
}

} // namespace dimcheck
