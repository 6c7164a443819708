#include "extract/KeptValues.h"
#include "extract/Syntax.h"
#include "model/Traversal.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace dimcheck {

std::string KeptValues::noteRead(const ValueDecl *D) {
  std::string Text = ("another function sets '" + nameOf(D) + "'").str();
  if (&D->getASTContext() == &Entry->getASTContext())
    Read[Text].insert(D);
  return Text;
}

bool KeptValues::canBeSet(const ValueDecl *D) const {
  const auto *Method = dyn_cast<CXXMethodDecl>(Entry);
  const DeclContext *Class = Method && Method->isInstance() && !isa<CXXConstructorDecl>(Method)
                                 ? Method->getParent()
                                 : nullptr;
  if (isa<FieldDecl>(D) && (D->getDeclContext() != Class || !Written.isModified(D)))
    return D->getDeclContext() == Class;
  const FunctionDecl *Setter = Written.soleWriter(D);
  if (!Setter || Setter == Entry || Setter->isMain() || Setter->isInvalidDecl() ||
      Setter->hasAttr<CUDAGlobalAttr>() ||
      (Setter->hasAttr<CUDADeviceAttr>() && !Setter->hasAttr<CUDAHostAttr>()) ||
      (Setter->isCXXInstanceMember() ? Setter->getDeclContext() != Class : isa<FieldDecl>(D)))
    return false;
  // Its arguments are free only if code out of sight may choose them.
  return Setter->param_empty() || (Setter->isCXXClassMember() ? Setter->getAccess() == AS_public
                                                              : Setter->isExternallyVisible());
}

bool KeptValues::chooseFor(ArrayRef<Launch> Launches) {
  if (Read.empty())
    return false;
  for (const Launch &L : Launches) {
    SmallVector<Term> Sizes(llvm::make_second_range(L.Arguments));
    llvm::append_range(Sizes, L.Grid.sizes());
    llvm::append_range(Sizes, L.Block.sizes());
    for (Term Unknown : directLeavesOf(Sizes, OnUnknown))
      for (const ValueDecl *D : Read.lookup(Unknown->Name))
        if (canBeSet(D))
          Chosen.insert(D);
  }
  for (const ValueDecl *D : Chosen)
    if (Written.soleWriter(D) && !isKept(D))
      Setters.push_back(Written.soleWriter(D));
  llvm::sort(Setters, [](const Decl *A, const Decl *B) { return A->getID() < B->getID(); });
  return !Chosen.empty();
}

bool KeptValues::areOpen() const {
  return llvm::any_of(Chosen, [&](const ValueDecl *D) {
    // A method in another file can change even a private member.
    return isa<FieldDecl>(D) ? D->getAccess() == AS_public || !Written.isModified(D)
                             : D->isExternallyVisible() || !startsEmpty(cast<VarDecl>(D));
  });
}

} // namespace dimcheck
