// The part of Interpreter that takes expressions apart.

#include "extract/Interpreter.h"
#include "extract/ParseGaps.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace dimcheck {

bool Interpreter::step() {
  static constexpr unsigned MaxNesting = 600;
  if (Nesting > MaxNesting)
    Steps = std::max(Steps, StepLimit);
  // One step can make many terms, and they are what takes memory.
  static constexpr unsigned TermsPerStep = 4;
  unsigned Made = Terms.size() - std::exchange(TermsCounted, Terms.size());
  Steps += 1 + Made / TermsPerStep;
  if (Steps > StepLimit)
    Flow.stop();
  return Flow.reachable();
}

Value Interpreter::evaluate(const Expr *E) {
  if (!E || !step())
    return {};
  llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  return dispatch(E);
}

Value Interpreter::read(const Expr *E) {
  Value V = evaluate(E);
  if (!E || E->getType().isNull() || E->getType()->isFunctionType())
    return V;
  return E->isGLValue() ? load(V, E->getType(), E) : typed(std::move(V), E->getType());
}

Term Interpreter::number(const Expr *E) {
  Value V = read(E);
  if (V.isPointer())
    return V.NonNull;
  return V.isNumber() ? V.Number : Objects.asNumber(V, IntType);
}

Value Interpreter::resultOf(const Expr *E, Value V) {
  return E->isGLValue() ? temporary(std::move(V)) : typed(std::move(V), E->getType());
}

Value Interpreter::unknown(const Expr *E, const Twine &Why, Term From) {
  return resultOf(E, Objects.unknown(Why, From));
}

/// The expression that \p E only wraps. Null if it does more.
static const Expr *unwrapped(const Expr *E) {
  if (const auto *Paren = dyn_cast<ParenExpr>(E))
    return Paren->getSubExpr();
  if (const auto *Full = dyn_cast<FullExpr>(E))
    return Full->getSubExpr();
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E))
    return Bound->getSubExpr();
  if (const auto *Argument = dyn_cast<SubstNonTypeTemplateParmExpr>(E))
    return Argument->getReplacement();
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return Default->getExpr();
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
    return Default->getExpr();
  if (const auto *Property = dyn_cast<PseudoObjectExpr>(E))
    return Property->getResultExpr();
  if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(E))
    return Opaque->getSourceExpr();
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E))
    return Rewritten->getSemanticForm();
  return nullptr;
}

Value Interpreter::dispatch(const Expr *E) {
  if (E->isTypeDependent() || E->getType().isNull() || isa<RecoveryExpr>(E))
    return evaluateBroken(E);
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return evaluateCast(Cast);
  if (const auto *Ref = dyn_cast<DeclRefExpr>(E))
    return hadErrors(context()) && isTypoCorrection(Ref, context()) ? evaluateBroken(E)
                                                                    : variable(Ref->getDecl(), E);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return evaluateBinary(Binary);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return evaluateUnary(Unary);
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return member(Member);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return subscript(Element);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return evaluateCall(Call);
  if (const Expr *Inner = unwrapped(E))
    return evaluate(Inner);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E))
    return construct(Construct);
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
    return temporary(read(Temporary->getSubExpr()));
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return Flow.branch(
        condition(Choice->getCond()), locationOf(E),
        [&] { return evaluate(Choice->getTrueExpr()); },
        [&] { return evaluate(Choice->getFalseExpr()); });
  if (const auto *List = dyn_cast<InitListExpr>(E))
    return evaluateList(List);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(E))
    return evaluateLambda(Lambda);
  if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(E)) {
    const Expr *Array = List->getSubExpr();
    if (const ConstantArrayType *Type = context().getAsConstantArrayType(Array->getType()))
      return sequence(Value::number(Terms.constant(Type->getSize().getZExtValue())), decay(Array));
  }
  if (isa<CXXThisExpr>(E))
    return Objects.asPointer(Current->This);
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr, CXXNullPtrLiteralExpr>(E))
    return typed(Objects.zero(), E->getType());
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(E))
    return resultOf(E, read(Literal->getInitializer()));
  if (isa<CXXThrowExpr>(E)) {
    Flow.stop();
    return {};
  }
  if (const auto *New = dyn_cast<CXXNewExpr>(E); New && !Kernel) {
    if (!New->isArray())
      return temporary(read(New->getInitializer()));
    return Objects.asPointer(Objects.lazy(Op::Input, Declaring ? nameOf(Declaring) : "new"));
  }
  if (const auto *Block = dyn_cast<StmtExpr>(E)) {
    execute(Block->getSubStmt());
    return unknown(E, "a statement expression has no model");
  }
  if (std::optional<NumberType> Type = numberType(E->getType(), context());
      Type && E->isPRValue()) {
    if (const auto *Literal = dyn_cast<FloatingLiteral>(E))
      return Value::number(Terms.real(Literal->getValueAsApproximateDouble(), *Type));
    if (std::optional<Integer> Constant = constantValue(E, context()))
      return Value::number(Terms.constant(*Constant, *Type));
  }
  if (isa<StringLiteral, PredefinedExpr>(E))
    return temporary(Objects.lazy(Kernel ? Op::Data : Op::Input, "a string"));

  SmallVector<Value> Operands;
  for (const Stmt *Child : E->children())
    Operands.push_back(evaluate(dyn_cast_or_null<Expr>(Child)));
  return unknown(E, Twine("a ") + E->getStmtClassName() + " has no model", summaryOf(Operands));
}

Value Interpreter::evaluateCast(const CastExpr *Cast) {
  const Expr *Operand = Cast->getSubExpr();
  switch (Cast->getCastKind()) {
  case CK_LValueToRValue:
    return load(evaluate(Operand), Cast->getType(), Operand);
  case CK_ArrayToPointerDecay:
    return decay(Operand);
  case CK_IntegralCast:
  case CK_IntegralToBoolean:
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingToBoolean:
  case CK_FloatingCast: {
    Value V = read(Operand);
    std::optional<NumberType> Type = numberType(Cast->getType(), context());
    if (V.isNumber() && Type)
      V.Number = convert(V.Number, *Type);
    return V;
  }
  case CK_PointerToBoolean:
    return Value::number(Objects.asPointer(read(Operand)).NonNull);
  case CK_NullToPointer:
    return Objects.asPointer(Objects.zero());
  case CK_PointerToIntegral: {
    Value Pointer = read(Operand);
    recordAccess(Access::Kind::Escape, Pointer, 1, Cast);
    return resultOf(Cast, Objects.lazy(Kernel ? Op::Data : Op::Input, "", Pointer.Number));
  }
  case CK_BitCast:
  case CK_LValueBitCast: {
    Value Pointer = evaluate(Operand);
    Pointer.Subscripts = nullptr;
    if (!Kernel || !Pointer.isPointer() || Pointer.Target->Device || Pointer.Target->isFunction())
      return Pointer;
    // A local that is seen as another type, as for a vector load, holds data from then on.
    Objects.forget(Pointer.Target, Op::Data, "data", summaryOf(Objects.read(Pointer.Target)));
    return temporary(Objects.read(Pointer.Target));
  }
  case CK_IntegralToPointer:
  case CK_LValueToRValueBitCast:
    return unknown(Cast, "a value is reinterpreted", summaryOf(read(Operand)));
  default:
    return evaluate(Operand);
  }
}

Value Interpreter::evaluateList(const InitListExpr *List) {
  static constexpr unsigned MaxElements = 64;
  QualType Type = List->getType();
  if (List->getNumInits() == 1 && (List->isGLValue() || !Type->isAggregateType() ||
                                   (List->isSemanticForm() && List->isTransparent())))
    return evaluate(List->getInit(0));
  if (List->getNumInits() > MaxElements)
    return Objects.lazy(Kernel ? Op::Data : Op::Unknown, "a table is too long");

  Members Fields;
  const RecordDecl *Record = Type->getAsRecordDecl();
  ArrayRef<Expr *> Inits = List->inits();
  if (!Record) {
    for (const Expr *Init : Inits)
      Fields.emplace_back(Objects.indexKey(Fields.size()), evaluate(Init));
  } else if (Record->isUnion()) {
    if (const FieldDecl *Field = List->getInitializedFieldInUnion(); Field && !Inits.empty())
      Fields.emplace_back(keyOf(Field, Terms), evaluate(Inits.front()));
  } else {
    const auto *Class = dyn_cast<CXXRecordDecl>(Record);
    for (unsigned I = 0; Class && I < Class->getNumBases() && !Inits.empty(); ++I) {
      if (Value Base = evaluate(Inits.front()); Base.Fields)
        llvm::append_range(Fields, *Base.Fields);
      Inits = Inits.drop_front();
    }
    for (auto [Field, Init] : llvm::zip(Record->fields(), Inits))
      Fields.emplace_back(keyOf(Field, Terms), evaluate(Init));
  }
  return typed(Value::record(std::move(Fields), Objects.zero().Rest), Type);
}

Value Interpreter::evaluateLambda(const LambdaExpr *Lambda) {
  Members Captures;
  for (auto [Capture, Init] : llvm::zip(Lambda->captures(), Lambda->capture_inits())) {
    if (const auto *Copy = dyn_cast_or_null<ArrayInitLoopExpr>(Init))
      Captures.emplace_back(nameOf(Capture.getCapturedVar()), read(Copy->getCommonExpr()));
    else if (Capture.capturesVariable() || Capture.capturesThis())
      Captures.emplace_back(Capture.capturesThis() ? "this" : nameOf(Capture.getCapturedVar()),
                            evaluate(Init));
  }
  return Value::record(std::move(Captures));
}

Value Interpreter::evaluateBroken(const Expr *E) {
  if (Kernel)
    Kernel->Unmodelled = {Reason::Unparsed, "part of the kernel failed to parse", 0};
  SmallVector<Value> Operands;
  for (const Stmt *Child : E->children()) {
    const auto *Operand = dyn_cast_or_null<Expr>(Child);
    if (!Operand || isa<OverloadExpr>(Operand))
      continue;
    Value V = evaluate(Operand);
    if (Operand->isTypeDependent() || Operand->getType().isNull())
      continue;
    // An undeclared name may be a macro that tests its operands, or take them by reference.
    if (V.isNumber() && V.Number->uses(OnInput))
      Flow.assume(Terms.unknown(BoolType, Unparsed, V.Number), locationOf(E));
    if (V.isPointer() && !(Operand->isGLValue() && Operand->getType().isConstQualified()))
      Objects.forgetPointees(V, Op::Unknown, Unparsed);
    Operands.push_back(V);
  }
  Value Result = Objects.unknown(Unparsed, summaryOf(Operands));
  return E->isGLValue() ? temporary(Result) : Result;
}

} // namespace dimcheck
