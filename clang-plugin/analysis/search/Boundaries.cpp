#include "analysis/search/Boundaries.h"
#include <numeric>

namespace dimcheck {

/// The constants that \p T has been divided by already, multiplied up.
static Integer earlierDivisors(Term T) {
  T = withoutCasts(T);
  if (T->Kind != Op::Div || !T->rhs()->isConstant() || T->Type.Float || T->rhs()->Value > 1 << 10)
    return 1;
  return std::min<Integer>(T->rhs()->Value * earlierDivisors(T->lhs()), 1 << 20);
}

Boundaries boundariesOf(Term Input, llvm::ArrayRef<Term> Watched) {
  static constexpr Integer LargestUnit = 1 << 20;
  Boundaries Result;
  walk(Watched, [&](Term T) {
    if (T->isLeaf() || !T->uses(OnInput))
      return false;
    bool Shifts = T->Kind == Op::Shr;
    bool Divides = T->Kind == Op::Div || T->Kind == Op::Rem || Shifts;
    if ((!Divides && (T->Kind < Op::Min || T->Kind > Op::Equal)) || T->lhs()->Type.Float)
      return true;
    Term Constant = T->rhs()->isConstant() ? T->rhs() : T->lhs();
    if (!Constant->isConstant() || !directInputsOf(T).contains(Input))
      return true;
    Integer Value = Shifts ? Integer(1) << (Constant->Value & 31) : Constant->Value;
    if (!Divides) {
      Result.Branches.append({Value + 1, Value, Value - 1});
      return true;
    }
    Value *= earlierDivisors(T->lhs());
    Result.Divisors.append({Value + 1, Value, 2 * Value + 1});
    if (Value > 0 && Value <= LargestUnit && Result.Unit <= LargestUnit)
      Result.Unit = std::lcm(static_cast<int64_t>(Result.Unit), static_cast<int64_t>(Value));
    return true;
  });
  return Result;
}

Integer lastThat(Integer Low, Integer High, llvm::function_ref<bool(Integer)> Holds) {
  while (Low < High) {
    Integer Middle = High - (High - Low) / 2;
    if (Holds(Middle))
      Low = Middle;
    else
      High = Middle - 1;
  }
  return Low;
}

Integer leastThat(Integer From, llvm::function_ref<bool(Integer)> Fails) {
  for (Integer Works = 0; From - Works > 1;) {
    Integer Tried = std::min(2 * Works + 1, Works + (From - Works) / 2);
    (Fails(Tried) ? From : Works) = Tried;
  }
  return From;
}

} // namespace dimcheck
