#include "analysis/facts/SharedSlots.h"
#include "analysis/facts/Facts.h"

namespace dimcheck {

Answer findToucher(const Facts &F, const Sample &S, const Slot &At,
                   llvm::function_ref<bool(const BoundAccess &)> Counts,
                   Threads::Adjustment Adjust) {
  Answer Result = Answer::None;
  for (const BoundAccess &A : F.Bound.Accesses) {
    bool Same = A.Target == At.Target || (A.Target->Where == Buffer::Space::DynamicShared &&
                                          A.Target->Where == At.Target->Where);
    // A pointer that was not followed may be to shared memory, and so may what unseen code holds.
    bool Anywhere = A.Target->Name.empty() && (!A.isGlobal() || A.How == Access::Kind::Escape);
    if ((!Same && !Anywhere) || !Counts(A))
      continue;
    Answer Touched = Anywhere ? Answer::GaveUp : F.Search.touches(S, A, At.Offset, Adjust);
    if (Touched == Answer::Found)
      return Touched;
    Result = Touched == Answer::None ? Result : Touched;
  }
  return Result;
}

bool mayPrecede(const Event &A, const Event &B) {
  return A.Order < B.Order || (!A.Loops.empty() && !B.Loops.empty() &&
                               A.Loops.front().Counter == B.Loops.front().Counter);
}

using LeafTest = llvm::function_ref<bool(Term)>;

/// Whether \p Root is computed from a leaf that passes \p IsSource, by the thread itself. With
/// \p ForThisThread, a choice by position counts only on the side that the thread is known to take.
static bool takesIn(const Facts &F, Term Root, LeafTest IsSource, bool ForThisThread) {
  TermSet Pending;
  Pending.insert(Root);
  for (size_t Next = 0; Next != Pending.size(); ++Next) {
    Term T = Pending[Next];
    if (!T || !T->reaches(OnExchange))
      continue;
    if (T->Kind == Op::Exchange) {
      if (IsSource(T))
        return true;
    } else if (ForThisThread && T->Kind == Op::Select && T->lhs()->uses(on(Register::ThreadIdx))) {
      if (std::optional<Integer> Taken = F.Values.value(F.Bound.bind(T->lhs())))
        Pending.insert(T->Operands[*Taken ? 1 : 2]);
    } else {
      Pending.insert(T->Operands.begin(), T->Operands.end());
    }
  }
  return false;
}

/// Whether the thread that the valuation is at never gets to \p E.
static bool isSkipped(const Facts &F, const Event &E) {
  return llvm::any_of(E.Guards, [&](const Guard &G) {
    return !G.Condition->uses(OnCounter) && F.Values.fails(F.Bound.bind(G.Condition));
  });
}

static bool mayDiscard(const Facts &F, const Event &Source, LeafTest IsSource) {
  bool Seen = false;
  auto Uses = [&](const Event &E, Term Value) {
    if (E.Order < Source.Order || !takesIn(F, Value, IsSource, /*ForThisThread=*/false))
      return false;
    Seen = true;
    return takesIn(F, Value, IsSource, /*ForThisThread=*/true) && !isSkipped(F, E);
  };
  const KernelSummary &Kernel = F.Bound.Kernel;
  return llvm::none_of(Kernel.Accesses, [&](const Access &A) { return Uses(A, A.Stored); }) &&
         llvm::none_of(Kernel.Collectives,
                       [&](const Collective &C) { return C.Result && Uses(C, C.Result->lhs()); }) &&
         Seen;
}

// What a loop carries is a formula of the leaves of its rehearsal, which have only their names in
// common with those of the iteration that is recorded.

static bool isValueOf(const Facts &F, const BoundAccess &Load, Term Leaf) {
  return Leaf->Name == Load.Target->Name &&
         (!Load.Loops.empty() || !Leaf->lhs() || F.Bound.bind(Leaf->lhs()) == Load.Offset);
}

bool mayDiscard(const Facts &F, const BoundAccess &Load) {
  return mayDiscard(F, Load, [&](Term Leaf) { return isValueOf(F, Load, Leaf); });
}

bool mayDiscard(const Facts &F, const Collective &Shuffle) {
  Term Own = withoutCasts(Shuffle.Result);
  return mayDiscard(F, Shuffle, [&](Term Leaf) {
    return Leaf == Own || (!Shuffle.Loops.empty() && Leaf->Name == Own->Name);
  });
}

namespace {

/// Follows a value from thread to thread, as they store what they compute from it and others load
/// that.
class Spread {
public:
  Spread(const Facts &F, const Sample &S, const Box &Moment) : F(F), S(S), Moment(Moment) {}
  bool staysShared(const BoundAccess &Load);

private:
  /// One thread's load, in an iteration of the one loop around it that the moment leaves free.
  struct Reading {
    const BoundAccess *Load;
    Dim3 ThreadIdx;
    Integer Iteration;
    bool operator==(const Reading &Other) const {
      return Load == Other.Load && ThreadIdx == Other.ThreadIdx && Iteration == Other.Iteration;
    }
  };

  Term freeCounter(const Event &E);
  Box pointOf(const Reading &R);
  bool isOnlyShared(const Reading &R, llvm::SmallVectorImpl<const BoundAccess *> &Stores);
  bool addReaders(const BoundAccess &Store, Integer Offset, Integer Iteration);
  void addCurrent(const BoundAccess &Load);

  const Facts &F;
  const Sample &S;
  Box Moment;
  std::vector<Reading> Readings;
};

} // namespace

Term Spread::freeCounter(const Event &E) {
  return E.Loops.empty() || Moment.find(E.Loops.back().Counter) ? nullptr : E.Loops.back().Counter;
}

Box Spread::pointOf(const Reading &R) {
  Box Point = Moment;
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
    Point.pin(F.Terms.special(Register::ThreadIdx, Axis), R.ThreadIdx[Axis]);
  if (Term Counter = freeCounter(*R.Load))
    Point.pin(Counter, R.Iteration);
  return Point;
}

void Spread::addCurrent(const BoundAccess &Load) {
  Term Counter = freeCounter(Load);
  Reading New{&Load, F.Search.current().ThreadIdx, Counter ? F.Values.range(Counter).Low : 0};
  if (!llvm::is_contained(Readings, New))
    Readings.push_back(New);
}

/// Whether the value of \p R is seen to be used, and by its thread in \p Stores alone.
bool Spread::isOnlyShared(const Reading &R, llvm::SmallVectorImpl<const BoundAccess *> &Stores) {
  pointOf(R).apply(F.Values);
  bool Seen = false;
  auto Uses = [&](const Event &E, Term Value) {
    if (E.Order < R.Load->Order ||
        !takesIn(
            F, Value, [&](Term Leaf) { return isValueOf(F, *R.Load, Leaf); },
            /*ForThisThread=*/true))
      return false;
    Seen = true;
    return !isSkipped(F, E);
  };
  for (const BoundAccess &A : F.Bound.Accesses) {
    if (Uses(A, A.Offset) ||
        llvm::any_of(A.Guards, [&](const Guard &G) { return Uses(A, G.Condition); }))
      return false;
    if (!Uses(A, A.Stored))
      continue;
    if (A.isGlobal() || !A.isLocated() ||
        (freeCounter(A) && freeCounter(A) != freeCounter(*R.Load)))
      return false;
    Stores.push_back(&A);
  }
  return llvm::none_of(F.Bound.Kernel.Collectives,
                       [&](const Collective &C) { return C.Result && Uses(C, C.Result->lhs()); }) &&
         Seen;
}

/// False if it is not known who reads what \p Store has put at \p Offset, or if all threads may.
bool Spread::addReaders(const BoundAccess &Store, Integer Offset, Integer Iteration) {
  static constexpr Integer MaxIterations = 12; // Enough to halve any block.
  for (const BoundAccess &Load : F.Bound.Accesses) {
    Term Counter = freeCounter(Load);
    bool SharesLoop = Counter && Counter == freeCounter(Store);
    if (Load.Target != Store.Target || Load.How == Access::Kind::Store ||
        (Load.Order < Store.Order && !SharesLoop))
      continue;
    for (Integer Next = SharesLoop ? Iteration + (Load.Order < Store.Order) : 0;
         Next < (Counter ? MaxIterations : 1); ++Next) {
      Answer Read = F.Search.touches(S, Load, Offset, [&](Box &Space) {
        Space.pin(Moment);
        if (Counter)
          Space.pin(Counter, Next);
      });
      if (Read == Answer::None)
        continue;
      if (Read == Answer::GaveUp || !Load.Offset->uses(on(Register::ThreadIdx)))
        return false;
      addCurrent(Load);
    }
  }
  return true;
}

bool Spread::staysShared(const BoundAccess &Load) {
  static constexpr size_t MaxReadings = 512;
  addCurrent(Load);
  for (size_t Next = 0; Next != Readings.size(); ++Next) {
    Reading R = Readings[Next];
    llvm::SmallVector<const BoundAccess *> Stores;
    if (Next == MaxReadings || !isOnlyShared(R, Stores))
      return false;
    for (const BoundAccess *Store : Stores) {
      pointOf(R).apply(F.Values);
      std::optional<Integer> Offset = F.Values.value(Store->Offset);
      if (!Offset || !addReaders(*Store, *Offset, R.Iteration))
        return false;
    }
  }
  return true;
}

bool staysShared(const Facts &F, const Sample &S, const BoundAccess &Load, const Box &Moment) {
  return Spread(F, S, Moment).staysShared(Load);
}

bool feeds(const Facts &F, const BoundAccess &Load, const Collective &Shuffle) {
  return Shuffle.Result && Shuffle.Order > Load.Order &&
         takesIn(
             F, Shuffle.Result->lhs(), [&](Term Leaf) { return isValueOf(F, Load, Leaf); },
             /*ForThisThread=*/false);
}

} // namespace dimcheck
