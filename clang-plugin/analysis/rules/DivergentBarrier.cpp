// Two threads of a block, of which one waits at a barrier and the other does not, to their harm.

#include "analysis/facts/Sizing.h"
#include "analysis/rules/Rules.h"

namespace dimcheck {

namespace {

class DivergenceSearch {
public:
  DivergenceSearch(Facts &F, const Collective &Barrier, llvm::SmallVector<Term, 8> Guards);
  Outcome run();

private:
  using Harm = DivergenceFinding::Harm;

  Answer findPair(const Sample &S, DivergenceFinding &Out);
  void pinBlock(Box &Space) const;
  Answer happens(const Sample &S, const Event &E, const Thread &To) const;
  bool goesOn(const Sample &S, DivergenceFinding &Out) const;
  bool leavesUnset(const Sample &S, const BoundAccess &Store, DivergenceFinding &Out) const;
  Answer touchesInBlock(const Sample &S, const BoundAccess &A, Integer Offset) const;
  Answer findHarm(const Sample &S, DivergenceFinding &Out);

  Facts &F;
  const Collective &Barrier;
  llvm::SmallVector<Term, 8> Conditions;
  /// The threadIdx of the thread that does not arrive.
  std::array<Term, NumAxes> Absent{};
  /// The block and the iterations at which findPair() last found the two.
  Box Moment;
};

} // namespace

DivergenceSearch::DivergenceSearch(Facts &F, const Collective &Barrier,
                                   llvm::SmallVector<Term, 8> Guards)
    : F(F), Barrier(Barrier), Conditions(std::move(Guards)) {
  Substitution Other;
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
    Other[F.Terms.special(Register::ThreadIdx, Axis)] = Absent[Axis] =
        F.Terms.leaf(Op::Counter, UnsignedType, "");
  llvm::SmallVector<Term> ByThread;
  for (Term T : Conditions)
    if (T->uses(on(Register::ThreadIdx)))
      ByThread.push_back(F.Terms.substitute(T, Other));
  Conditions.push_back(F.Terms.negation(F.Terms.all(ByThread)));
}

Answer DivergenceSearch::findPair(const Sample &S, DivergenceFinding &Out) {
  Answer Found = F.Search.find(S, Barrier, Conditions, [&](Box &Space) {
    for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
      Space.set(Absent[Axis], 0, S.Block[Axis] - 1);
  });
  if (Found != Answer::Found)
    return Found;
  Out.Waits = Out.Skips = F.Search.current();
  Moment = {};
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
    Out.Skips.ThreadIdx[Axis] = F.Values.range(Absent[Axis]).Low;
    Moment.pin(F.Terms.special(Register::BlockIdx, Axis), Out.Waits.BlockIdx[Axis]);
  }
  TermSet Counters = directLeavesOf(Conditions, OnCounter);
  for (const Loop &Around : Barrier.Loops)
    Moment.pin(Around.Counter,
               Counters.contains(Around.Counter) ? F.Values.range(Around.Counter).Low : 0);
  return Found;
}

void DivergenceSearch::pinBlock(Box &Space) const {
  for (const Variable &V : Moment.Variables)
    Space.pin(V.Leaf, V.Low);
}

/// Whether \p E certainly happens to \p To, in the iterations of the moment.
Answer DivergenceSearch::happens(const Sample &S, const Event &E, const Thread &To) const {
  KnownGuards Guards = knownGuards(E, OnVarying, DataGuards::Heed);
  if (Guards.Unknown)
    return Answer::GaveUp;
  return F.Search.find(S, E, Guards.Modelled, [&](Box &Space) {
    pinBlock(Space);
    for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
      Space.pin(F.Terms.special(Register::ThreadIdx, Axis), To.ThreadIdx[Axis]);
  });
}

/// Whether the thread that skips the barrier then uses what barriers are there to order: shared
/// memory, or another barrier. Until it ends, the others wait for it.
bool DivergenceSearch::goesOn(const Sample &S, DivergenceFinding &Out) const {
  auto Follows = [&](const Event &E) {
    if (E.Order <= Barrier.Order || happens(S, E, Out.Skips) != Answer::Found)
      return false;
    Out.Why = Harm::GoesOn;
    Out.Later = E.Loc;
    return true;
  };
  auto IsJoint = [&](const Collective &C) {
    // Threads that wait in each branch of a choice still meet.
    return C.How != Collective::Kind::Shuffle && happens(S, C, Out.Waits) == Answer::Found;
  };
  return llvm::any_of(F.Bound.Collectives,
                      [&](const Collective &C) {
                        return C.Order > Barrier.Order && IsJoint(C) && Follows(C);
                      }) ||
         (llvm::none_of(F.Bound.Collectives,
                        [&](const Collective &C) {
                          return C.How != Collective::Kind::Shuffle && !IsJoint(C) &&
                                 happens(S, C, Out.Skips) != Answer::None;
                        }) &&
          llvm::any_of(F.Bound.Accesses,
                       [&](const BoundAccess &A) { return !A.isGlobal() && Follows(A); }));
}

Answer DivergenceSearch::touchesInBlock(const Sample &S, const BoundAccess &A,
                                        Integer Offset) const {
  return F.Search.touches(S, A, Offset, [&](Box &Space) { pinBlock(Space); });
}

/// Whether the absent thread would have set a slot through \p Store that is read after the barrier.
bool DivergenceSearch::leavesUnset(const Sample &S, const BoundAccess &Store,
                                   DivergenceFinding &Out) const {
  if (Store.isGlobal() || Store.How != Access::Kind::Store || Store.Order > Barrier.Order ||
      !Store.isLocated() || happens(S, Store, Out.Waits) != Answer::Found)
    return false;
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
    F.Values.set(F.Terms.special(Register::ThreadIdx, Axis), Out.Skips.ThreadIdx[Axis]);
  Integer Slot = F.Values.range(Store.Offset).Low;
  auto Overlaps = [&](const BoundAccess &A) {
    return A.Target == Store.Target ||
           (!A.isGlobal() &&
            (A.Target->Name.empty() || (A.Target->Where == Buffer::Space::DynamicShared &&
                                        A.Target->Where == Store.Target->Where)));
  };
  if (llvm::any_of(F.Bound.Accesses, [&](const BoundAccess &A) {
        return A.How != Access::Kind::Load && Overlaps(A) &&
               touchesInBlock(S, A, Slot) != Answer::None;
      }))
    return false;
  auto Read = llvm::find_if(F.Bound.Accesses, [&](const BoundAccess &A) {
    return A.How == Access::Kind::Load && A.Target == Store.Target && A.Order > Barrier.Order &&
           !knownGuards(A, OnVarying, DataGuards::Heed).Unknown &&
           touchesInBlock(S, A, Slot) == Answer::Found;
  });
  if (Read == F.Bound.Accesses.end())
    return false;
  Out.Why = Harm::LeavesUnset;
  Out.Later = Read->Loc;
  Out.Target = Store.Target;
  Out.Element = Slot / Store.elementBytes();
  return true;
}

Answer DivergenceSearch::findHarm(const Sample &S, DivergenceFinding &Out) {
  F.Tried.enter(S);
  if (Answer Pair = findPair(S, Out); Pair != Answer::Found)
    return Pair;
  Out.Why = Harm::Contributes;
  bool Harms =
      Barrier.How == Collective::Kind::Primitive || goesOn(S, Out) ||
      llvm::any_of(F.Bound.Accesses, [&](const BoundAccess &A) { return leavesUnset(S, A, Out); });
  return Harms ? Answer::Found : Answer::None;
}

Outcome DivergenceSearch::run() {
  Outcome Result = Outcome::clean(Basis::Sampled);
  llvm::SmallVector<Term> Deciding{F.Bound.withShape(Conditions.back())};
  llvm::append_range(Deciding, F.Bound.Block.sizes());
  Result.doubt(F.Roles.doubtAboutHidden(Deciding));
  if (Result.Why)
    return Result;
  for (const Sample &S : F.Tried.usual()) {
    DivergenceFinding Found;
    F.Tried.enter(S);
    if (!S.runs() || !S.Typical)
      continue;
    Answer Harmed = findHarm(S, Found);
    if (Harmed == Answer::GaveUp)
      return Outcome::undecided(outOfSteps(Barrier.Loc));
    if (Harmed == Answer::None)
      continue;
    if (Doubt Why = isBlockOfProgram(F) ? F.Roles.doubtAbout(Deciding) : unrelated(Barrier.Loc)) {
      Result.doubt(Why);
      continue;
    }
    Found.At = F.Tried.witness(S, Conditions);
    Found.Barrier = Barrier.Loc;
    Found.Name = Barrier.Name;
    return Outcome::finding(Found);
  }
  return Result;
}

Outcome judgeDivergentBarrier(Facts &F) {
  Outcome Result;
  llvm::SmallDenseSet<std::pair<Term, Location>> Asked;
  for (const Collective &C : F.Bound.Collectives) {
    if (C.How == Collective::Kind::Shuffle)
      continue;
    Result.restOn(Basis::Proved);
    KnownGuards Guards = knownGuards(C, on(Register::ThreadIdx), DataGuards::Heed);
    if (Guards.Unknown)
      Result.doubt(doubtOf(Guards.Unknown->Condition, "a barrier's guard", Guards.Unknown->Loc));
    Term All = F.Terms.all(Guards.Modelled);
    if (Guards.Unknown || !All->uses(on(Register::ThreadIdx)) || !Asked.insert({All, C.Loc}).second)
      continue;
    Outcome Own = DivergenceSearch(F, C, std::move(Guards.Modelled)).run();
    if (Own.found())
      return Own;
    Result.merge(Own);
  }
  Result.doubt(F.Bound.Kernel.HiddenReads);
  return Result;
}

} // namespace dimcheck
