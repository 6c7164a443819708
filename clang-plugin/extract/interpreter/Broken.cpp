// Evaluates what has no known meaning: code that failed to parse, or that depends on a template's
// types.

#include "extract/interpreter/Evaluation.h"

using namespace clang;

namespace dimcheck {

/// Whether \p Callee names functions, and each of them only reads the argument at \p Position.
static bool onlyReadsArgument(const Stmt *Callee, size_t Position) {
  auto Reads = [&](const NamedDecl *Candidate) {
    const FunctionDecl *Function = Candidate->getUnderlyingDecl()->getAsFunction();
    if (!Function || Function->isInvalidDecl() || Position >= Function->getNumParams() ||
        llvm::any_of(Function->parameters(), [](const auto *P) { return P->isParameterPack(); }))
      return false;
    QualType Type = Function->getParamDecl(Position)->getType();
    return !Type->isReferenceType() || Type->getPointeeType().isConstQualified();
  };
  const Expr *Named = cast<Expr>(Callee)->IgnoreParenImpCasts();
  if (const auto *Ref = dyn_cast<DeclRefExpr>(Named))
    return Reads(Ref->getDecl());
  const auto *Overloads = dyn_cast<OverloadExpr>(Named);
  return Overloads && Overloads->getNumDecls() > 0 && llvm::all_of(Overloads->decls(), Reads);
}

/// Whether \p E, whose meaning is not known, may change its \p Operand.
static bool mayChange(const Expr *E, const Expr *Operand) {
  if (!Operand->isGLValue() || Operand->getType().isConstQualified())
    return false;
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return Binary->isAssignmentOp() && Operand == Binary->getLHS();
  // A template has this in place of the former wherever some overload of the operator is in sight.
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E);
      Operator && Operator->getNumArgs() == 2 && Operator->getOperator() != OO_Call &&
      Operand->getType()->isArithmeticType())
    return Operand == Operator->getArg(0)
               ? Operator->isAssignmentOp() || Operator->getOperator() == OO_PlusPlus ||
                     Operator->getOperator() == OO_MinusMinus
               : Operator->getOperator() == OO_GreaterGreater;
  // A number that is passed by value stays as it is. An object may lead to others.
  if (isa<CallExpr, RecoveryExpr>(E) && Operand->getType()->isArithmeticType()) {
    size_t Position = std::distance(E->child_begin(), llvm::find(E->children(), Operand));
    return Position == 0 || isa<CXXOperatorCallExpr, CUDAKernelCallExpr>(E) ||
           !onlyReadsArgument(*E->child_begin(), Position - 1);
  }
  return !isa<ArraySubscriptExpr>(E);
}

static bool isWritableThrough(QualType Type) {
  return Type->isPointerType() && !Type->getPointeeType().isConstQualified();
}

static SmallVector<const Expr *> operandsOf(const Expr *E) {
  SmallVector<const Expr *> Operands;
  for (const Stmt *Child : E->children())
    if (const auto *Operand = dyn_cast_or_null<Expr>(Child); Operand && !isa<OverloadExpr>(Operand))
      Operands.push_back(Operand);
  return Operands;
}

/// What \p Operand holds, given that it evaluates to \p V.
static Value contentOf(Machine &M, const Expr *Operand, const Value &V) {
  bool IsVariable = Operand->isGLValue() && V.isPointer() && !V.Target->Device;
  return IsVariable ? M.Objects.read(V.Target) : V;
}

/// What a kernel's expression may depend on, if the parser has kept nothing of it.
static Term anyIndex(Machine &M) {
  SmallVector<Term> Indices;
  for (Register R : {Register::ThreadIdx, Register::BlockIdx})
    for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
      Indices.push_back(M.Terms.special(R, Axis));
  return M.Terms.leaf(Op::Data, LongType, "data", Indices);
}

/// Records that \p E may do anything with \p Operands, and returns its unknown value.
static Value applyUnknown(Machine &M, const Expr *E, ArrayRef<Value> Operands) {
  bool IsLost = M.Kernel && isa<RecoveryExpr>(E) && E->children().empty() && !M.Scope.discards(E);
  Term From = IsLost ? anyIndex(M) : M.Objects.summaryOf(Operands);
  if (M.Kernel)
    M.Kernel->unseenCode(Reason::Unparsed, KernelFailedToParse);
  else
    M.Flow.mayFail(M.At.here());
  if (M.Kernel && From && isa<RecoveryExpr>(E) && M.Scope.discards(E))
    mayReturn(M, Reason::Unparsed, FailedToParse, From);
  return M.Host && !E->containsErrors() && M.Scope.frame().Function->isDependentContext()
             ? M.Objects.unknown(Reason::NotInstantiated, DependsOnArguments, From)
             : M.Objects.unknown(Reason::Unparsed, FailedToParse, From);
}

/// An expression of a template that depends on a type, or that failed to parse.
static Value evaluateInTemplate(Machine &M, const Expr *E) {
  SmallVector<Value> Operands, Changed;
  for (const Expr *Operand : operandsOf(E)) {
    Value V = evaluate(M, Operand);
    Operands.push_back(contentOf(M, Operand, V));
    if (mayChange(E, Operand))
      Changed.push_back(V);
    else if (isa<CallExpr>(E) && isWritableThrough(Operand->getType()))
      Changed.push_back(Operands.back());
  }
  if (Term From = M.Host && isa<CallExpr>(E) ? M.Objects.summaryOf(Operands) : nullptr;
      From && From->uses(OnInput) && M.Scope.discards(E))
    M.Flow.assume(M.Objects.unknownCondition(Reason::NotInstantiated, DependsOnArguments, From),
                  M.At.locationOf(E));
  Value Result = applyUnknown(M, E, Operands);
  for (const Value &Place : Changed)
    M.Objects.forgetPointees(Place, Result);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(E)) {
    llvm::DenseSet<const Decl *> Exposed = variablesExposedIn(Lambda->getBody());
    forgetVariables(M, Result, [&](const VarDecl *D) { return Exposed.contains(D); });
  }
  return Result;
}

static Value evaluateUnparsed(Machine &M, const Expr *E) {
  SmallVector<Value> Operands, Changed;
  for (const Expr *Operand : operandsOf(E)) {
    Value V = evaluate(M, Operand);
    Operands.push_back(M.Kernel ? contentOf(M, Operand, V) : V);
    if (Operand->isTypeDependent() || Operand->getType().isNull())
      continue;
    // An undeclared name may be a macro that tests its operands, or take them by reference.
    if (V.isNumber() && V.Number->uses(OnInput))
      M.Flow.assume(M.Objects.unknownCondition(Reason::Unparsed, FailedToParse, V.Number),
                    M.At.locationOf(E));
    if (V.isPointer() && (!Operand->isGLValue() || mayChange(E, Operand)))
      Changed.push_back(V);
  }
  Value Result = applyUnknown(M, E, Operands);
  for (const Value &Place : Changed)
    M.Objects.forgetPointees(Place, Result);
  return Result;
}

Value evaluateBroken(Machine &M, const Expr *E) {
  bool InTemplate = M.Scope.frame().Function->isDependentContext();
  if (const auto *Call = InTemplate && M.Host ? dyn_cast<CallExpr>(E->IgnoreParens()) : nullptr)
    if (std::optional<Value> Result = callInTemplate(M, Call))
      return *Result;
  if (const FunctionDecl *Named = InTemplate && M.Host ? onlyFunctionNamedBy(E) : nullptr) {
    Value Pointer = M.Objects.temporary({});
    Pointer.Target->Function = Named;
    return E->isGLValue() ? M.Objects.temporary(Pointer) : Pointer;
  }
  // A template's variable has its place, whatever its type.
  if (const auto *Ref = InTemplate ? dyn_cast<DeclRefExpr>(E->IgnoreParens()) : nullptr)
    if (Value Place = M.Scope.find(Ref->getDecl()); Place.isPointer())
      return Place;
  Value Result = InTemplate ? evaluateInTemplate(M, E) : evaluateUnparsed(M, E);
  return E->isGLValue() ? M.Objects.temporary(Result) : Result;
}

} // namespace dimcheck
