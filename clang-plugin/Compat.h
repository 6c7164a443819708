// Every difference between the supported versions of LLVM, 19 and 22.

#ifndef DIMCHECK_COMPAT_H
#define DIMCHECK_COMPAT_H

#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"
#include "clang/AST/Stmt.h"
#include "llvm/Config/llvm-config.h"
#include <string>

// Declares ClangTidyModuleRegistry.
#if LLVM_VERSION_MAJOR < 22
#include "clang-tidy/ClangTidyModuleRegistry.h"
#else
#include "clang-tidy/ClangTidyModule.h"
#endif

namespace dimcheck::compat {

inline std::string assemblyText(const clang::GCCAsmStmt &Assembly) {
#if LLVM_VERSION_MAJOR < 22
  return Assembly.getAsmString()->getString().str();
#else
  return Assembly.getAsmString();
#endif
}

/// The extents in Clang's own `__cluster_dims__`. Those that are absent are null.
inline std::array<const clang::Expr *, 3>
clusterExtents([[maybe_unused]] const clang::Decl &Kernel) {
#if LLVM_VERSION_MAJOR >= 22
  if (const auto *Cluster = Kernel.getAttr<clang::CUDAClusterDimsAttr>())
    return {Cluster->getX(), Cluster->getY(), Cluster->getZ()};
#endif
  return {};
}

} // namespace dimcheck::compat

#endif
