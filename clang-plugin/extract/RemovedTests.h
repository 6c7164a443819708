#ifndef DIMCHECK_EXTRACT_REMOVEDTESTS_H
#define DIMCHECK_EXTRACT_REMOVEDTESTS_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/Stmt.h"

namespace dimcheck {

/// The identifiers in the assertions that the preprocessor removed just before statement \p Index
/// of \p Block, or reduced to that statement. \p Index may stand for the closing brace.
llvm::SmallVector<llvm::StringRef> namesInRemovedTests(const clang::CompoundStmt *Block,
                                                       unsigned Index, bool OnDevice,
                                                       const clang::ASTContext &Context);

} // namespace dimcheck

#endif
