// Follows calls within a host template that has no instance, for any of its arguments.

#include "extract/Launches.h"
#include "extract/interpreter/Evaluation.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace dimcheck {

/// A template's lambda has no captures yet, so it runs among the variables around it.
static Value runInPlace(Machine &M, const LambdaExpr *Lambda) {
  ControlFlow::Join End = M.Flow.open();
  llvm::SaveAndRestore Inside(M.Scope.frame().Return, &End);
  execute(M, Lambda->getBody());
  return M.Flow.close(End);
}

/// What a parameter of type \p Type receives. A template leaves out the conversion.
static Value bindUnconverted(Machine &M, const Expr *Argument, QualType Type) {
  QualType Plain = Type.getNonReferenceType();
  if (Argument && Type->isReferenceType() && !Plain.isConstQualified() && Argument->isGLValue())
    return M.Objects.asPointer(evaluate(M, Argument));
  Value V = read(M, Argument);
  if (std::optional<NumberType> To = numberType(Plain, M.At.context()); To && V.isNumber())
    V.Number = convert(M, V.Number, *To);
  else if (V.isNumber() && isDim3(Plain))
    V = triple(V, extentOf(M, V, 1), extentOf(M, V, 2));
  else if (V.isNumber() && Plain->isRecordType())
    V = M.Objects.unknown(Reason::NotInstantiated, DependsOnArguments, V.Number);
  return Type->isReferenceType() ? M.Objects.temporary(V) : V;
}

std::optional<Value> callInTemplate(Machine &M, const CallExpr *Call) {
  if (Call->containsErrors())
    return std::nullopt;
  if (isa<CUDAKernelCallExpr>(Call) && M.At.isHome()) {
    recordLaunch(M, Call);
    return Value();
  }
  const auto *Lambda = dyn_cast<LambdaExpr>(Call->getCallee()->IgnoreParenImpCasts());
  if (Lambda && Call->getNumArgs() == 0 && !Lambda->isMutable())
    return runInPlace(M, Lambda);
  const FunctionDecl *Callee = onlyCandidateOf(Call);
  if (!Callee || !Callee->hasBody(Callee) || Callee->isInvalidDecl() || isSystem(Callee) ||
      Callee->isCXXInstanceMember())
    return std::nullopt;
  Invocation Passed;
  Passed.Call = Call;
  Passed.Callee = Callee;
  Passed.Written = {Call->getArgs(), Call->getNumArgs()};
  for (const ParmVarDecl *Parameter : Callee->parameters()) {
    unsigned Index = Passed.Arguments.size();
    const Expr *Argument = Index < Call->getNumArgs() ? Call->getArg(Index) : Parameter->getInit();
    Passed.Arguments.push_back(bindUnconverted(M, Argument, Parameter->getType()));
  }
  std::optional<Value> Result = inlineCall(M, Passed, Callee);
  if (Result && Callee->getReturnType()->isReferenceType() != Call->isGLValue())
    return resultOf(M, Call, M.Objects.unknown(Reason::NotInstantiated, DependsOnArguments));
  return Result;
}

} // namespace dimcheck
