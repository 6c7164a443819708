#include "analysis/search/LocalSearch.h"
#include <numeric>

namespace dimcheck {
namespace {

using Move = std::pair<Term, Integer>;

/// Finds the changes of single inputs that would give a term a wanted value.
class Inverter {
public:
  explicit Inverter(Valuation &Values) : Values(Values) {}

  void want(Term T, Integer Wanted);

  llvm::SmallVector<Move, 16> Moves;

private:
  void wantOfComparison(Term T, Integer Left, Integer Right, bool Wanted);
  void wantOfArithmetic(Term T, Integer Left, Integer Right, Integer Wanted);

  Valuation &Values;
  unsigned VisitsLeft = 400;
};

} // namespace

void Inverter::wantOfComparison(Term T, Integer Left, Integer Right, bool Wanted) {
  if (T->Kind == Op::Equal) {
    want(T->lhs(), Wanted ? Right : Right + 1);
    want(T->rhs(), Wanted ? Left : Left + 1);
    return;
  }
  // How far the left side has to be above the right one, or below it.
  Integer Gap = T->Kind == Op::Less ? -Integer(Wanted) : Integer(!Wanted);
  want(T->lhs(), Right + Gap);
  want(T->rhs(), Left - Gap);
}

void Inverter::wantOfArithmetic(Term T, Integer Left, Integer Right, Integer Wanted) {
  auto Either = [&](Integer ForLeft, Integer ForRight) {
    want(T->lhs(), ForLeft);
    want(T->rhs(), ForRight);
  };
  auto Cofactor = [&](Integer Factor) { return Factor > 0 ? (Wanted + Factor - 1) / Factor : 1; };
  Integer Unit = T->Kind == Op::BitAnd ? Right + 1 : Right;
  switch (T->Kind) {
  case Op::Add:
    return Either(Wanted - Right, Wanted - Left);
  case Op::Sub:
    return Either(Wanted + Right, Left - Wanted);
  case Op::Mul:
    return Either(Cofactor(Right), Cofactor(Left));
  case Op::Div:
    return Either(Wanted * Right, Wanted > 0 ? Left / Wanted : Left + 1);
  case Op::Rem:
  case Op::BitAnd:
    if (Unit <= 0)
      return want(T->rhs(), 1);
    want(T->lhs(), (Left / Unit + 1) * Unit + Wanted);
    return Either(Left / Unit * Unit + Wanted,
                  std::gcd(static_cast<int64_t>(Left - Wanted), static_cast<int64_t>(Unit)));
  case Op::Shl:
  case Op::Shr:
    if (Right >= 0 && Right < 32)
      want(T->lhs(), T->Kind == Op::Shl ? Wanted >> Right : Wanted * (Integer(1) << Right));
    return;
  default:
    return Either(Wanted, Wanted);
  }
}

void Inverter::want(Term T, Integer Wanted) {
  if (VisitsLeft == 0 || !T->uses(OnInput) || Wanted > IntType.max() || Wanted < -IntType.max())
    return;
  --VisitsLeft;
  if (!T->Type.Float && Values.value(T) == Wanted)
    return;
  if (T->isLeaf()) {
    if (T->Kind == Op::Input && Wanted >= 0 && Wanted <= T->Type.max() &&
        !llvm::is_contained(Moves, Move(T, Wanted)))
      Moves.emplace_back(T, Wanted);
  } else if (T->Kind == Op::Select) {
    bool Taken = Values.holds(T->lhs());
    want(T->Operands[Taken ? 1 : 2], Wanted);
    want(T->lhs(), !Taken);
  } else if (!T->rhs()) {
    want(T->lhs(), T->Kind == Op::Not ? !Wanted : T->Kind == Op::Sqrt ? Wanted * Wanted : Wanted);
  } else if (T->Kind == Op::And || T->Kind == Op::Or) {
    want(T->lhs(), Wanted);
    want(T->rhs(), Wanted);
  } else if (std::optional<Integer> Left = Values.value(T->lhs()), Right = Values.value(T->rhs());
             Left && Right && !T->lhs()->Type.Float) {
    if (T->Type == BoolType)
      wantOfComparison(T, *Left, *Right, Wanted);
    else if (std::max({*Left, -*Left, *Right, -*Right}) <= LongType.max() / 2)
      wantOfArithmetic(T, *Left, *Right, Wanted);
  }
}

/// About how many comparisons must turn for \p Condition to be \p Wanted.
static unsigned distance(Valuation &Values, Term Condition, bool Wanted, unsigned Depth = 0) {
  static constexpr unsigned MaxDepth = 12;
  if (!Values.range(Condition).is(!Wanted))
    return 0;
  if (Condition->Kind == Op::Not)
    return distance(Values, Condition->lhs(), !Wanted, Depth);
  if (Depth == MaxDepth || (Condition->Kind != Op::And && Condition->Kind != Op::Or))
    return 1;
  unsigned Left = distance(Values, Condition->lhs(), Wanted, Depth + 1);
  unsigned Right = distance(Values, Condition->rhs(), Wanted, Depth + 1);
  return (Condition->Kind == Op::And) == Wanted ? Left + Right : std::min(Left, Right);
}

std::optional<Assignment> searchLocally(InputSpace &Space, Valuation &Values, Assignment From,
                                        Term Kept) {
  static constexpr uint64_t MaxMoves = 100, Steps = 60000;
  llvm::ArrayRef<Term> Conditions = Space.conditions();
  // A condition weighs more each time that it is found to fail, which leads out of dead ends.
  std::vector<unsigned> Weights(Conditions.size(), 1);
  auto Cost = [&] {
    unsigned Sum = 0;
    for (auto [Condition, Weight] : llvm::zip(Conditions, Weights))
      Sum += Space.allows(Condition) ? 0 : Weight * std::max(distance(Values, Condition, true), 1U);
    return Sum;
  };
  uint64_t Limit = Values.work() + Steps;
  for (unsigned Made = 0; Made < MaxMoves && Values.work() < Limit; ++Made) {
    Space.apply(From);
    llvm::SmallVector<size_t> Failing;
    for (auto [Index, Condition] : llvm::enumerate(Conditions))
      if (!Space.allows(Condition))
        Failing.push_back(Index);
    if (Failing.empty())
      return From;
    size_t Chosen = Failing[Made % Failing.size()];
    ++Weights[Chosen];
    Inverter Back(Values);
    Back.want(Conditions[Chosen], 1);
    std::optional<std::pair<unsigned, Assignment>> Best;
    for (auto [Input, Value] : Back.Moves) {
      if (Input == Kept || Input->Origin == InputKind::Device)
        continue;
      Assignment Next = From;
      Next[Space.indexOf(Input)] = Value;
      Space.apply(Next);
      // Most launches mean nothing for a size of zero.
      unsigned Own = 2 * Cost() + (Value == 0 && Input->Type != BoolType ? 3 : 0);
      if (!Best || Own < Best->first)
        Best = {Own, std::move(Next)};
    }
    if (Best)
      From = std::move(Best->second);
  }
  return std::nullopt;
}

} // namespace dimcheck
