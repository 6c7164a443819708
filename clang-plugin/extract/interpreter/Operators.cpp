// Applies built-in operators.

#include "extract/interpreter/Evaluation.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace dimcheck {

/// Whether the floating-point value \p T is a formula of integers, as in `ceilf(n / 16.f)`.
static bool isFormula(Term T) { return T->isConstant() || (!T->isLeaf() && !T->uses(OnOpaque)); }

Term combine(Machine &M, Op Kind, Term A, Term B) {
  if (!M.Kernel || !A->Type.Float)
    return M.Terms.binary(Kind, A, B);
  // Beyond a quotient, what a thread computes from its index is a position in space, not in memory.
  bool Varies = A->uses(OnVarying) || B->uses(OnVarying);
  if (isFormula(A) && (isFormula(B) || !B->Type.Float) && !B->uses(OnOpaque) &&
      (!Varies || Kind == Op::Div))
    return M.Terms.binary(Kind, A, B);
  auto MayBeInteger = [](Term T) {
    return T->Kind == Op::Parameter || (isConvertedInteger(T) && !T->uses(OnOpaque));
  };
  if ((Kind == Op::Less || Kind == Op::LessEqual) && Varies && MayBeInteger(A) && MayBeInteger(B))
    return M.Terms.binary(Kind, A, B);
  bool Compares = Kind == Op::Less || Kind == Op::LessEqual || Kind == Op::Equal;
  // Only what it comes from matters, so one leaf can stand for a long computation.
  if (!Compares && A->Kind == Op::Data && (A->Reach | B->Reach) == A->Reach &&
      !B->reaches(OnExchange))
    return A;
  return M.Terms.leaf(Op::Data, Compares ? BoolType : A->Type, "data", {A, B});
}

Term convert(Machine &M, Term T, NumberType Type) {
  if (M.Kernel && (T->Type.Float ? !isFormula(T) : Type.Float && T->uses(OnOpaque)))
    return M.Terms.leaf(Op::Data, Type, "data", T);
  return M.Terms.cast(T, Type);
}

Value evaluateUnary(Machine &M, const UnaryOperator *E) {
  const Expr *Operand = E->getSubExpr();
  if (E->isIncrementDecrementOp()) {
    Value Place = evaluate(M, Operand);
    Value Old = load(M, Place, Operand->getType(), Operand);
    Op Direction = E->isIncrementOp() ? Op::Add : Op::Sub;
    Value New = Old;
    if (Old.isPointer())
      New = advance(M, Old, M.Terms.constant(1), Operand->getType()->getPointeeType(), Direction);
    else if (Old.isNumber())
      New = Value::number(combine(M, Direction, Old.Number, M.Terms.constant(1, IntType)));
    store(M, Place, New, Operand->getType(), Operand);
    if (E->isGLValue())
      return Place;
    return E->isPrefix() ? New : Old;
  }
  switch (E->getOpcode()) {
  case UO_Deref:
    return M.Objects.asPointer(evaluate(M, Operand));
  case UO_LNot:
    return Value::number(M.Terms.negation(number(M, Operand)));
  case UO_Minus: {
    Term T = number(M, Operand);
    return Value::number(combine(M, Op::Sub, M.Terms.constant(0, T->Type), T));
  }
  case UO_Not: {
    Term T = number(M, Operand);
    return Value::number(combine(M, Op::BitXor, T, M.Terms.constant(-1)));
  }
  default:
    return evaluate(M, Operand);
  }
}

Term compare(Machine &M, BinaryOperatorKind Kind, Term A, Term B) {
  switch (Kind) {
  case BO_LT:
    return combine(M, Op::Less, A, B);
  case BO_GT:
    return combine(M, Op::Less, B, A);
  case BO_LE:
    return combine(M, Op::LessEqual, A, B);
  case BO_GE:
    return combine(M, Op::LessEqual, B, A);
  case BO_EQ:
    return combine(M, Op::Equal, A, B);
  default:
    return M.Terms.negation(combine(M, Op::Equal, A, B));
  }
}

Value comparePointers(Machine &M, BinaryOperatorKind Kind, const Value &A, const Value &B) {
  if (A.NonNull->is(0) || B.NonNull->is(0))
    return Value::number(compare(M, Kind, A.NonNull, B.NonNull));
  if (A.Target == B.Target)
    return Value::number(compare(M, Kind, A.Number, B.Number));
  return Value::number(M.Objects.unknownCondition(Reason::UntrackedMemory,
                                                  "two pointers are compared",
                                                  {A.Number, B.Number, A.NonNull, B.NonNull}));
}

std::optional<Value> pointerDistance(Machine &M, const Value &From, const Value &To,
                                     QualType Element) {
  Term Each = M.Terms.constant(sizeOf(Element, M.At.context()));
  if (From.Target == To.Target)
    return Value::number(
        M.Terms.wide(Op::Div, M.Terms.wide(Op::Sub, To.Number, From.Number), Each));
  // The two ends of a range that the caller chose. In other units, its length is another input.
  if (!M.Host || !From.Target->Preexisting || !To.Target->Preexisting || !From.Number->is(0) ||
      !To.Number->is(0))
    return std::nullopt;
  return M.Known.ask(Question(From.Target).add(To.Target).add(Each), [&] {
    return Value::number(M.Terms.input(
        LongType, M.Terms.save(To.Target->Name + " - " + From.Target->Name), InputKind::Size));
  });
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

static Value arithmetic(Machine &M, const BinaryOperator *E, BinaryOperatorKind Kind,
                        const Value &A, const Value &B) {
  QualType Left = E->getLHS()->getType();
  bool Compares = BinaryOperator::isRelationalOp(Kind) || BinaryOperator::isEqualityOp(Kind);
  Op Operation = operationOf(Kind);
  if (A.isPointer() && B.isPointer() && Compares)
    return comparePointers(M, Kind, A, B);
  if (A.isPointer() && B.isPointer() && Left->isPointerType())
    if (std::optional<Value> Apart = pointerDistance(M, B, A, Left->getPointeeType()))
      return *Apart;
  if (A.isPointer() && B.isNumber())
    return advance(M, A, B.Number, Left->getPointeeType(), Operation);
  if (A.isNumber() && B.isPointer())
    return advance(M, B, A.Number, E->getRHS()->getType()->getPointeeType());
  if (!A.isNumber() || !B.isNumber() || (!Compares && Operation == Op::Unknown))
    return typed(M,
                 M.Objects.unknown(Reason::Unsupported, "an operator has no model",
                                   M.Objects.summaryOf({A, B})),
                 E->getType());
  if (Compares)
    return Value::number(compare(M, Kind, A.Number, B.Number));

  Value Result = Value::number(combine(M, Operation, A.Number, B.Number));
  if (Operation == Op::Div)
    Result.From = {0, B.Number, M.At.isVisible() ? E : nullptr, A.Number, nullptr};
  else if (Operation == Op::Shr)
    Result.From.Divisor = M.Terms.binary(Op::Shl, M.Terms.constant(1), B.Number);
  else if (Operation == Op::Add || Operation == Op::Sub)
    Result.From.Divisor = A.From.Divisor ? A.From.Divisor : B.From.Divisor;
  Result.From.Passed = A.From.Passed || B.From.Passed;
  return Result;
}

static Value evaluateComma(Machine &M, const BinaryOperator *E) {
  CommaFinder &Commas = M.File.index().commas();
  bool Local = !M.Kernel && M.At.isHome();
  bool Repair = Local && M.File.repairsCommas() && Commas.isFixable(E);
  bool Assigns = Local && Commas.keepsFirst(E);
  if (!Assigns && !(Local && dropsSize(E))) {
    evaluate(M, E->getLHS());
    return evaluate(M, E->getRHS());
  }

  SmallVector<const Expr *, 3> Operands = commaOperands(E);
  SmallVector<Value, 3> Sizes;
  Value Assigned = Assigns ? M.Objects.asPointer(evaluate(M, Operands.front())) : Value();
  if (Assigns)
    Sizes.push_back(M.Objects.field(load(M, Assigned, Operands.front()->getType(), E), "x"));
  for (const Expr *Operand : llvm::drop_begin(Operands, Assigns))
    Sizes.push_back(read(M, Operand));
  for (Value &Size : Sizes)
    Size.From.Commas = M.Objects.prepend(E, Size.From.Commas);
  if (!Repair && !Assigns)
    return resultOf(M, E, Sizes.back());

  Sizes.truncate(Repair ? Sizes.size() : 1);
  Sizes.resize(NumAxes, Value::number(M.Terms.constant(1, UnsignedType)));
  Value Shape = triple(Sizes[0], Sizes[1], Sizes[2]);
  if (Assigns)
    store(M, Assigned, Shape, Operands.front()->getType(), E);
  return E->isGLValue() ? M.Objects.temporary(Shape) : Shape;
}

static Value evaluateAssignment(Machine &M, const BinaryOperator *E) {
  const Expr *Target = E->getLHS();
  llvm::SaveAndRestore Naming(M.Scope.frame().Assigning, E);
  Value New = read(M, E->getRHS());
  Value Place = evaluate(M, Target);
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(E)) {
    Value Old = load(M, Place, Target->getType(), Target);
    std::optional<NumberType> Common =
        numberType(Compound->getComputationLHSType(), M.At.context());
    NumberType Stored = Old.isNumber() ? Old.Number->Type : IntType;
    if (Old.isNumber() && Common)
      Old.Number = convert(M, Old.Number, *Common);
    New = arithmetic(M, E, BinaryOperator::getOpForCompoundAssignment(E->getOpcode()), Old, New);
    if (New.isNumber())
      New.Number = convert(M, New.Number, Stored);
  }
  New.From.Division = nullptr;
  New.From.Chosen = M.At.locationOf(Target);
  if (const auto *Ref = dyn_cast<DeclRefExpr>(Target))
    noteDefinition(M, New, nameOf(Ref->getDecl()), Ref->getLocation());
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Target->IgnoreParens()))
    for (const Expr *Arm : {Choice->getTrueExpr(), Choice->getFalseExpr()})
      M.Objects.forgetPointees(
          evaluate(M, Arm),
          M.Objects.unknown(Reason::UntrackedMemory, "a choice of variables is assigned to"));
  if (const auto *Member = dyn_cast<BinaryOperator>(Target->IgnoreParens());
      Member && Member->isPtrMemOp())
    M.Objects.forgetPointees(
        evaluate(M, Member->getLHS()),
        M.Objects.unknown(Reason::UntrackedMemory, "a pointer to member is assigned to"));
  store(M, Place, New, Target->getType(), Target);
  return E->isGLValue() ? Place : New;
}

Value evaluateBinary(Machine &M, const BinaryOperator *E) {
  if (E->isAssignmentOp())
    return evaluateAssignment(M, E);
  if (E->isCommaOp())
    return evaluateComma(M, E);
  if (E->isLogicalOp()) {
    bool Both = E->getOpcode() == BO_LAnd;
    Term Left = condition(M, E->getLHS());
    Term Right = M.Terms.boolean(!Both);
    auto Continue = [&] {
      Right = condition(M, E->getRHS());
      return Value();
    };
    M.Flow.branch(Both ? Left : M.Terms.negation(Left), M.At.locationOf(E), Continue,
                  [] { return Value(); });
    return Value::number(M.Terms.binary(Both ? Op::And : Op::Or, Left, Right));
  }
  if (E->isPtrMemOp())
    return unsupported(M, E, "a pointer to member");
  Value A = read(M, E->getLHS());
  return arithmetic(M, E, E->getOpcode(), A, read(M, E->getRHS()));
}

} // namespace dimcheck
