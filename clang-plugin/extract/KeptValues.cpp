#include "extract/KeptValues.h"
#include "extract/SourceIndex.h"
#include "extract/Syntax.h"
#include "model/Traversal.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/SetOperations.h"

using namespace clang;

namespace dimcheck {

static bool leadsTo(QualType Type, const RecordDecl *Class) {
  QualType Pointee = Type->getPointeeType();
  return !Pointee.isNull() && Pointee->getAsRecordDecl() == Class;
}

const ParmVarDecl *parameterFor(const FunctionDecl *Function, const RecordDecl *Class) {
  auto Found = llvm::make_filter_range(Function->parameters(), [&](const ParmVarDecl *Parameter) {
    return leadsTo(Parameter->getType(), Class);
  });
  return llvm::hasSingleElement(Found) ? *Found.begin() : nullptr;
}

/// Whether \p Setter, which is no method, has just one \p Class: as a parameter, or as its result.
static bool setsUp(const FunctionDecl *Setter, const RecordDecl *Class) {
  QualType Result = Setter->getReturnType();
  return parameterFor(Setter, Class) ||
         ((leadsTo(Result, Class) || Result->getAsRecordDecl() == Class) &&
          llvm::none_of(Setter->parameters(), [&](const ParmVarDecl *Parameter) {
            return leadsTo(Parameter->getType(), Class);
          }));
}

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
  const auto *Field = dyn_cast<FieldDecl>(D);
  if (Field && !Written.isModified(D))
    return Field->getParent() == Class;
  if (Field && Field->getParent() != Class && !parameterFor(Entry, Field->getParent()))
    return false;
  const FunctionDecl *Setter = Written.soleWriter(D);
  if (!Setter || Setter == Entry || Setter->isMain() || Setter->isInvalidDecl() ||
      Setter->hasAttr<CUDAGlobalAttr>() ||
      (Setter->hasAttr<CUDADeviceAttr>() && !Setter->hasAttr<CUDAHostAttr>()) ||
      (Setter->isCXXInstanceMember()
           ? Setter->getDeclContext() != (Field ? Field->getParent() : Class)
           : Field && !setsUp(Setter, Field->getParent())))
    return false;
  // Its arguments are free only if code out of sight may choose them.
  return Setter->param_empty() || (Setter->isCXXClassMember() ? Setter->getAccess() == AS_public
                                                              : Setter->isExternallyVisible());
}

/// The variables that \p Root takes from outside, other than constants. Null stands for `this`.
static llvm::SmallPtrSet<const Decl *, 4> variablesTakenBy(const Stmt *Root) {
  llvm::SmallPtrSet<const Decl *, 4> Named, Own;
  for (SmallVector<const Stmt *> Pending{Root}; !Pending.empty();) {
    const Stmt *S = Pending.pop_back_val();
    if (!S)
      continue;
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      Own.insert(Declarations->decl_begin(), Declarations->decl_end());
    else if (isa<CXXThisExpr>(S))
      Named.insert(nullptr);
    else if (const auto *Variable =
                 isa<DeclRefExpr>(S) ? dyn_cast<VarDecl>(cast<DeclRefExpr>(S)->getDecl()) : nullptr;
             Variable && !Variable->isUsableInConstantExpressions(Variable->getASTContext()))
      Named.insert(Variable);
    llvm::append_range(Pending, S->children());
  }
  llvm::set_subtract(Named, Own);
  return Named;
}

/// The one variable that \p S takes from outside, or null.
static const VarDecl *onlyVariableOf(const Stmt *S) {
  llvm::SmallPtrSet<const Decl *, 4> Taken = variablesTakenBy(S);
  return Taken.size() == 1 ? cast_or_null<VarDecl>(*Taken.begin()) : nullptr;
}

bool KeptValues::isOwnStateOf(const FunctionDecl *Setter, const VarDecl *D) const {
  return D && Written.soleWriter(D) == Setter &&
         (D->isStaticLocal() || !D->isExternallyVisible()) &&
         (!D->hasInit() || D->hasConstantInitialization());
}

const IfStmt *KeptValues::firstUseOf(const VarDecl *D) const {
  const FunctionDecl *Setter = Written.soleWriter(D);
  if (!Setter || !isOwnStateOf(Setter, D))
    return nullptr;
  for (const Stmt *S : Setter->getBody()->children())
    if (const auto *If = dyn_cast_or_null<IfStmt>(S);
        If && isOwnStateOf(Setter, onlyVariableOf(If->getCond())) &&
        (variablesExposedIn(If->getThen()).contains(D) ||
         (isa<ReturnStmt>(If->getThen()) && Setter->param_empty())))
      return If;
  return nullptr;
}

/// Whether any call of \p Setter would give \p D the same value at \p FirstUse, and keep it.
static bool isSameForAllCalls(const VarDecl *D, const FunctionDecl *Setter,
                              const IfStmt *FirstUse) {
  return onlyVariableOf(FirstUse) == D &&
         llvm::none_of(Setter->getBody()->children(), [&](const Stmt *S) {
           return S != FirstUse && variablesExposedIn(S).contains(D);
         });
}

void KeptValues::choose(const ValueDecl *D) {
  const auto *Variable = dyn_cast<VarDecl>(D);
  const FunctionDecl *Setter = Written.soleWriter(D);
  const IfStmt *FirstUse = Variable ? firstUseOf(Variable) : nullptr;
  bool IsSetOnTheWay = FirstUse && (Variable->isStaticLocal() || Setter == Entry);
  if (!IsSetOnTheWay && !canBeSet(D))
    return;
  if (!IsSetOnTheWay)
    Chosen.insert(D);
  if (FirstUse) {
    Unset.insert({Variable, onlyVariableOf(FirstUse->getCond())});
    LaterCallsDiffer |= !isSameForAllCalls(Variable, Setter, FirstUse);
  }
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
        choose(D);
  }
  for (const ValueDecl *D : Chosen)
    if (const FunctionDecl *Writer = Written.soleWriter(D); Writer && !isKept(D))
      Setters.push_back(
          {Writer, dyn_cast<RecordDecl>(Writer->isCXXInstanceMember() ? Writer->getDeclContext()
                                                                      : D->getDeclContext())});
  llvm::sort(Setters, [](const Setter &A, const Setter &B) {
    return A.Function->getID() < B.Function->getID();
  });
  return !Chosen.empty() || !Unset.empty();
}

bool KeptValues::areOpen() const {
  return LaterCallsDiffer || llvm::any_of(Chosen, [&](const ValueDecl *D) {
           // A method in another file can change even a private member.
           return isa<FieldDecl>(D) ? D->getAccess() == AS_public || !Written.isModified(D)
                                    : D->isExternallyVisible() || !startsEmpty(cast<VarDecl>(D));
         });
}

} // namespace dimcheck
