#include "analysis/search/Solver.h"

namespace dimcheck {

Variable *Box::find(Term Leaf) {
  auto *Found = llvm::find_if(Variables, [&](const Variable &V) { return V.Leaf == Leaf; });
  return Found == Variables.end() ? nullptr : Found;
}

void Box::set(Term Leaf, Integer Low, Integer High) {
  Variable *Known = find(Leaf);
  (Known ? *Known : Variables.emplace_back()) = {Leaf, Low, High};
}

void Box::pin(const Box &Point) {
  for (const Variable &V : Point.Variables)
    pin(V.Leaf, V.Low);
}

void Box::apply(Valuation &Values) const {
  for (const Variable &V : Variables)
    Values.set(V.Leaf, V.Low, V.High);
}

namespace {

struct Search {
  Answer explore();

  Valuation &Values;
  Box Space;
  llvm::ArrayRef<Term> Conditions;
  unsigned BoxesLeft;
};

} // namespace

Answer Search::explore() {
  if (BoxesLeft == 0)
    return Answer::GaveUp;
  --BoxesLeft;
  bool Open = false;
  Variable *Split = nullptr;
  for (Term Condition : Conditions) {
    Range R = Values.range(Condition);
    if (R.is(0))
      return Answer::None;
    Open |= !R.isPoint();
    if (!R.isPoint() && !Split)
      Split = Space.find(R.Widest);
  }
  if (!Open) {
    for (const Variable &V : Space.Variables)
      Values.set(V.Leaf, V.Low);
    return Answer::Found;
  }
  if (!Split || Split->Low == Split->High)
    return Answer::GaveUp;

  const Variable Whole = *Split;
  Integer Middle = Whole.Low + (Whole.High - Whole.Low) / 2;
  Answer Result = Answer::None;
  for (auto [Low, High] : {std::pair(Whole.Low, Middle), std::pair(Middle + 1, Whole.High)}) {
    *Split = {Whole.Leaf, Low, High};
    Values.set(Whole.Leaf, Low, High);
    Answer Half = explore();
    if (Half == Answer::Found)
      return Half;
    if (Half == Answer::GaveUp)
      Result = Half;
  }
  *Split = Whole;
  Values.set(Whole.Leaf, Whole.Low, Whole.High);
  return Result;
}

Answer solve(Valuation &Values, Box Space, llvm::ArrayRef<Term> Conditions, unsigned MaxBoxes) {
  Space.apply(Values);
  bool Partial = Space.Partial;
  Answer Result = Search{Values, std::move(Space), Conditions, MaxBoxes}.explore();
  return Result == Answer::None && Partial ? Answer::GaveUp : Result;
}

} // namespace dimcheck
