#ifndef DIMCHECK_DIALECT_RECOVERY_EXECUTIONSPACES_H
#define DIMCHECK_DIALECT_RECOVERY_EXECUTIONSPACES_H

namespace clang {
class FunctionDecl;
class Sema;
} // namespace clang

namespace dimcheck::dialect {

/// To nvcc, a function whose definition and declaration differ in `__host__` or `__device__` has
/// both. Clang sees two functions. Called before the body of \p Definition is parsed, this makes
/// them one, and returns whether it did.
bool inheritExecutionSpace(clang::FunctionDecl &Definition, clang::Sema &Analysis);

} // namespace dimcheck::dialect

#endif
