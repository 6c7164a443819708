#ifndef DIMCHECK_EXTRACT_SOURCEINDEX_H
#define DIMCHECK_EXTRACT_SOURCEINDEX_H

#include "extract/Commas.h"
#include "extract/DefinitionFinder.h"
#include "extract/SharedLimits.h"
#include "extract/Uploads.h"
#include "extract/Writes.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace dimcheck {

/// One pass over the user's code: where the launches are, who calls whom, and what is written.
class SourceIndex {
public:
  /// \p Elsewhere finds the launchers that other files define. Only calls of them count as launches
  /// then.
  explicit SourceIndex(clang::ASTContext &Context,
                       llvm::function_ref<DefinitionFinder::Lookup> Elsewhere = {});

  /// The functions that lead to a launch and that no visible code calls.
  std::vector<const clang::FunctionDecl *> entryPoints() const;
  /// The functions that hold a launch outside \p Reached, although visible code calls them.
  std::vector<const clang::FunctionDecl *>
  launchersBeyond(const llvm::DenseSet<Location> &Reached) const;
  /// The templates that nothing uses, and that lead to a launch outside \p Reached.
  std::vector<const clang::FunctionDecl *>
  templatesBeyond(const llvm::DenseSet<Location> &Reached) const;
  bool leadsToLaunch(const clang::FunctionDecl *Definition) const {
    return Launching.contains(Definition);
  }
  /// Whether a call of \p Definition may change a variable that is not local to it.
  bool mayChangeGlobals(const clang::FunctionDecl *Definition) const {
    return ChangingGlobals.contains(Definition);
  }
  const Writes &writes() const { return Written; }
  const Uploads &uploads() const { return Uploaded; }
  Integer sharedLimitOf(const clang::FunctionDecl *Kernel) const;
  bool mayRaiseSharedLimitUnparsed(const clang::FunctionDecl *Kernel) const {
    return Limits.mayBeRaisedUnparsed(Kernel);
  }
  unsigned references(const clang::VarDecl *Local) const { return References.lookup(Local); }

  /// Every launch, with the reason that applies if no evaluation reaches it.
  const llvm::MapVector<Location, LostLaunch> &sites() const { return Sites; }
  CommaFinder &commas() { return Commas; }

private:
  void scanDeclaration(const clang::Decl *D);
  void scanVariable(const clang::DeclaratorDecl *D, const clang::Expr *Init);
  void scanFunction(const clang::FunctionDecl *Function);
  void scan(const clang::Stmt *Root);
  void visit(const clang::Stmt *S, bool OnlyRead);
  void visitCall(const clang::CallExpr *Call);
  void noteUse(const clang::ValueDecl *D, bool OnlyRead);
  void noteCall(const clang::FunctionDecl *Callee);
  void noteSite(clang::SourceLocation Loc, std::string Kernel, Reason Why);
  void addCallers(llvm::DenseSet<const clang::FunctionDecl *> &Set) const;

  clang::ASTContext &Context;
  llvm::function_ref<DefinitionFinder::Lookup> Elsewhere;
  CommaFinder Commas;
  /// The function being scanned. Null in an initialiser outside functions.
  const clang::FunctionDecl *Current = nullptr;
  llvm::SetVector<const clang::FunctionDecl *> Functions;
  llvm::DenseMap<const clang::FunctionDecl *, llvm::SmallVector<const clang::FunctionDecl *, 2>>
      Callers;
  llvm::DenseSet<const clang::FunctionDecl *> Launching;
  llvm::DenseSet<const clang::FunctionDecl *> ChangingGlobals;
  Writes Written;
  SharedLimits Limits;
  Uploads Uploaded;
  llvm::DenseMap<const clang::VarDecl *, unsigned> References;
  llvm::MapVector<Location, LostLaunch> Sites;
  /// A launch and the function that holds it, which for Templates is one without its arguments.
  using Holder = std::pair<Location, const clang::FunctionDecl *>;
  std::vector<Holder> Holders, Templates;
  /// The templates that have an instance which compiles.
  llvm::DenseSet<const clang::FunctionDecl *> Instantiated;
};

/// The variables that \p Root names other than to read them.
llvm::DenseSet<const clang::Decl *> variablesExposedIn(const clang::Stmt *Root);

/// What a launch names as its kernel.
const clang::Expr *kernelOperand(const clang::CallExpr *Launch);

} // namespace dimcheck

#endif
