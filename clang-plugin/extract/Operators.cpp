// The part of Interpreter that applies built-in operators.

#include "extract/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace dimcheck {

Term Interpreter::combine(Op Kind, Term A, Term B) {
  if (!Kernel || !A->Type.Float || (A->isConstant() && B->isConstant()))
    return Terms.binary(Kind, A, B);
  bool Compares = Kind == Op::Less || Kind == Op::LessEqual || Kind == Op::Equal;
  // Only what it comes from matters, so one leaf can stand for a long computation.
  if (!Compares && A->Kind == Op::Data && (A->Reach | B->Reach) == A->Reach)
    return A;
  return Terms.leaf(Op::Data, Compares ? BoolType : A->Type, "data", {A, B});
}

Term Interpreter::convert(Term T, NumberType Type) {
  if (Kernel && (T->Type.Float || Type.Float) && !T->isConstant())
    return Terms.leaf(Op::Data, Type, "data", T);
  return Terms.cast(T, Type);
}

Value Interpreter::evaluateUnary(const UnaryOperator *E) {
  const Expr *Operand = E->getSubExpr();
  if (E->isIncrementDecrementOp()) {
    Value Place = evaluate(Operand);
    Value Old = load(Place, Operand->getType(), Operand);
    Op Direction = E->isIncrementOp() ? Op::Add : Op::Sub;
    Value New = Old;
    if (Old.isPointer())
      New = advance(Old, Terms.constant(1), Operand->getType()->getPointeeType(), Direction);
    else if (Old.isNumber())
      New = Value::number(combine(Direction, Old.Number, Terms.constant(1, IntType)));
    store(Place, New, Operand->getType(), Operand);
    if (E->isGLValue())
      return Place;
    return E->isPrefix() ? New : Old;
  }
  switch (E->getOpcode()) {
  case UO_Deref:
    return Objects.asPointer(evaluate(Operand));
  case UO_LNot:
    return Value::number(Terms.negation(number(Operand)));
  case UO_Minus: {
    Term T = number(Operand);
    return Value::number(combine(Op::Sub, Terms.constant(0, T->Type), T));
  }
  case UO_Not: {
    Term T = number(Operand);
    return Value::number(combine(Op::BitXor, T, Terms.constant(-1)));
  }
  default:
    return evaluate(Operand);
  }
}

Term Interpreter::compare(BinaryOperatorKind Kind, Term A, Term B) {
  switch (Kind) {
  case BO_LT:
    return combine(Op::Less, A, B);
  case BO_GT:
    return combine(Op::Less, B, A);
  case BO_LE:
    return combine(Op::LessEqual, A, B);
  case BO_GE:
    return combine(Op::LessEqual, B, A);
  case BO_EQ:
    return combine(Op::Equal, A, B);
  default:
    return Terms.negation(combine(Op::Equal, A, B));
  }
}

Value Interpreter::comparePointers(BinaryOperatorKind Kind, const Value &A, const Value &B) {
  if (A.NonNull->is(0) || B.NonNull->is(0))
    return Value::number(compare(Kind, A.NonNull, B.NonNull));
  if (A.Target == B.Target)
    return Value::number(compare(Kind, A.Number, B.Number));
  return Value::number(Terms.unknown(BoolType, "two pointers are compared", {A.Number, B.Number}));
}

static Op operationOf(BinaryOperatorKind Kind) {
  switch (Kind) {
  case BO_Add:
    return Op::Add;
  case BO_Sub:
    return Op::Sub;
  case BO_Mul:
    return Op::Mul;
  case BO_Div:
    return Op::Div;
  case BO_Rem:
    return Op::Rem;
  case BO_Shl:
    return Op::Shl;
  case BO_Shr:
    return Op::Shr;
  case BO_And:
    return Op::BitAnd;
  case BO_Or:
    return Op::BitOr;
  case BO_Xor:
    return Op::BitXor;
  default:
    return Op::Unknown;
  }
}

Value Interpreter::arithmetic(const BinaryOperator *E, BinaryOperatorKind Kind, const Value &A,
                              const Value &B) {
  QualType Left = E->getLHS()->getType();
  bool Compares = BinaryOperator::isRelationalOp(Kind) || BinaryOperator::isEqualityOp(Kind);
  Op Operation = operationOf(Kind);
  if (A.isPointer() && B.isPointer() && Compares)
    return comparePointers(Kind, A, B);
  if (A.isPointer() && B.isPointer() && A.Target == B.Target && Left->isPointerType())
    return Value::number(Terms.wide(Op::Div, Terms.wide(Op::Sub, A.Number, B.Number),
                                    Terms.constant(sizeOf(Left->getPointeeType(), context()))));
  if (A.isPointer() && B.isNumber())
    return advance(A, B.Number, Left->getPointeeType(), Operation);
  if (A.isNumber() && B.isPointer())
    return advance(B, A.Number, E->getRHS()->getType()->getPointeeType());
  if (!A.isNumber() || !B.isNumber() || (!Compares && Operation == Op::Unknown))
    return typed(Objects.unknown("an operator has no model", summaryOf({A, B})), E->getType());
  if (Compares)
    return Value::number(compare(Kind, A.Number, B.Number));

  Value Result = Value::number(combine(Operation, A.Number, B.Number));
  if (Operation == Op::Div)
    Result.From = {0, B.Number, E, A.Number, nullptr};
  else if (Operation == Op::Shr)
    Result.From.Divisor = Terms.binary(Op::Shl, Terms.constant(1), B.Number);
  else if (Operation == Op::Add || Operation == Op::Sub)
    Result.From.Divisor = A.From.Divisor ? A.From.Divisor : B.From.Divisor;
  return Result;
}

Value Interpreter::evaluateComma(const BinaryOperator *E) {
  CommaFinder &Commas = File.Index.commas();
  bool Local = !Kernel && Context == &File.Context;
  bool Repair = Local && File.RepairCommas && Commas.isFixable(E);
  bool Assigns = Local && Commas.keepsFirst(E);
  if (!Assigns && !(Local && dropsSize(E))) {
    evaluate(E->getLHS());
    return evaluate(E->getRHS());
  }

  SmallVector<const Expr *, 3> Operands = commaOperands(E);
  SmallVector<Value, 3> Sizes;
  Value Assigned = Assigns ? Objects.asPointer(evaluate(Operands.front())) : Value();
  if (Assigns)
    Sizes.push_back(Objects.field(load(Assigned, Operands.front()->getType(), E), "x"));
  for (const Expr *Operand : llvm::drop_begin(Operands, Assigns))
    Sizes.push_back(read(Operand));
  for (Value &Size : Sizes)
    Size.From.Commas = Objects.prepend(E, Size.From.Commas);
  if (!Repair && !Assigns)
    return resultOf(E, Sizes.back());

  Sizes.truncate(Repair ? Sizes.size() : 1);
  Sizes.resize(NumAxes, Value::number(Terms.constant(1, UnsignedType)));
  Value Shape = triple(Sizes[0], Sizes[1], Sizes[2]);
  if (Assigns)
    store(Assigned, Shape, Operands.front()->getType(), E);
  return E->isGLValue() ? temporary(Shape) : Shape;
}

Value Interpreter::evaluateAssignment(const BinaryOperator *E) {
  const Expr *Target = E->getLHS();
  llvm::SaveAndRestore Naming(Assigning, E);
  Value New = read(E->getRHS());
  Value Place = evaluate(Target);
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(E)) {
    Value Old = load(Place, Target->getType(), Target);
    std::optional<NumberType> Common = numberType(Compound->getComputationLHSType(), context());
    NumberType Stored = Old.isNumber() ? Old.Number->Type : IntType;
    if (Old.isNumber() && Common)
      Old.Number = convert(Old.Number, *Common);
    New = arithmetic(E, BinaryOperator::getOpForCompoundAssignment(E->getOpcode()), Old, New);
    if (New.isNumber())
      New.Number = convert(New.Number, Stored);
  }
  New.From.Division = nullptr;
  New.From.Chosen = locationOf(Target);
  if (const auto *Ref = dyn_cast<DeclRefExpr>(Target))
    noteDefinition(New, nameOf(Ref->getDecl()), Ref->getLocation());
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Target->IgnoreParens()))
    for (const Expr *Arm : {Choice->getTrueExpr(), Choice->getFalseExpr()})
      Objects.forgetPointees(evaluate(Arm), Op::Unknown, "a choice of variables is assigned to");
  store(Place, New, Target->getType(), Target);
  return E->isGLValue() ? Place : New;
}

Value Interpreter::evaluateBinary(const BinaryOperator *E) {
  if (E->isAssignmentOp())
    return evaluateAssignment(E);
  if (E->isCommaOp())
    return evaluateComma(E);
  if (E->isLogicalOp()) {
    bool Both = E->getOpcode() == BO_LAnd;
    Term Left = condition(E->getLHS());
    Term Right = Terms.boolean(!Both);
    auto Continue = [&] {
      Right = condition(E->getRHS());
      return Value();
    };
    Flow.branch(Both ? Left : Terms.negation(Left), locationOf(E), Continue,
                [] { return Value(); });
    return Value::number(Terms.binary(Both ? Op::And : Op::Or, Left, Right));
  }
  if (E->isPtrMemOp())
    return unknown(E, "a pointer to member has no model");
  Value A = read(E->getLHS());
  return arithmetic(E, E->getOpcode(), A, read(E->getRHS()));
}

} // namespace dimcheck
