// The operators of TermPool, with the identities that they apply.

#include "model/Arithmetic.h"
#include "model/TermPool.h"

namespace dimcheck {

static bool isComparison(Op Kind) { return Kind >= Op::Less && Kind <= Op::Equal; }

static bool commutes(Op Kind) {
  return Kind == Op::Add || Kind == Op::Mul || Kind == Op::Equal ||
         (Kind >= Op::BitAnd && Kind <= Op::Max);
}

/// Strips the conversions that change no value.
static Term narrowest(Term T) {
  while (T->Kind == Op::Cast && !T->Type.Float && !T->lhs()->Type.Float &&
         T->Type.min() <= T->lhs()->Type.min() && T->Type.max() >= T->lhs()->Type.max())
    T = T->lhs();
  return T;
}

Term TermPool::cast(Term T, NumberType Type) {
  if (T->Type == Type)
    return T;
  if (Type == BoolType)
    return negation(binary(Op::Equal, T, constant(0, T->Type)));
  if (T->isConstant())
    if (auto Result = compute(Op::Cast, Type, T->Type, T->Value, 0))
      return constant(*Result, Type);
  if (!Type.Float && isConvertedInteger(T) && T->uses(OnVarying))
    return cast(T->lhs(), Type);
  if (Term Inner = narrowest(T); Inner != T)
    return cast(Inner, Type);
  if (T->Kind == Op::Cast && T->lhs()->Type == Type && !Type.Float && !T->Type.Float &&
      T->Type.Bits >= Type.Bits)
    return T->lhs();
  return make(Op::Cast, Type, T);
}

Term TermPool::unary(Op Kind, Term A) {
  if (Kind == Op::Not)
    A = cast(A, BoolType);
  if (A->isConstant())
    if (auto Result = compute(Kind, A->Type, A->Type, A->Value, 0))
      return constant(*Result, A->Type);
  if (Kind != Op::Not)
    return make(Kind, A->Type, A);
  switch (A->Kind) {
  case Op::Not:
    return A->lhs();
  case Op::Less:
    return binary(Op::LessEqual, A->rhs(), A->lhs());
  case Op::LessEqual:
    return binary(Op::Less, A->rhs(), A->lhs());
  default:
    return make(Op::Not, BoolType, A);
  }
}

Term TermPool::simplifyArithmetic(Op Kind, Term A, Term B) {
  if (A == B && (Kind == Op::Min || Kind == Op::Max))
    return A;
  if (A->Type.Float)
    return nullptr;
  if ((Kind == Op::BitAnd || Kind == Op::BitOr) && narrowest(A)->Type == BoolType &&
      narrowest(B)->Type == BoolType)
    return cast(binary(Kind == Op::BitAnd ? Op::And : Op::Or, narrowest(A), narrowest(B)), A->Type);
  if (A == B && Kind == Op::Sub)
    return constant(0, A->Type);
  if (B->is(0) && (Kind == Op::Mul || Kind == Op::BitAnd))
    return B;
  if (B->is(0) && (Kind == Op::Add || Kind == Op::Sub || Kind == Op::Shl || Kind == Op::Shr ||
                   Kind == Op::BitOr || Kind == Op::BitXor))
    return A;
  if (B->is(1) && (Kind == Op::Mul || Kind == Op::Div))
    return A;
  if (B->is(1) && Kind == Op::Rem)
    return constant(0, A->Type);
  // n + 256 - 1 reads better as n + 255.
  if ((Kind == Op::Add || Kind == Op::Sub) && B->isConstant() && A->Kind == Op::Add &&
      A->rhs()->isConstant() && (Kind == Op::Add || A->rhs()->Value >= B->Value))
    return binary(Op::Add, A->lhs(), binary(Kind, A->rhs(), B));
  return nullptr;
}

Term TermPool::simplifyComparison(Op Kind, Term A, Term B) {
  if (A->Type.Float) {
    // An index is compared with a size, or with what the launch may show to be one, or with data.
    if (!A->uses(OnVarying) && !B->uses(OnVarying))
      return nullptr;
    if (isConvertedInteger(A) && isConvertedInteger(B))
      return binary(Kind, cast(A->lhs(), LongType), cast(B->lhs(), LongType));
    bool IsOpen = A->Kind == Op::Parameter || B->Kind == Op::Parameter;
    return IsOpen ? nullptr : leaf(Op::Data, BoolType, "data", {A, B});
  }
  if (A == B)
    return boolean(Kind != Op::Less);
  if (Kind != Op::Equal || !B->isConstant())
    return nullptr;
  Term Inner = narrowest(A);
  if (Inner->Type == BoolType && (B->is(0) || B->is(1)))
    return B->is(1) ? Inner : negation(Inner);
  if (Inner->Kind == Op::Select &&
      (Inner->Operands[1]->isConstant() || Inner->Operands[2]->isConstant()))
    return select(Inner->lhs(), binary(Kind, Inner->Operands[1], B),
                  binary(Kind, Inner->Operands[2], B));
  return nullptr;
}

Term TermPool::simplifyLogic(Op Kind, Term A, Term B) {
  bool Absorbing = Kind == Op::Or;
  if (A->is(Absorbing) || B->is(Absorbing))
    return boolean(Absorbing);
  if (A->isConstant())
    return B;
  if (B->isConstant() || A == B)
    return A;
  Term NotA = negation(A);
  if (NotA == B)
    return boolean(Absorbing);
  // a || (!a && b) is a || b.
  if (Kind == Op::Or && B->Kind == Op::And && B->lhs() == NotA)
    return binary(Op::Or, A, B->rhs());
  return nullptr;
}

Term TermPool::binary(Op Kind, Term A, Term B) {
  bool Logical = Kind == Op::And || Kind == Op::Or;
  if (Logical)
    A = cast(A, BoolType);
  if (A->Type.Float != B->Type.Float || (!isComparison(Kind) && Kind != Op::Shl && Kind != Op::Shr))
    B = cast(B, A->Type);
  NumberType Type = isComparison(Kind) ? BoolType : A->Type;
  if (A->isConstant() && B->isConstant()) {
    auto Result = compute(Kind, Type, A->Type, A->Value, B->Value);
    return Result ? constant(*Result, Type)
                  : unknown(Type, Reason::Unsupported, "an operation has no defined result", 0);
  }
  if (commutes(Kind) && A->isConstant())
    std::swap(A, B);
  Term Simple = nullptr;
  if (Logical)
    Simple = simplifyLogic(Kind, A, B);
  else
    Simple = isComparison(Kind) ? simplifyComparison(Kind, A, B) : simplifyArithmetic(Kind, A, B);
  return Simple ? Simple : make(Kind, Type, A, B);
}

static bool sameValue(Term A, Term B) {
  return A->isConstant() && B->isConstant() ? A->Value == B->Value : narrowest(A) == narrowest(B);
}

Term TermPool::select(Term Condition, Term Then, Term Else) {
  Condition = cast(Condition, BoolType);
  Else = cast(Else, Then->Type);
  if (Condition->isConstant())
    return Condition->Value ? Then : Else;
  if (Then == Else)
    return Then;
  if (Condition->Kind == Op::Not)
    return select(Condition->lhs(), Else, Then);
  if (Then->Type == BoolType)
    return binary(Op::Or, binary(Op::And, Condition, Then),
                  binary(Op::And, negation(Condition), Else));
  if (Condition->Kind == Op::Less || Condition->Kind == Op::LessEqual) {
    if (sameValue(Condition->lhs(), Then) && sameValue(Condition->rhs(), Else))
      return binary(Op::Min, Then, Else);
    if (sameValue(Condition->lhs(), Else) && sameValue(Condition->rhs(), Then))
      return binary(Op::Max, Then, Else);
    // As in `if (end > count) end = count`, where only one of the two is unsigned.
    if (Term A = Condition->lhs(), B = Condition->rhs();
        A->Type == B->Type && !A->Type.Float && !Then->Type.Float) {
      Term First = cast(A, Then->Type), Second = cast(B, Then->Type);
      if (First == Then ? Second == Else : First == Else && Second == Then)
        return cast(binary(First == Then ? Op::Min : Op::Max, A, B), Then->Type);
    }
  }
  return make(Op::Select, Then->Type, Condition, Then, Else);
}

} // namespace dimcheck
