#ifndef DIMCHECK_EXTRACT_DEFINITIONFINDER_H
#define DIMCHECK_EXTRACT_DEFINITIONFINDER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <functional>

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace dimcheck {

/// The rest of a project, as one file sees it. Either member may be empty.
struct DefinitionFinder {
  /// Gives the body of a function that a file only declares, or null.
  using Lookup = const clang::FunctionDecl *(const clang::FunctionDecl &);
  using Visitor = llvm::function_ref<void(clang::ASTContext &, llvm::function_ref<Lookup>)>;

  /// Finds a kernel or a shape helper. The result may belong to another ASTContext, which must
  /// outlive the analysis.
  std::function<Lookup> Definition;
  /// Visits each other file that may call one of these definitions. The visitor is also given the
  /// means to find them from that file's declarations. The file's AST ends with the visit.
  std::function<void(llvm::ArrayRef<const clang::FunctionDecl *>, Visitor)> Callers;
};

} // namespace dimcheck

#endif
