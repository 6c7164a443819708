#include "extract/SharedLimits.h"
#include "extract/SourceIndex.h"
#include "extract/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace dimcheck {

static const Expr *withoutAddress(const Expr *E) {
  const auto *Address = dyn_cast<UnaryOperator>(written(E));
  return written(Address && Address->getOpcode() == UO_AddrOf ? Address->getSubExpr() : E);
}

static bool raisesLimit(const CallExpr *Call) {
  StringRef Name = nameOf(Call->getDirectCallee());
  if (!Name.starts_with("cu") || !Name.contains("SetAttribute") || Call->getNumArgs() < 3)
    return false;
  const auto *Attribute = dyn_cast<DeclRefExpr>(written(Call->getArg(1)));
  return !Attribute || !isa<EnumConstantDecl>(Attribute->getDecl()) ||
         nameOf(Attribute->getDecl()).contains_insensitive("dynamic");
}

void SharedLimits::visitCall(const CallExpr *Call) {
  if (launchForm(Call) != LaunchForm::None) {
    Launched = withoutAddress(kernelOperand(Call));
    return;
  }
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (Callee && Callee == Callee->getASTContext().getcudaConfigureCallDecl())
    return;
  bool Raises = raisesLimit(Call);
  // The runtime's other functions only ask about a kernel, or tune it.
  if (!Raises && Callee && isSystem(Callee) &&
      (nameOf(Callee).starts_with("cudaFunc") || nameOf(Callee).starts_with("cudaOccupancy"))) {
    for (const Expr *Argument : Call->arguments())
      if (withoutAddress(Argument)->getType()->isFunctionType())
        Launched = withoutAddress(Argument);
    return;
  }
  if (!Raises && Callee && (Callee->hasBody() || alwaysReturns(Callee)))
    return;
  for (const Expr *Argument : Call->arguments()) {
    const Expr *Passed = withoutAddress(Argument);
    const auto *Ref = dyn_cast<DeclRefExpr>(Passed);
    QualType Type = Passed->getType();
    if (Ref && isa<FunctionDecl>(Ref->getDecl()))
      Raised.insert(Ref->getDecl()->getCanonicalDecl());
    else if (!Type.isNull())
      RaisesIndirectly |= Type->isFunctionType() || Type->isFunctionPointerType() ||
                          Type->isVoidPointerType() || (Raises && Type->isPointerType());
  }
}

void SharedLimits::visit(const Stmt *S, const FunctionDecl *Function) {
  if (const auto *Call = dyn_cast<CallExpr>(S))
    visitCall(Call);
  else if (const auto *Ref = dyn_cast<DeclRefExpr>(S); Ref && Ref != Launched &&
                                                       isa<FunctionDecl>(Ref->getDecl()) &&
                                                       Ref->getDecl()->hasAttr<CUDAGlobalAttr>())
    Takers[Ref->getDecl()->getCanonicalDecl()].push_back(Function);
}

bool SharedLimits::mayRaise(const FunctionDecl *Kernel,
                            llvm::function_ref<bool(const FunctionDecl *)> Launches) const {
  return Raised.contains(Kernel->getCanonicalDecl()) ||
         llvm::any_of(Takers.lookup(Kernel->getCanonicalDecl()), [&](const FunctionDecl *Taker) {
           return RaisesIndirectly || !Launches(Taker);
         });
}

} // namespace dimcheck
