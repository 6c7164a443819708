#ifndef DIMCHECK_DIALECT_RECOVERY_INSTANTIATION_H
#define DIMCHECK_DIALECT_RECOVERY_INSTANTIATION_H

#include "llvm/ADT/ArrayRef.h"

namespace clang {
class FunctionDecl;
class Sema;
} // namespace clang

namespace dimcheck::dialect {

/// Instantiates the templates among \p Functions that lead to launches and that nothing uses, with
/// plausible arguments. If there are none, or a launch's shape could depend on the choice, only
/// what it calls is instantiated. Call it at the end of the file. Any errors are those of the
/// guess, not the user's.
void instantiateUnusedLaunchers(clang::Sema &Analysis,
                                llvm::ArrayRef<const clang::FunctionDecl *> Functions);

} // namespace dimcheck::dialect

#endif
