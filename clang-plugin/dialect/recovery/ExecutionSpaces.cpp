#include "dialect/recovery/ExecutionSpaces.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace dimcheck::dialect {

static FunctionDecl *findDeclaration(FunctionDecl &Definition, Sema &Analysis) {
  for (NamedDecl *Found :
       Definition.getDeclContext()->getRedeclContext()->lookup(Definition.getDeclName())) {
    FunctionDecl *Earlier = Found->getAsFunction();
    if (Earlier && Earlier != &Definition && !Earlier->isDefined() && !Earlier->isInvalidDecl() &&
        (Earlier->hasAttr<CUDADeviceAttr>() || Definition.hasAttr<CUDADeviceAttr>()) &&
        !Earlier->hasAttr<CUDAGlobalAttr>() &&
        !Analysis.getSourceManager().isInSystemHeader(Earlier->getLocation()) &&
        !Analysis.IsOverload(&Definition, Earlier, /*UseMemberUsingDeclRules=*/false,
                             /*ConsiderCudaAttrs=*/false))
      return Earlier;
  }
  return nullptr;
}

bool inheritExecutionSpace(FunctionDecl &Definition, Sema &Analysis) {
  if (!Analysis.getLangOpts().CUDA || !Definition.isFirstDecl() ||
      Definition.hasAttr<CUDAGlobalAttr>() || Definition.isFunctionTemplateSpecialization() ||
      Definition.getLexicalDeclContext()->isRecord())
    return false;
  FunctionDecl *Earlier = findDeclaration(Definition, Analysis);
  if (!Earlier)
    return false;
  Definition.addAttr(CUDAHostAttr::CreateImplicit(Analysis.Context));
  Definition.addAttr(CUDADeviceAttr::CreateImplicit(Analysis.Context));
  Definition.setInvalidDecl(false);
  NamedDecl *Merged = Earlier;
  if (Analysis.MergeFunctionDecl(&Definition, Merged, Analysis.getCurScope(),
                                 /*MergeTypeWithOld=*/true, /*NewDeclIsDefn=*/true)) {
    Definition.setInvalidDecl();
    return false;
  }
  Definition.setAccess(Earlier->getAccess());
  if (FunctionTemplateDecl *Template = Definition.getDescribedFunctionTemplate()) {
    Template->mergePrevDecl(Earlier->getDescribedFunctionTemplate());
    Template->setAccess(Earlier->getAccess());
  }
  Definition.setPreviousDeclaration(Earlier);
  return true;
}

} // namespace dimcheck::dialect
