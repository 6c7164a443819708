#include "analysis/facts/Threads.h"

namespace dimcheck {

void Threads::limitIterations(Box &Space, const Loop &Around) const {
  static constexpr Integer MaxIterations = Integer(1) << 38;
  for (Integer Count = 1; Count <= MaxIterations; Count *= 2) {
    Values.set(Around.Counter, Count);
    Range Runs = Values.range(Around.Condition);
    if (Runs.is(0)) {
      Space.set(Around.Counter, 0, Count - 1);
      Values.set(Around.Counter, 0, Count - 1);
      return;
    }
    if (Runs.Wrapped)
      break;
  }
  Space.pin(Around.Counter, 0);
  Values.set(Around.Counter, 0);
  Space.Partial = true;
}

Box Threads::of(const Sample &S, const Event &E, llvm::ArrayRef<Term> Used,
                Adjustment Adjust) const {
  Box Space;
  for (Register R : {Register::BlockIdx, Register::ThreadIdx})
    for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
      Space.set(Terms.special(R, Axis), 0, S.size(R, Axis) - 1);
  if (Adjust)
    Adjust(Space);
  if (E.Loops.empty())
    return Space;

  // An inner loop's range can depend on an outer one's counter.
  TermSet Counters = directLeavesOf(Used, OnCounter);
  for (const Loop &Around : llvm::reverse(E.Loops))
    if (Counters.contains(Around.Counter))
      Counters.set_union(directLeavesOf(Around.Condition, OnCounter));
  Space.apply(Values);
  for (const Loop &Around : E.Loops)
    if (Counters.contains(Around.Counter) && !Space.find(Around.Counter))
      limitIterations(Space, Around);
  return Space;
}

Answer Threads::find(const Sample &S, const Event &E, llvm::ArrayRef<Term> Conditions,
                     Adjustment Adjust) const {
  return Values.isSpent() ? Answer::GaveUp
                          : solve(Values, of(S, E, Conditions, Adjust), Conditions);
}

Answer Threads::findAt(const Sample &S, const Event &E, llvm::ArrayRef<Term> Conditions, Term Leaf,
                       Integer Index) const {
  return find(S, E, Conditions, [&](Box &Space) { Space.pin(Leaf, Index); });
}

Answer Threads::touches(const Sample &S, const BoundAccess &A, Integer Offset,
                        Adjustment Adjust) const {
  if (!A.isLocated())
    return Answer::GaveUp;
  Term Wanted = probe(Offset);
  llvm::SmallVector<Term, 8> Conditions{
      Terms.binary(Op::LessEqual, A.Offset, Wanted),
      Terms.binary(Op::Less, Wanted, Terms.wide(Op::Add, A.Offset, Terms.constant(A.Bytes)))};
  llvm::append_range(Conditions, knownGuards(A, 0, DataGuards::Ignore).Modelled);
  return find(S, A, Conditions, Adjust);
}

Answer Threads::takes(const Sample &S, const Event &E, Term Coordinate, Op Relation,
                      Integer Value) const {
  llvm::SmallVector<Term> Conditions{Terms.binary(Relation, probe(Value), Coordinate)};
  if (Relation == Op::Less && !Coordinate->Type.Signed)
    Conditions.push_back(Terms.binary(Op::LessEqual, Coordinate,
                                      Terms.constant(lastPlaceOf(Coordinate), Coordinate->Type)));
  TermSet Counters = directLeavesOf(Coordinate, OnCounter);
  for (const Guard &G : E.Guards)
    if (!G.Condition->uses(OnOpaque | OnThread) &&
        intersect(Counters, directLeavesOf(G.Condition, OnCounter)))
      Conditions.push_back(G.Condition);
  return find(S, E, Conditions);
}

Thread Threads::current() const {
  Thread T;
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
    T.BlockIdx[Axis] = Values.range(Terms.special(Register::BlockIdx, Axis)).Low;
    T.ThreadIdx[Axis] = Values.range(Terms.special(Register::ThreadIdx, Axis)).Low;
  }
  return T;
}

Term Threads::probe(Integer Value) const {
  Values.set(Probe, Value);
  return Probe;
}

} // namespace dimcheck
