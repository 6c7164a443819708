#include "extract/interpreter/ControlFlow.h"
#include "llvm/ADT/SetVector.h"

namespace dimcheck {

void ControlFlow::assume(Term Condition, Location Loc) {
  if (Condition->isConstant()) {
    Reachable = Reachable && Condition->is(1);
    return;
  }
  // Looking further back would cost more than it prunes; the analysis sees all conditions.
  static constexpr size_t LookBack = 24;
  Term Opposite = Terms.negation(Condition);
  for (const Guard &Known : conditions().take_back(LookBack)) {
    if (Known.Condition == Opposite)
      stop();
    if (Known.Condition == Opposite || Known.Condition == Condition)
      return;
  }
  Conditions.push_back({Condition, Loc});
}

static bool marksCall(const Guard &G) { return G.Condition->isConstant() && G.Loc; }

static bool marksWork(const Guard &G) { return G.Condition->isConstant() && !G.Loc; }

void ControlFlow::mayFail(Location Loc) {
  if (Reachable && !Conditions.empty() && !marksCall(Conditions.back()))
    Conditions.push_back({Terms.boolean(true), Loc});
}

void ControlFlow::trustCalls() {
  for (Guard &G : Conditions)
    if (marksCall(G))
      G.Loc = 0;
  if (Reachable && !Conditions.empty() && !marksWork(Conditions.back()))
    Conditions.push_back({Terms.boolean(true), 0});
}

void ControlFlow::rewind(Point To) {
  Objects.undo(To.Objects);
  Conditions.resize(To.Conditions);
  Reachable = true;
}

void ControlFlow::jump(Join &J, Value Result) {
  if (!Reachable)
    return;
  Arrival &A = J.Arrivals.emplace_back();
  llvm::append_range(A.Conditions, conditions().drop_front(J.Start.Conditions));
  llvm::SmallSetVector<Region *, 4> Roots;
  for (Region *R : Objects.written(J.Start.Objects))
    if (Roots.insert(R->Root))
      A.Changes.emplace_back(R->Root, R->Root->Contents);
  A.Result = std::move(Result);
  stop();
}

Term ControlFlow::conjunction(llvm::ArrayRef<Guard> Guards) {
  if (Guards.empty())
    return Terms.boolean(true);
  llvm::SmallVector<Term> Parts;
  for (const Guard &G : Guards.drop_front())
    Parts.push_back(G.Condition);
  if (const Guard *Call = llvm::find_if(Guards, marksCall);
      Call != Guards.end() && llvm::none_of(Guards, marksWork)) {
    llvm::SmallVector<Term> Tested(Branches);
    for (const Guard &G : llvm::make_range(Guards.begin(), Call))
      Tested.push_back(G.Condition);
    Parts.push_back(
        Terms.unknown(BoolType, Reason::UnseenCheck, "a call may not return", Call->Loc, Tested));
    ++Failures;
  }
  // The first stays apart, since it is the one that the other side has the opposite of.
  return Terms.binary(Op::And, Guards.front().Condition, Terms.all(Parts));
}

static const Value *changeTo(const ControlFlow::Arrival &A, const Region *R) {
  for (const auto &[Changed, New] : A.Changes)
    if (Changed == R)
      return &New;
  return nullptr;
}

ControlFlow::Arrival ControlFlow::merge(const Arrival &First, const Arrival &Second) {
  llvm::ArrayRef<Guard> A = First.Conditions;
  llvm::ArrayRef<Guard> B = Second.Conditions;
  Arrival Merged;
  for (; !A.empty() && !B.empty() && A[0].Condition == B[0].Condition;
       A = A.drop_front(), B = B.drop_front())
    Merged.Conditions.push_back(A[0]);

  Term TakesFirst = conjunction(A);
  Term Either = Terms.binary(Op::Or, TakesFirst, conjunction(B));
  if (!Either->is(1))
    Merged.Conditions.push_back({Either, A[0].Loc});
  if (llvm::any_of(A, marksWork) || llvm::any_of(B, marksWork))
    Merged.Conditions.push_back({Terms.boolean(true), 0});
  if (!A.empty() && !B.empty() && Terms.negation(A[0].Condition) == B[0].Condition)
    TakesFirst = A[0].Condition;

  for (const auto &[R, New] : First.Changes) {
    const Value *Other = changeTo(Second, R);
    Merged.Changes.emplace_back(R, Objects.choose(TakesFirst, New, Other ? *Other : R->Contents));
  }
  for (const auto &[R, New] : Second.Changes)
    if (!changeTo(First, R))
      Merged.Changes.emplace_back(R, Objects.choose(TakesFirst, R->Contents, New));
  Merged.Result = Objects.choose(TakesFirst, First.Result, Second.Result);
  return Merged;
}

/// Writes only the parts that differ, so that a loop around this sees the rest as unchanged.
static void writeDifference(Memory &Objects, Region *R, const Value &New) {
  Value Old = Objects.read(R);
  if (Old.sameAs(New) && Old.From.Commas == New.From.Commas)
    return;
  if (!New.Fields || !Old.isRecord() || Old.Rest != New.Rest ||
      (Old.Fields && Old.Fields->size() > New.Fields->size())) {
    Objects.write(R, New);
    return;
  }
  for (const auto &[Key, Field] : *New.Fields)
    writeDifference(Objects, Objects.child(R, Key), Field);
}

Value ControlFlow::close(Join &J, Value Result) {
  if (J.Arrivals.empty())
    return Result;
  jump(J, std::move(Result));
  rewind(J.Start);
  Arrival Merged = std::move(J.Arrivals.back());
  for (const Arrival &Earlier : llvm::drop_begin(llvm::reverse(J.Arrivals)))
    Merged = merge(Earlier, Merged);
  for (const auto &[R, New] : Merged.Changes)
    writeDifference(Objects, R, New);
  llvm::append_range(Conditions, Merged.Conditions);
  return Merged.Result;
}

Value ControlFlow::branch(Term Condition, Location Loc, llvm::function_ref<Value()> Then,
                          llvm::function_ref<Value()> Else) {
  if (!Reachable)
    return {};
  if (Condition->isConstant())
    return Condition->is(1) ? Then() : Else();
  Join End = open();
  assume(Condition, Loc);
  Branches.push_back(Condition);
  if (Reachable)
    jump(End, Then());
  rewind(End.Start);
  assume(Terms.negation(Condition), Loc);
  Value Result = Reachable ? Else() : Value();
  Branches.pop_back();
  return close(End, std::move(Result));
}

} // namespace dimcheck
