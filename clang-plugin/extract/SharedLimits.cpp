#include "extract/SharedLimits.h"
#include "extract/ParseGaps.h"
#include "extract/SourceIndex.h"
#include "extract/Syntax.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/Sequence.h"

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

static bool mayBeKernel(const Expr *E) {
  E = withoutAddress(E);
  auto IsKernel = [](const NamedDecl *D) {
    return D->getAsFunction() && D->getAsFunction()->hasAttr<CUDAGlobalAttr>();
  };
  if (const auto *Overloads = dyn_cast<OverloadExpr>(E))
    return llvm::any_of(Overloads->decls(), IsKernel);
  const auto *Ref = dyn_cast<DeclRefExpr>(E);
  return Ref && (IsKernel(Ref->getDecl()) || Ref->getDecl()->isInvalidDecl() ||
                 Ref->getType()->isFunctionPointerType() || Ref->getType()->isVoidPointerType());
}

/// Whether any of the user's files speaks of setting a kernel's attribute.
static bool namesSetter(const SourceManager &Sources) {
  return llvm::any_of(llvm::seq(Sources.local_sloc_entry_size()), [&](unsigned Index) {
    const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(Index);
    if (!Entry.isFile() || SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
      return false;
    StringRef Text = Entry.getFile().getContentCache().getBufferDataIfLoaded().value_or("");
    return Text.contains("FuncSetAttribute") || Text.contains("KernelSetAttribute");
  });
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
  std::optional<Integer> Stated = Raises && nameOf(Callee) == "cudaFuncSetAttribute"
                                      ? constantValue(Call->getArg(2), Callee->getASTContext())
                                      : std::nullopt;
  for (const Expr *Argument : Call->arguments()) {
    const Expr *Passed = withoutAddress(Argument);
    const auto *Ref = dyn_cast<DeclRefExpr>(Passed);
    QualType Type = Passed->getType();
    if (Ref && isa<FunctionDecl>(Ref->getDecl())) {
      Integer &Most = Raised[Ref->getDecl()->getCanonicalDecl()];
      Most = std::max(Most, Stated.value_or(LongType.max()));
      Launched = Passed;
    } else if (!Type.isNull()) {
      RaisesIndirectly |= Type->isFunctionType() || Type->isFunctionPointerType() ||
                          Type->isVoidPointerType() || (Raises && Type->isPointerType());
    }
  }
}

void SharedLimits::noteGaps(const CompoundStmt *Block, const ASTContext &Context) {
  for (unsigned Index = 0; hadErrors(Context) && Index <= Block->size(); ++Index)
    if (std::optional<ParseGap> Gap = gapBefore(Block, Index, Context))
      LostNames.insert(Gap->Names.begin(), Gap->Names.end());
}

void SharedLimits::visit(const Stmt *S, const FunctionDecl *Function) {
  if (const auto *Call = dyn_cast<CallExpr>(S))
    visitCall(Call);
  else if (const auto *Block = dyn_cast<CompoundStmt>(S); Block && Function)
    noteGaps(Block, Function->getASTContext());
  else if (const auto *Broken = dyn_cast<RecoveryExpr>(S))
    MayHaveLost |= llvm::any_of(Broken->subExpressions(), mayBeKernel);
  else if (const auto *Ref = dyn_cast<DeclRefExpr>(S); Ref && Ref != Launched &&
                                                       isa<FunctionDecl>(Ref->getDecl()) &&
                                                       Ref->getDecl()->hasAttr<CUDAGlobalAttr>())
    Takers[Ref->getDecl()->getCanonicalDecl()].push_back(Function);
}

Integer SharedLimits::limitOf(const FunctionDecl *Kernel,
                              llvm::function_ref<bool(const FunctionDecl *)> Launches) const {
  bool Escapes =
      llvm::any_of(Takers.lookup(Kernel->getCanonicalDecl()),
                   [&](const FunctionDecl *Taker) { return RaisesIndirectly || !Launches(Taker); });
  return Escapes ? LongType.max() : Raised.lookup(Kernel->getCanonicalDecl());
}

bool SharedLimits::mayBeRaisedUnparsed(const FunctionDecl *Kernel) const {
  const ASTContext &Context = Kernel->getASTContext();
  if (!NamesSetter && hadErrors(Context))
    NamesSetter = namesSetter(Context.getSourceManager());
  return MayHaveLost || LostNames.contains(nameOf(Kernel)) || NamesSetter.value_or(false);
}

} // namespace dimcheck
