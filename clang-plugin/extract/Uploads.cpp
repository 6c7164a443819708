#include "extract/Uploads.h"
#include "extract/Syntax.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace dimcheck {

static const Expr *withoutAddress(const Expr *E) {
  const auto *Address = dyn_cast<UnaryOperator>(E = written(E));
  return Address && Address->getOpcode() == UO_AddrOf ? written(Address->getSubExpr()) : E;
}

const VarDecl *symbolOf(const Expr *Written) {
  const auto *Symbol =
      dyn_cast_or_null<VarDecl>(withoutAddress(Written)->getReferencedDeclOfCallee());
  return Symbol && isOnDevice(Symbol) ? Symbol : nullptr;
}

static Uploads::Path pathOf(const Expr *Place) {
  Uploads::Path Path;
  for (; const auto *Member = dyn_cast<MemberExpr>(Place); Place = written(Member->getBase())) {
    if (!isa<FieldDecl>(Member->getMemberDecl()) ||
        (Member->isArrow() && !isa<CXXThisExpr>(written(Member->getBase()))))
      return {};
    Path.insert(Path.begin(), Member->getMemberDecl());
  }
  if (isa<CXXThisExpr>(Place))
    return Path;
  const auto *Ref = dyn_cast<DeclRefExpr>(Place);
  const auto *Global = Ref ? dyn_cast<VarDecl>(Ref->getDecl()) : nullptr;
  if (!Global || Global->isLocalVarDeclOrParm())
    return {};
  Path.insert(Path.begin(), Global->getCanonicalDecl());
  return Path;
}

void Uploads::visit(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee || !nameOf(Callee).starts_with("cudaMemcpyToSymbol") || Call->getNumArgs() < 3)
    return;
  const VarDecl *Symbol = symbolOf(Call->getArg(0));
  if (!Symbol)
    return;
  const ASTContext &Context = Symbol->getASTContext();
  const Expr *From = withoutAddress(Call->getArg(1));
  bool IsWhole = Context.hasSameUnqualifiedType(From->getType(), Symbol->getType()) &&
                 (Call->getNumArgs() < 4 || constantValue(Call->getArg(3), Context) == 0);
  Path Found = IsWhole ? pathOf(From) : Path();
  if (auto [Entry, IsNew] = Sources.try_emplace(Symbol->getCanonicalDecl(), Found);
      Entry->second != Found)
    Entry->second.clear();
}

} // namespace dimcheck
