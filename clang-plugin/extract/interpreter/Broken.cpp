// Evaluates what has no known meaning: code that failed to parse, or that depends on a template's
// types.

#include "extract/interpreter/Evaluation.h"

using namespace clang;

namespace dimcheck {

/// Whether \p E, whose meaning is not known, may change its \p Operand.
static bool mayChange(const Expr *E, const Expr *Operand) {
  if (!Operand->isGLValue() || Operand->getType().isConstQualified())
    return false;
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return Binary->isAssignmentOp() && Operand == Binary->getLHS();
  return !isa<ArraySubscriptExpr>(E);
}

/// An expression of a kernel's template that depends on a type, or that failed to parse.
static Value evaluateInTemplate(Machine &M, const Expr *E) {
  if (const auto *Ref = dyn_cast<DeclRefExpr>(E->IgnoreParens()))
    if (Value Place = M.Scope.find(Ref->getDecl()); Place.isPointer())
      return Place;
  SmallVector<Value> Operands, Changed;
  for (const Stmt *Child : E->children()) {
    const auto *Operand = dyn_cast_or_null<Expr>(Child);
    if (!Operand || isa<OverloadExpr>(Operand))
      continue;
    Value V = evaluate(M, Operand);
    bool IsVariable = Operand->isGLValue() && V.isPointer() && !V.Target->Device;
    Operands.push_back(IsVariable ? M.Objects.read(V.Target) : V);
    if (mayChange(E, Operand))
      Changed.push_back(V);
  }
  Term From = M.Objects.summaryOf(Operands);
  M.Kernel->unseenCode(Reason::Unparsed, "part of the kernel failed to parse");
  if (From && isa<RecoveryExpr>(E) && M.Scope.discards(E))
    mayReturn(M, Reason::Unparsed, FailedToParse, From);
  Value Result = M.Objects.unknown(Reason::Unparsed, FailedToParse, From);
  for (const Value &Place : Changed)
    M.Objects.forgetPointees(Place, Result);
  return E->isGLValue() ? M.Objects.temporary(Result) : Result;
}

Value evaluateBroken(Machine &M, const Expr *E) {
  if (!M.Instance.empty())
    return evaluateInTemplate(M, E);
  Value Broken = M.Objects.unknown(Reason::Unparsed, FailedToParse);
  SmallVector<Value> Operands;
  for (const Stmt *Child : E->children()) {
    const auto *Operand = dyn_cast_or_null<Expr>(Child);
    if (!Operand || isa<OverloadExpr>(Operand))
      continue;
    Value V = evaluate(M, Operand);
    if (Operand->isTypeDependent() || Operand->getType().isNull())
      continue;
    // An undeclared name may be a macro that tests its operands, or take them by reference.
    if (V.isNumber() && V.Number->uses(OnInput))
      M.Flow.assume(M.Objects.unknownCondition(Reason::Unparsed, FailedToParse, V.Number),
                    M.At.locationOf(E));
    if (V.isPointer() && !(Operand->isGLValue() && Operand->getType().isConstQualified()))
      M.Objects.forgetPointees(V, Broken);
    Operands.push_back(V);
  }
  Term From = M.Objects.summaryOf(Operands);
  if (M.Kernel)
    M.Kernel->unseenCode(Reason::Unparsed, "part of the kernel failed to parse");
  else
    M.Flow.mayFail(M.At.here());
  if (M.Kernel && From && isa<RecoveryExpr>(E) && M.Scope.discards(E))
    mayReturn(M, Reason::Unparsed, FailedToParse, From);
  Value Result = M.Objects.unknown(Reason::Unparsed, FailedToParse, From);
  return E->isGLValue() ? M.Objects.temporary(Result) : Result;
}

} // namespace dimcheck
