#include "extract/interpreter/Carried.h"
#include "model/Traversal.h"

namespace dimcheck {

/// What \p Next adds to \p Previous. Null if it does anything else to it.
static Term addedTo(TermPool &Terms, Term Previous, Term Next, unsigned FirstId) {
  Next = withoutCasts(Next);
  if (Next == Previous)
    return Terms.constant(0);
  if (Next->Kind != Op::Add && Next->Kind != Op::Sub)
    return nullptr;
  Term Inner = Next->lhs();
  Term Other = Next->rhs();
  if (Next->Kind == Op::Add && Other->Newest >= FirstId)
    std::swap(Inner, Other);
  Term Step = Other->Newest < FirstId ? addedTo(Terms, Previous, Inner, FirstId) : nullptr;
  return Step ? Terms.wide(Next->Kind, Step, Other) : nullptr;
}

/// Whether some path makes \p Next an input from within the loop, and none computes it.
static bool takesInput(Term Next, Term Previous, unsigned FirstId) {
  TermSet Choices;
  Choices.insert(withoutCasts(Next));
  bool Takes = false;
  for (size_t Index = 0; Index != Choices.size(); ++Index) {
    Term T = Choices[Index];
    Takes |= T->Kind == Op::Input && T->Id >= FirstId;
    if (T->Kind == Op::Select)
      for (Term Side : llvm::drop_begin(T->Operands))
        Choices.insert(withoutCasts(Side));
    else if (!T->isLeaf() || (T->Kind == Op::Unknown && T->reaches(OnInput) && T != Previous))
      return false;
  }
  return Takes;
}

bool offersInput(const Source *S, unsigned Depth) {
  if (S->Kind != Op::Select || Depth > 8)
    return S->Kind == Op::Input;
  return offersInput(S->Choices[0], Depth + 1) || offersInput(S->Choices[1], Depth + 1);
}

void classify(TermPool &Terms, Carried &C, unsigned FirstId, Substitution &Unchanged) {
  if (!C.Placeholder || !C.Next.Number || C.Placeholder->Type.Float ||
      C.Next.Target != C.Entry.Target)
    return;
  Term Next = C.Next.Number;
  if (Next != C.Placeholder)
    Next = withoutCasts(Terms.substitute(Next, Unchanged));
  // `if (i < n) i += step` stays at or past n, where the guard hides how far.
  if (Next->Kind == Op::Select && withoutCasts(Next->Operands[2]) == C.Placeholder &&
      (Next->lhs()->Kind == Op::Less || Next->lhs()->Kind == Op::LessEqual) &&
      withoutCasts(Next->lhs()->lhs()) == C.Placeholder && Next->lhs()->rhs()->Newest < FirstId &&
      C.Entry.Number->uses(OnThread))
    Next = withoutCasts(Next->Operands[1]);
  C.Step = addedTo(Terms, C.Placeholder, Next, FirstId);
  if (C.Step) {
    C.Progress = Op::Add;
    return;
  }
  if (Next->isLeaf() || !Next->rhs() || withoutCasts(Next->lhs()) != C.Placeholder ||
      !Next->rhs()->isConstant())
    return;
  auto By = static_cast<uint64_t>(Next->rhs()->Value);
  if (Next->Kind == Op::Shl || Next->Kind == Op::Shr) {
    C.Progress = Next->Kind;
    C.Step = Terms.constant(By);
  } else if ((Next->Kind == Op::Mul || Next->Kind == Op::Div) && llvm::isPowerOf2_64(By)) {
    C.Progress = Next->Kind == Op::Mul ? Op::Shl : Op::Shr;
    C.Step = Terms.constant(llvm::Log2_64(By));
  }
}

void findRotations(TermPool &Terms, llvm::MutableArrayRef<Carried> Changes) {
  llvm::SmallVector<Carried *> Steady;
  for (Carried &C : Changes)
    if (C.Entry.isPointer() && C.Next.isPointer() && !C.Step)
      Steady.push_back(&C);
  for (size_t Before = 0; std::exchange(Before, Steady.size()) != Steady.size();) {
    Substitution Entries;
    for (const Carried *C : Steady)
      Entries[C->Placeholder] = C->Entry.Number;
    llvm::erase_if(Steady, [&](const Carried *C) {
      return Terms.substitute(C->Next.Number, Entries) != C->Entry.Number;
    });
  }
  for (Carried *C : Steady) {
    C->Progress = Op::Add;
    C->Step = Terms.constant(0);
  }
}

/// Whether the loop changes \p C, or leaves it, going by an input of the iteration: it counts or
/// collects the items that pass a test, which may be any number.
static bool selectsItems(const Carried &C, unsigned FirstId) {
  auto TestsItem = [&](Term Condition) {
    return llvm::any_of(leavesOf(Condition, OnInput), [&](Term Input) {
      return Input->Id >= FirstId && Input->Origin == InputKind::Size;
    });
  };
  if (C.Next.isLazy())
    return C.Next.Rest->Kind == Op::Select && TestsItem(C.Next.Rest->From) &&
           llvm::is_contained(C.Next.Rest->Choices, C.StandIn);
  Term Next = C.Next.isNumber() ? withoutCasts(C.Next.Number) : nullptr;
  if (!Next || Next->Kind != Op::Select || !TestsItem(Next->lhs()))
    return false;
  auto Counts = [&](Term Grown, Term Kept) {
    return withoutCasts(Kept) == C.Placeholder && Grown->Kind == Op::Add &&
           withoutCasts(Grown->lhs()) == C.Placeholder && Grown->rhs()->is(1);
  };
  return Counts(Next->Operands[1], Next->Operands[2]) ||
         Counts(Next->Operands[2], Next->Operands[1]);
}

bool takesInput(const Carried &C, unsigned FirstId) {
  if (C.Entry.isPointer())
    return false;
  if (selectsItems(C, FirstId))
    return true;
  return C.Next.isLazy()
             ? offersInput(C.Next.Rest)
             : C.Next.isNumber() &&
                   takesInput(C.Next.Number, C.StandIn ? C.StandIn->AsNumber : nullptr, FirstId);
}

} // namespace dimcheck
