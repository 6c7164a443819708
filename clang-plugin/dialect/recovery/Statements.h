#ifndef DIMCHECK_DIALECT_RECOVERY_STATEMENTS_H
#define DIMCHECK_DIALECT_RECOVERY_STATEMENTS_H

#include "clang/AST/Stmt.h"

namespace dimcheck::dialect {

/// Calls \p Visit with \p Root, which may be null, and with every statement within it.
inline void forEachStatement(const clang::Stmt *Root,
                             llvm::function_ref<void(const clang::Stmt &)> Visit) {
  llvm::SmallVector<const clang::Stmt *, 64> Pending{Root};
  while (!Pending.empty()) {
    if (const clang::Stmt *S = Pending.pop_back_val()) {
      Visit(*S);
      llvm::append_range(Pending, S->children());
    }
  }
}

} // namespace dimcheck::dialect

#endif
