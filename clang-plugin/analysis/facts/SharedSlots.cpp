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

static bool mayDiscard(const Facts &F, const Event &Source, LeafTest IsSource) {
  bool Seen = false;
  auto Uses = [&](const Event &E, Term Value) {
    if (E.Order < Source.Order || !takesIn(F, Value, IsSource, /*ForThisThread=*/false))
      return false;
    Seen = true;
    return takesIn(F, Value, IsSource, /*ForThisThread=*/true) &&
           llvm::none_of(E.Guards, [&](const Guard &G) {
             return !G.Condition->uses(OnCounter) && F.Values.fails(F.Bound.bind(G.Condition));
           });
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

bool feeds(const Facts &F, const BoundAccess &Load, const Collective &Shuffle) {
  return Shuffle.Result && Shuffle.Order > Load.Order &&
         takesIn(
             F, Shuffle.Result->lhs(), [&](Term Leaf) { return isValueOf(F, Load, Leaf); },
             /*ForThisThread=*/false);
}

} // namespace dimcheck
