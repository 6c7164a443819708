#ifndef DIMCHECK_EXTRACT_PARSEGAPS_H
#define DIMCHECK_EXTRACT_PARSEGAPS_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/Stmt.h"

namespace dimcheck {

/// Source text that has no statement in the AST, because it failed to parse.
struct ParseGap {
  /// The identifiers whose values that code may have changed or tested.
  llvm::SmallVector<llvm::StringRef> Names;
  /// Where it has `<<<`.
  llvm::SmallVector<clang::SourceLocation, 1> Launches;
};

inline bool hadErrors(const clang::ASTContext &Context) {
  return Context.getDiagnostics().hasErrorOccurred();
}

/// What was lost before statement \p Index of \p Block, or before its closing brace.
std::optional<ParseGap> gapBefore(const clang::CompoundStmt *Block, unsigned Index,
                                  const clang::ASTContext &Context);

/// Reads \p Range as if none of it had parsed.
ParseGap gapOver(clang::SourceRange Range, const clang::ASTContext &Context);

/// Whether clang replaced an undeclared name here by one that is spelt like it.
bool isTypoCorrection(const clang::DeclRefExpr *Ref, const clang::ASTContext &Context);

} // namespace dimcheck

#endif
