// Two threads of a block, of which one waits at a barrier and the other does not, to their harm.

#include "analysis/facts/SharedSlots.h"
#include "analysis/facts/Sizing.h"
#include "analysis/rules/Rules.h"
#include "analysis/rules/barrier/Shuffles.h"
#include "analysis/search/Boundaries.h"

namespace dimcheck {

namespace {

/// Looks at the threads that one guard keeps from one barrier.
class DivergenceSearch {
public:
  DivergenceSearch(Facts &F, const Collective &Barrier, llvm::ArrayRef<Term> Guards,
                   const Guard &Parting);
  Outcome run();

private:
  using Harm = DivergenceFinding::Harm;

  bool findPair();
  void pinThread(Box &Space, const Thread &To) const;
  Answer happens(const Event &E, const Thread &To, const Loop *Advanced = nullptr) const;
  bool isInLoopOfBarrier(const Event &E) const;
  bool contributes();
  bool goesOn();
  bool readsUnset(const BoundAccess &Store, const Slot &Unset);
  bool leavesUnset(const BoundAccess &Store);
  bool leavesUnwritten(const BoundAccess &Store);
  void suspect(llvm::StringRef Text, Location Loc);

  Facts &F;
  const Collective &Barrier;
  const Guard &Parting;
  llvm::ArrayRef<Term> Guards;
  /// The guards hold for one thread, and Parting fails for the thread at Absent.
  llvm::SmallVector<Term, 8> Conditions;
  std::array<Term, NumAxes> Absent{};

  const Sample *S = nullptr;
  /// The block and the iterations at which findPair() last found the two.
  Box Moment;
  DivergenceFinding Found;
  Outcome Result = Outcome::clean(Basis::Sampled);
};

} // namespace

static Term threadIdx(const Facts &F, unsigned Axis) {
  return F.Terms.special(Register::ThreadIdx, Axis);
}

static bool waits(const Collective &C) { return C.How != Collective::Kind::Shuffle; }

DivergenceSearch::DivergenceSearch(Facts &F, const Collective &Barrier, llvm::ArrayRef<Term> Guards,
                                   const Guard &Parting)
    : F(F), Barrier(Barrier), Parting(Parting), Guards(Guards), Conditions(Guards) {
  Substitution Other;
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
    Other[threadIdx(F, Axis)] = Absent[Axis] = F.Terms.leaf(Op::Counter, UnsignedType, "");
  Conditions.push_back(F.Terms.negation(F.Terms.substitute(Parting.Condition, Other)));
}

/// Harm was neither shown nor ruled out.
void DivergenceSearch::suspect(llvm::StringRef Text, Location Loc) {
  Result.doubt({Reason::Unsupported, ("some threads skip a barrier, and " + Text).str(), Loc});
}

bool DivergenceSearch::findPair() {
  Answer Pair = F.Search.find(*S, Barrier, Conditions, [&](Box &Space) {
    for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
      Space.set(Absent[Axis], 0, S->Block[Axis] - 1);
  });
  if (Pair == Answer::GaveUp)
    Result.doubt(outOfSteps(Barrier.Loc));
  if (Pair != Answer::Found)
    return false;
  Found.Waits = Found.Skips = F.Search.current();
  Moment = {};
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
    Found.Skips.ThreadIdx[Axis] = F.Values.range(Absent[Axis]).Low;
    Moment.pin(F.Terms.special(Register::BlockIdx, Axis), Found.Waits.BlockIdx[Axis]);
  }
  TermSet Counters = directLeavesOf(Conditions, OnCounter);
  for (const Loop &Around : Barrier.Loops)
    Moment.pin(Around.Counter,
               Counters.contains(Around.Counter) ? F.Values.range(Around.Counter).Low : 0);
  return true;
}

void DivergenceSearch::pinThread(Box &Space, const Thread &To) const {
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
    Space.pin(threadIdx(F, Axis), To.ThreadIdx[Axis]);
}

/// Whether \p E certainly happens to \p To at the moment, or in the next iteration of \p Advanced.
Answer DivergenceSearch::happens(const Event &E, const Thread &To, const Loop *Advanced) const {
  KnownGuards Known = guardsInBlock(E);
  Answer Passes = F.Search.find(*S, E, Known.Modelled, [&](Box &Space) {
    Space.pin(Moment);
    pinThread(Space, To);
    for (const Loop *Around = Advanced; Around && Around != Barrier.Loops.end(); ++Around)
      Space.pin(Around->Counter, Around == Advanced ? Space.find(Around->Counter)->Low + 1 : 0);
  });
  return Passes == Answer::Found && Known.Unknown ? Answer::GaveUp : Passes;
}

bool DivergenceSearch::isInLoopOfBarrier(const Event &E) const {
  return !Barrier.Loops.empty() && llvm::any_of(E.Loops, [&](const Loop &Around) {
    return Around.Counter == Barrier.Loops.back().Counter;
  });
}

/// Whether the barrier is a primitive that takes a value from the absent thread.
bool DivergenceSearch::contributes() {
  if (Barrier.How != Collective::Kind::Primitive)
    return false;
  const Dim3 &Index = Found.Skips.ThreadIdx;
  Integer Rank = (Index[2] * S->Block[1] + Index[1]) * S->Block[0] + Index[0];
  // One that is instantiated for part of the block, or told how many values count, needs no others.
  if (Barrier.Block[0] && Rank >= volume(Barrier.Block))
    return false;
  Moment.apply(F.Values);
  if (Range Valid = Barrier.Mask ? F.Values.range(Barrier.Mask) : Range{MaxThreads, MaxThreads};
      Rank >= Valid.Low) {
    if (Rank < Valid.High)
      suspect("it is not known whether their values count", Barrier.Loc);
    return false;
  }
  Found.Why = Harm::Contributes;
  return true;
}

/// Whether the thread that skips the barrier lives on, and uses what barriers are there to order.
bool DivergenceSearch::goesOn() {
  auto Reaches = [&](const Event &E, const Loop *Advanced = nullptr) {
    Answer Does =
        Advanced || E.Order > Barrier.Order ? happens(E, Found.Skips, Advanced) : Answer::None;
    if (Does == Answer::GaveUp)
      suspect("may go on", E.Loc);
    Found.Why = Harm::GoesOn;
    Found.Later = E.Loc;
    return Does == Answer::Found;
  };
  for (const Collective &C : F.Bound.Collectives) {
    // Threads that wait in each branch of a choice still meet.
    if (waits(C) && C.Loc != Barrier.Loc && happens(C, Found.Skips) != Answer::None &&
        happens(C, Found.Waits) == Answer::None) {
      suspect("wait at another", C.Loc);
      return false;
    }
  }
  if (llvm::any_of(F.Bound.Collectives,
                   [&](const Collective &C) { return waits(C) && Reaches(C); }) ||
      llvm::any_of(F.Bound.Accesses,
                   [&](const BoundAccess &A) { return !A.isGlobal() && Reaches(A); }) ||
      llvm::any_of(Barrier.Loops, [&](const Loop &Around) { return Reaches(Barrier, &Around); }))
    return true;

  if (!Barrier.Loops.empty() && Parting.Condition->uses(OnCounter) &&
      !anyNode(Barrier.Loops.back().Condition, [&](Term T) { return T == Parting.Condition; }))
    suspect("stay in its loop", Barrier.Loc);

  // A thread that drops out of a loop over shared tiles lacks the last of them in its result.
  bool DropsOut = Parting.Condition->uses(OnCounter) &&
                  llvm::any_of(F.Bound.Accesses, [&](const BoundAccess &A) {
                    return !A.isGlobal() && A.How == Access::Kind::Load && isInLoopOfBarrier(A);
                  });
  for (const BoundAccess &A : F.Bound.Accesses) {
    // Each thread may have a counter of the block to hand in, whether it has data or not.
    if (A.writesGlobal() && A.Order > Barrier.Order && A.isLocated() && A.Stored &&
        A.Stored->reaches(OnExchange) && A.How == Access::Kind::Atomic &&
        A.Offset->uses(on(Register::ThreadIdx)) && !A.Offset->uses(on(Register::BlockIdx)))
      suspect("leave their part of what follows undone", A.Loc);
    if (!A.writesGlobal() || !Reaches(A))
      continue;
    if (DropsOut && A.Stored && A.Stored->reaches(OnExchange) && !isInLoopOfBarrier(A))
      return true;
    suspect("go on to global memory", A.Loc);
  }
  return false;
}

/// Whether \p Unset, which the absent thread would have set by \p Store, is read after the barrier.
bool DivergenceSearch::readsUnset(const BoundAccess &Store, const Slot &Unset) {
  auto AtMoment = [&](Box &Space) { Space.pin(Moment); };
  for (const BoundAccess &Load : F.Bound.Accesses) {
    if (Load.Target != Store.Target || Load.How == Access::Kind::Store ||
        Load.Order < Barrier.Order)
      continue;
    Answer Read = F.Search.touches(*S, Load, Unset.Offset, AtMoment);
    if (Read == Answer::None)
      continue;
    bool Certain =
        Read == Answer::Found && !mayDiscard(F, Load) && !staysShared(F, *S, Load, Moment);
    // Data may choose any element of a table that is the same for all blocks.
    if (Load.How != Access::Kind::Escape && Load.Offset->uses(OnData) &&
        !Load.Offset->uses(OnVarying | OnExchange | OnUnknown) &&
        !(Store.Stored && Store.Stored->reaches(on(Register::BlockIdx) | OnUnknown)))
      Certain = happens(Load, Found.Waits) == Answer::Found;
    bool Stale = false;
    Answer Set = findToucher(
        F, *S, Unset,
        [&](const BoundAccess &A) {
          if (A.How == Access::Kind::Load || !mayPrecede(A, Load) ||
              (A.How == Access::Kind::Atomic && Load.How == A.How))
            return false;
          Stale |= isInLoopOfBarrier(Store) && isInLoopOfBarrier(Load) && !isInLoopOfBarrier(A);
          return true;
        },
        AtMoment);
    if (Set == Answer::Found && !Stale)
      continue;
    if (Set != Answer::None || !Certain || guardsInBlock(Load).Unknown ||
        F.Roles.doubtAbout(F.Bound.withShape(Load.Offset))) {
      suspect("what they would have set may be read", Load.Loc);
      continue;
    }
    Found.Why = Harm::LeavesUnset;
    Found.Later = Load.Loc;
    Found.Target = Store.Target;
    Found.Element = Unset.Offset / Store.elementBytes();
    return true;
  }
  return false;
}

/// Tries the first and the last of the absent threads that would have made \p Store.
bool DivergenceSearch::leavesUnset(const BoundAccess &Store) {
  auto IsParting = [&](const Guard &G) { return G.Condition == Parting.Condition; };
  if (Store.isGlobal() || Store.How == Access::Kind::Load || Store.Order > Barrier.Order ||
      llvm::none_of(Store.Guards, IsParting))
    return false;
  // An atomic adds to what is there, so that a thread with no data has nothing to add.
  if (Store.How == Access::Kind::Atomic)
    return false;
  if (!Store.isLocated()) {
    suspect("it is not known what they would have set", Store.Loc);
    return false;
  }
  llvm::SmallVector<Term, 8> Would{F.Terms.negation(Parting.Condition)};
  llvm::copy_if(knownGuards(Store, 0, DataGuards::Ignore).Modelled, std::back_inserter(Would),
                [&](Term T) { return T != Parting.Condition; });
  auto SetsFrom = [&](Integer Offset) {
    Would.push_back(F.Terms.binary(Op::LessEqual, F.Search.probe(Offset), Store.Offset));
    Answer Sets = F.Search.find(*S, Store, Would, [&](Box &Space) { Space.pin(Moment); });
    Would.pop_back();
    if (Sets == Answer::GaveUp)
      Result.doubt(outOfSteps(Store.Loc));
    return Sets == Answer::Found;
  };
  auto Harms = [&] {
    Thread Skips = F.Search.current();
    if (!readsUnset(Store, {Store.Target, F.Values.range(Store.Offset).Low}))
      return false;
    Found.Skips = Skips;
    return true;
  };
  if (!SetsFrom(0))
    return false;
  Integer First = F.Values.range(Store.Offset).Low;
  if (Harms())
    return true;
  static constexpr Integer SharedBytes = 1 << 18;
  Integer Last = lastThat(First, SharedBytes, SetsFrom);
  return Last != First && SetsFrom(Last) && Harms();
}

/// Whether the absent thread has an element of its own to take from shared memory to \p Store, as
/// in a transpose. The store's own guards admit that, and no other thread writes it.
bool DivergenceSearch::leavesUnwritten(const BoundAccess &Store) {
  if (!Store.stores() || Store.How != Access::Kind::Store || Store.Order < Barrier.Order ||
      !Store.isLocated() || !Store.Stored || !Store.Stored->reaches(OnExchange) ||
      !Store.Loops.empty() || !Barrier.Loops.empty())
    return false;
  auto IsShared = [&](Term T) { return llvm::is_contained(Guards, T); };
  // Each axis by which the threads part must have a limit of the store's own.
  Dependencies Unlimited = Parting.Condition->Direct & on(Register::ThreadIdx);
  for (const Extent &E : Store.Extents) {
    if (IsShared(E.Condition) && anyNode(Store.Offset, [&](Term T) { return T == E.Coordinate; }))
      return false;
    // The caller may see to it that a size of the store's own admits no more.
    if (!isSubset(inputsOf(E.Limit), inputsOf(Guards)))
      return false;
    if (!IsShared(E.Condition) && E.Coordinate->uses(on(Register::BlockIdx)))
      Unlimited &= ~E.Coordinate->Direct;
  }
  KnownGuards Own = guardsInBlock(Store);
  llvm::erase_if(Own.Modelled, IsShared);
  auto Skipping = [&](Box &Space) {
    Space.pin(Moment);
    pinThread(Space, Found.Skips);
  };
  if (Unlimited || Own.Unknown || F.Search.find(*S, Store, Own.Modelled, Skipping) != Answer::Found)
    return false;
  Integer Offset = F.Values.range(Store.Offset).Low;
  Found.Why = Harm::LeavesUnwritten;
  Found.Later = Store.Loc;
  Found.Target = Store.Target;
  Found.Element = Offset / Store.elementBytes();
  return llvm::none_of(F.Bound.Accesses, [&](const BoundAccess &A) {
    return A.Target == Store.Target && A.writesGlobal() &&
           F.Search.touches(*S, A, Offset) != Answer::None;
  });
}

Outcome DivergenceSearch::run() {
  llvm::SmallVector<Term> Deciding{F.Bound.withShape(Parting.Condition)};
  llvm::append_range(Deciding, F.Bound.Block.sizes());
  Result.doubt(F.Roles.doubtAboutHidden(Deciding));
  if (Result.Why)
    return Result;
  for (const Sample &Tried : F.Tried.usual()) {
    S = &Tried;
    F.Tried.enter(Tried);
    if (!Tried.runs() || !findPair())
      continue;
    if (!contributes() && !goesOn() && llvm::none_of(F.Bound.Accesses, [&](const BoundAccess &A) {
          return leavesUnset(A) || leavesUnwritten(A);
        }))
      continue;
    if (Doubt Why = isBlockOfProgram(F) ? F.Roles.doubtAbout(Deciding) : unrelated(Barrier.Loc)) {
      Result.doubt(Why);
      continue;
    }
    Found.At = F.Tried.witness(Tried, Guards);
    Found.Barrier = Barrier.Loc;
    Found.Name = Barrier.Name;
    Found.Parting = Parting.Loc;
    return Outcome::finding(Found);
  }
  return Result;
}

static Outcome judgeBarriers(Facts &F) {
  Outcome Result;
  for (const Collective &C : llvm::make_filter_range(F.Bound.Collectives, waits)) {
    Result.restOn(Basis::Proved);
    KnownGuards Known = knownGuards(C, on(Register::ThreadIdx), DataGuards::Heed);
    if (Known.Unknown) {
      Result.doubt(doubtOf(Known.Unknown->Condition, "a barrier's guard", Known.Unknown->Loc));
      continue;
    }
    for (const Guard &G : C.Guards) {
      if (!G.Condition->uses(on(Register::ThreadIdx)))
        continue;
      Outcome Own = F.Values.isSpent() ? Outcome::undecided(outOfSteps(C.Loc))
                                       : DivergenceSearch(F, C, Known.Modelled, G).run();
      if (Own.found())
        return Own;
      Result.merge(Own);
    }
  }
  Result.doubt(F.Bound.Kernel.HiddenReads);
  return Result;
}

/// The integers that a barrier's guard compares a thread's position with, and that all threads of a
/// block load from one place.
static TermSet loadedLengths(const Facts &F) {
  TermSet Lengths;
  for (const Collective &C : llvm::make_filter_range(F.Bound.Kernel.Collectives, waits))
    for (const Guard &G : C.Guards)
      if (G.Condition->uses(on(Register::ThreadIdx)))
        Lengths.set_union(directLeavesOf(G.Condition, OnData));
  Lengths.remove_if([&](Term Leaf) {
    return Leaf->Type.Float || Leaf->Type.Bits < 32 ||
           Leaf->reaches(on(Register::ThreadIdx) | OnExchange | OnUnknown) ||
           llvm::none_of(
               F.Bound.Kernel.Buffers, [&](const Buffer &B) { return B.Name == Leaf->Name; });
  });
  return Lengths;
}

Outcome judgeDivergentBarrier(Facts &F) {
  Outcome Result = judgeBarriers(F);
  if (!Result.found()) {
    Outcome OfWarps = judgeShuffles(F);
    if (OfWarps.found())
      return OfWarps;
    Result.merge(OfWarps);
  }
  TermSet Lengths = Result.Why ? loadedLengths(F) : TermSet();
  if (Result.found() || Lengths.empty())
    return Result;
  // Such a length is as free as one that is passed.
  Launch Passed = F.Bound.L;
  for (Term Leaf : Lengths)
    Passed.Arguments[Leaf] = F.Terms.input(Leaf->Type, Leaf->Name + "[...]");
  Facts Tried(Passed, {}, F.Terms, F.Values);
  Outcome Other = Tried.Tried.obstacle() ? Outcome() : judgeBarriers(Tried);
  return Other.found() ? Other : Result;
}

} // namespace dimcheck
