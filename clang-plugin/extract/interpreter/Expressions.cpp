// Takes expressions apart.

#include "dialect/StandInMark.h"
#include "extract/ParseGaps.h"
#include "extract/interpreter/Evaluation.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace dimcheck {

Value read(Machine &M, const Expr *E) {
  Value V = evaluate(M, E);
  if (!E || E->getType().isNull() || E->getType()->isFunctionType())
    return V;
  return E->isGLValue() ? load(M, V, E->getType(), E) : typed(M, std::move(V), E->getType());
}

Term number(Machine &M, const Expr *E) {
  Value V = read(M, E);
  if (V.isPointer())
    return V.NonNull;
  return V.isNumber() ? V.Number : M.Objects.asNumber(V, IntType);
}

Value resultOf(Machine &M, const Expr *E, Value V) {
  return E->isGLValue() ? M.Objects.temporary(std::move(V)) : typed(M, std::move(V), E->getType());
}

Value unsupported(Machine &M, const Expr *E, const Twine &What, Term From) {
  return resultOf(M, E, M.Objects.unknown(Reason::Unsupported, What + " has no model", From));
}

/// The expression that \p E only wraps. Null if it does more.
static const Expr *unwrapped(const Expr *E) {
  if (const auto *Paren = dyn_cast<ParenExpr>(E))
    return Paren->getSubExpr();
  if (const auto *Full = dyn_cast<FullExpr>(E))
    return Full->getSubExpr();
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

/// What \p Place holds. Of `c ? a[i] : n`, each side is read only under its own condition.
static Value valueIn(Machine &M, const Expr *Place, QualType Type) {
  const auto *Choice = dyn_cast<ConditionalOperator>(Place->IgnoreParenNoopCasts(M.At.context()));
  if (!Choice || !Choice->getTrueExpr()->isGLValue() || !Choice->getFalseExpr()->isGLValue() ||
      !M.At.context().hasSameUnqualifiedType(Choice->getType(), Type))
    return load(M, evaluate(M, Place), Type, Place);
  if (!step(M))
    return {};
  auto Deeper = M.Steps.nest();
  return M.Flow.branch(
      condition(M, Choice->getCond()), M.At.locationOf(Choice),
      [&] { return valueIn(M, Choice->getTrueExpr(), Type); },
      [&] { return valueIn(M, Choice->getFalseExpr(), Type); });
}

static Value evaluateCast(Machine &M, const CastExpr *Cast) {
  const Expr *Operand = Cast->getSubExpr();
  switch (Cast->getCastKind()) {
  case CK_LValueToRValue: {
    Value V = valueIn(M, Operand, Cast->getType());
    if (const auto *Member = M.Host && V.isNumber() ? dyn_cast<MemberExpr>(Operand) : nullptr)
      V.From.Passed |=
          nameOf(dyn_cast<RecordDecl>(Member->getMemberDecl()->getDeclContext())) != "dim3";
    return V;
  }
  case CK_ArrayToPointerDecay:
    return decay(M, Operand);
  case CK_IntegralCast:
  case CK_IntegralToBoolean:
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingToBoolean:
  case CK_FloatingCast: {
    Value V = read(M, Operand);
    std::optional<NumberType> Type = numberType(Cast->getType(), M.At.context());
    if (V.isNumber() && Type)
      V.Number = convert(M, V.Number, *Type);
    return V;
  }
  case CK_PointerToBoolean:
    return Value::number(M.Objects.asPointer(read(M, Operand)).NonNull);
  case CK_Dynamic: {
    Value Object = evaluate(M, Operand);
    if (!Cast->getType()->isPointerType())
      return Object;
    Object = M.Objects.asPointer(Object);
    Term Fits = M.Terms.input(BoolType, M.Scope.nameFor(Cast), InputKind::Pointer, 1);
    Object.NonNull = M.Terms.all({Object.NonNull, Fits});
    return Object;
  }
  case CK_NullToPointer:
    return M.Objects.asPointer(M.Objects.zero());
  case CK_PointerToIntegral: {
    Value Pointer = read(M, Operand);
    if (M.Kernel)
      M.Kernel->access(Access::Kind::Escape, Pointer, 1, Cast);
    return resultOf(
        M, Cast,
        M.Objects.lazy(M.Kernel ? Op::Data : Op::Input, M.Scope.nameFor(Cast), Pointer.Number));
  }
  case CK_BitCast:
  case CK_LValueBitCast: {
    Value Pointer = evaluate(M, Operand);
    if (std::optional<Value> First = firstMemberAs(M, Pointer, Operand->getType()->getPointeeType(),
                                                   Cast->getType()->getPointeeType()))
      return *First;
    Pointer.Subscripts = nullptr;
    Pointer.Copied = nullptr;
    if (!M.Kernel || !Pointer.isPointer() || Pointer.Target->Device || Pointer.Target->isFunction())
      return Pointer;
    // A local that is seen as another type, as for a vector load, holds data from then on.
    M.Objects.forget(Pointer.Target,
                     M.Objects.untracked(M.Objects.summaryOf(M.Objects.read(Pointer.Target))));
    return M.Objects.temporary(M.Objects.read(Pointer.Target));
  }
  case CK_IntegralToPointer:
  case CK_LValueToRValueBitCast:
    return unsupported(M, Cast, "a reinterpreted value", M.Objects.summaryOf(read(M, Operand)));
  default:
    return evaluate(M, Operand);
  }
}

static Value evaluateList(Machine &M, const InitListExpr *List) {
  static constexpr unsigned MaxElements = 64;
  QualType Type = List->getType();
  if (List->getNumInits() == 1 && (List->isGLValue() || !Type->isAggregateType() ||
                                   (List->isSemanticForm() && List->isTransparent())))
    return evaluate(M, List->getInit(0));
  if (List->getNumInits() > MaxElements)
    return M.Objects.untracked(nullptr);

  Members Fields;
  const RecordDecl *Record = Type->getAsRecordDecl();
  ArrayRef<Expr *> Inits = List->inits();
  if (!Record) {
    for (const Expr *Init : Inits)
      Fields.emplace_back(M.Objects.indexKey(Fields.size()), evaluate(M, Init));
  } else if (Record->isUnion()) {
    if (const FieldDecl *Field = List->getInitializedFieldInUnion(); Field && !Inits.empty())
      Fields.emplace_back(keyOf(Field, M.Terms), evaluate(M, Inits.front()));
  } else {
    const auto *Class = dyn_cast<CXXRecordDecl>(Record);
    for (unsigned I = 0; Class && I < Class->getNumBases() && !Inits.empty(); ++I) {
      if (Value Base = evaluate(M, Inits.front()); Base.Fields)
        llvm::append_range(Fields, *Base.Fields);
      Inits = Inits.drop_front();
    }
    for (auto [Field, Init] : llvm::zip(Record->fields(), Inits))
      Fields.emplace_back(keyOf(Field, M.Terms), evaluate(M, Init));
  }
  return typed(M, Value::record(std::move(Fields), M.Objects.zero().Rest), Type);
}

static Value evaluateLambda(Machine &M, const LambdaExpr *Lambda) {
  Members Captures;
  for (auto [Capture, Init] : llvm::zip(Lambda->captures(), Lambda->capture_inits())) {
    if (const auto *Copy = dyn_cast_or_null<ArrayInitLoopExpr>(Init))
      Captures.emplace_back(nameOf(Capture.getCapturedVar()), read(M, Copy->getCommonExpr()));
    else if (Capture.capturesVariable() || Capture.capturesThis())
      Captures.emplace_back(Capture.capturesThis() ? "this" : nameOf(Capture.getCapturedVar()),
                            evaluate(M, Init));
  }
  return Value::record(std::move(Captures));
}

static Value dispatch(Machine &M, const Expr *E) {
  if (E->isTypeDependent() || E->getType().isNull() || isa<RecoveryExpr, UnresolvedLookupExpr>(E))
    return evaluateBroken(M, E);
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return evaluateCast(M, Cast);
  if (const auto *Ref = dyn_cast<DeclRefExpr>(E))
    return hadErrors(M.At.context()) && isTypoCorrection(Ref, M.At.context())
               ? evaluateBroken(M, E)
               : variable(M, Ref->getDecl(), E);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return evaluateBinary(M, Binary);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return evaluateUnary(M, Unary);
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return member(M, Member);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return subscript(M, Element);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return evaluateCall(M, Call);
  if (const Expr *Inner = unwrapped(E))
    return evaluate(M, Inner);
  if (const auto *Argument = dyn_cast<SubstNonTypeTemplateParmExpr>(E)) {
    Value V = evaluate(M, Argument->getReplacement());
    V.From.Passed |= M.Host && V.isNumber();
    return V;
  }
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E)) {
    Value V = evaluate(M, Bound->getSubExpr());
    noteDestructor(M, E->getType());
    return V;
  }
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E))
    return construct(M, Construct);
  if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(E))
    return constructInherited(M, Inherited);
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
    return M.Objects.temporary(read(M, Temporary->getSubExpr()));
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return M.Flow.branch(
        condition(M, Choice->getCond()), M.At.locationOf(E),
        [&] { return evaluate(M, Choice->getTrueExpr()); },
        [&] { return evaluate(M, Choice->getFalseExpr()); });
  if (const auto *List = dyn_cast<InitListExpr>(E))
    return evaluateList(M, List);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(E))
    return evaluateLambda(M, Lambda);
  if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(E)) {
    const Expr *Array = List->getSubExpr();
    if (const ConstantArrayType *Type = M.At.context().getAsConstantArrayType(Array->getType()))
      return sequence(Value::number(M.Terms.constant(Type->getSize().getZExtValue())),
                      decay(M, Array));
  }
  if (isa<CXXThisExpr>(E))
    return M.Objects.asPointer(M.Scope.frame().This);
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr, CXXNullPtrLiteralExpr>(E))
    return typed(M, M.Objects.zero(), E->getType());
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(E))
    return resultOf(M, E, read(M, Literal->getInitializer()));
  if (isa<CXXThrowExpr>(E)) {
    require(M, M.Terms.boolean(false));
    return {};
  }
  if (const auto *New = dyn_cast<CXXNewExpr>(E); New && !M.Kernel) {
    if (!New->isArray())
      return M.Objects.temporary(read(M, New->getInitializer()));
    return M.Objects.asPointer(M.Objects.lazy(
        Op::Input, M.Scope.frame().Declaring ? nameOf(M.Scope.frame().Declaring) : "new"));
  }
  if (const auto *Block = dyn_cast<StmtExpr>(E)) {
    const CompoundStmt *Body = Block->getSubStmt();
    const auto *Last = Body->body_empty() ? nullptr : dyn_cast<Expr>(Body->body_back());
    for (const Stmt *S : llvm::drop_end(Body->body(), Last ? 1 : 0))
      execute(M, S);
    return evaluate(M, Last);
  }
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(E);
      Size && isStandIn(Size->getTypeOfArgument()))
    return Value::number(unknownSizeOf(M, Size->getTypeOfArgument()));
  if (std::optional<NumberType> Type = numberType(E->getType(), M.At.context());
      Type && E->isPRValue()) {
    if (const auto *Literal = dyn_cast<FloatingLiteral>(E))
      return Value::number(M.Terms.real(Literal->getValueAsApproximateDouble(), *Type));
    if (std::optional<Integer> Constant = constantValue(E, M.At.context()))
      return Value::number(M.Terms.constant(*Constant, *Type));
  }
  if (isa<StringLiteral, PredefinedExpr>(E))
    return M.Objects.temporary(M.Objects.lazy(M.Kernel ? Op::Data : Op::Input, "a string"));

  SmallVector<Value> Operands;
  for (const Stmt *Child : E->children())
    Operands.push_back(evaluate(M, dyn_cast_or_null<Expr>(Child)));
  return unsupported(M, E, Twine("a ") + E->getStmtClassName(), M.Objects.summaryOf(Operands));
}

Value evaluate(Machine &M, const Expr *E) {
  if (!E || !step(M))
    return {};
  auto Deeper = M.Steps.nest();
  auto Here = M.At.visit(E);
  return dispatch(M, E);
}

} // namespace dimcheck
