#ifndef DIMCHECK_EXTRACT_CALLINGFILE_H
#define DIMCHECK_EXTRACT_CALLINGFILE_H

#include "extract/DefinitionFinder.h"
#include "extract/SourceIndex.h"

namespace dimcheck {

/// Another file of the project, which calls launchers of the one that is being checked.
class CallingFile {
public:
  using Lookup = llvm::function_ref<DefinitionFinder::Lookup>;

  CallingFile(clang::ASTContext &Context, clang::SourceManager &Home, Lookup Launcher)
      : Context(Context), Home(Home), Launcher(Launcher), Index(Context, Launcher) {}

  bool holds(const clang::ASTContext &Other) const { return &Other == &Context; }
  SourceIndex &index() { return Index; }
  const clang::FunctionDecl *launcher(const clang::FunctionDecl &Declared) const {
    return Launcher(Declared);
  }
  /// \p Loc in the checked file's own encoding, so that a finding can point to it.
  Location import(clang::SourceLocation Loc) const;

private:
  const clang::ASTContext &Context;
  clang::SourceManager &Home;
  Lookup Launcher;
  SourceIndex Index;
  mutable llvm::DenseMap<clang::FileID, clang::FileID> Imported;
};

} // namespace dimcheck

#endif
