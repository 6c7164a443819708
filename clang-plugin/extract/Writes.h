#ifndef DIMCHECK_EXTRACT_WRITES_H
#define DIMCHECK_EXTRACT_WRITES_H

#include "clang/AST/DeclCXX.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/DenseSet.h"

namespace dimcheck {

/// How a file changes its globals and fields. Functions must be given one after another.
class Writes {
public:
  /// What the conditions of one function compare each name with: a member, or null for anything
  /// else.
  using Tests = llvm::DenseMap<const clang::Decl *, llvm::SmallVector<const clang::Decl *, 2>>;

  /// Looks at \p S alone, not at its children. \p Function is null outside functions.
  void visit(const clang::Stmt *S, const clang::FunctionDecl *Function);
  void noteValue(const clang::ValueDecl *D, const clang::Expr *Value,
                 const clang::FunctionDecl *Function);
  /// Code names \p D other than to read it.
  void noteExposure(const clang::ValueDecl *D, const clang::FunctionDecl *Function);

  /// Whether any code may change \p D after its initialisation.
  bool isModified(const clang::ValueDecl *D) const {
    return Known.lookup(D->getCanonicalDecl()).Exposures > 0;
  }
  /// Whether \p D is set, and only to values that were computed or tested, so that it is not free.
  bool areConstrained(const clang::ValueDecl *D) const;
  /// The one function, constructors aside, that may change \p D. Null if there are none or several.
  const clang::FunctionDecl *soleWriter(const clang::ValueDecl *D) const {
    Summary S = Known.lookup(D->getCanonicalDecl());
    return S.Writers.size() == 1 ? S.Writers.front() : nullptr;
  }
  bool hasWriterBesides(const clang::ValueDecl *D, const clang::FunctionDecl *Function) const {
    return llvm::any_of(Known.lookup(D->getCanonicalDecl()).Writers,
                        [&](const clang::FunctionDecl *Writer) { return Writer != Function; });
  }

private:
  struct Summary {
    unsigned Exposures = 0;
    unsigned Assignments = 0;
    bool Constrained = false;
    bool Free = false;
    /// The first two functions that expose it, other than constructors and destructors.
    llvm::SmallVector<const clang::FunctionDecl *, 2> Writers;
  };
  bool isFree(const clang::ValueDecl *D, const clang::Expr *Value,
              const clang::FunctionDecl *Function);

  llvm::DenseMap<const clang::Decl *, Summary> Known;
  const clang::FunctionDecl *Scanned = nullptr;
  Tests Tested;
};

} // namespace dimcheck

#endif
