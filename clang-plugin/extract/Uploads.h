#ifndef DIMCHECK_EXTRACT_UPLOADS_H
#define DIMCHECK_EXTRACT_UPLOADS_H

#include "clang/AST/Expr.h"
#include "llvm/ADT/DenseMap.h"

namespace dimcheck {

/// Finds the host variable that a file copies into each of its device variables.
class Uploads {
public:
  /// A global, or a member of the object that makes the copy, and then members of that.
  using Path = llvm::SmallVector<const clang::ValueDecl *, 2>;

  /// Looks at \p Call alone.
  void visit(const clang::CallExpr *Call);
  /// Empty unless every copy into \p Symbol is from one place that outlives the call.
  Path sourceOf(const clang::VarDecl *Symbol) const {
    return Sources.lookup(Symbol->getCanonicalDecl());
  }

private:
  llvm::DenseMap<const clang::Decl *, Path> Sources;
};

/// The device variable that \p Written, a first argument of cudaMemcpyToSymbol, names. May be null.
const clang::VarDecl *symbolOf(const clang::Expr *Written);

} // namespace dimcheck

#endif
