#ifndef DIMCHECK_EXTRACT_SHAREDLIMITS_H
#define DIMCHECK_EXTRACT_SHAREDLIMITS_H

#include "model/Term.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/DenseSet.h"

namespace dimcheck {

/// Finds the kernels that may be allowed more than the default of dynamic shared memory.
class SharedLimits {
public:
  /// Looks at \p S alone, and must see a call before its children.
  void visit(const clang::Stmt *S, const clang::FunctionDecl *Function);
  /// As Launch::SharedLimit. \p Launches tells whether a function goes on to launch, and so has a
  /// use for an address.
  Integer limitOf(const clang::FunctionDecl *Kernel,
                  llvm::function_ref<bool(const clang::FunctionDecl *)> Launches) const;
  /// Whether code that failed to parse could raise the limit of \p Kernel.
  bool mayBeRaisedUnparsed(const clang::FunctionDecl *Kernel) const;

private:
  void visitCall(const clang::CallExpr *Call);
  void noteGaps(const clang::CompoundStmt *Block, const clang::ASTContext &Context);

  llvm::DenseMap<const clang::Decl *, Integer> Raised;
  /// The functions that take each kernel's address, other than to launch it on the spot.
  llvm::DenseMap<const clang::Decl *, llvm::SmallVector<const clang::FunctionDecl *, 1>> Takers;
  const clang::Expr *Launched = nullptr;
  /// Some kernel is raised, or handed to code out of sight, through a pointer.
  bool RaisesIndirectly = false;
  /// An expression that failed to parse was given what may be a kernel.
  bool MayHaveLost = false;
  /// The names in statements that the parser dropped.
  llvm::DenseSet<llvm::StringRef> LostNames;
  mutable std::optional<bool> NamesSetter;
};

} // namespace dimcheck

#endif
