#ifndef DIMCHECK_EXTRACT_INTERPRETER_CURSOR_H
#define DIMCHECK_EXTRACT_INTERPRETER_CURSOR_H

#include "extract/CallingFile.h"
#include "extract/Syntax.h"
#include "llvm/Support/SaveAndRestore.h"

namespace dimcheck {

/// Where an evaluation is. Code in another file or in a library is located at the call that led
/// there, since that is what the user can be shown.
class Cursor {
  struct Position {
    const clang::ASTContext *Context;
    const clang::Stmt *Statement = nullptr;
    bool Hidden = false;
    Location Call = 0;
  };

public:
  /// \p Caller, unless null, is another file whose code can be shown too.
  Cursor(const clang::ASTContext &Home, const CallingFile *Caller)
      : Home(Home), Caller(Caller), Now{&Home} {}

  const clang::ASTContext &context() const { return *Now.Context; }
  bool isHome() const { return Now.Context == &Home; }
  /// Whether the code is the user's, in the file that is being checked.
  bool isVisible() const { return !Now.Hidden && isHome(); }

  Location locationOf(clang::SourceLocation Loc) const {
    if (Now.Hidden)
      return Now.Call;
    return isHome() ? encode(Loc) : Caller->import(Loc);
  }
  Location locationOf(const clang::Stmt *S) const { return locationOf(S->getBeginLoc()); }
  Location here() const { return Now.Statement ? locationOf(Now.Statement) : Now.Call; }

  [[nodiscard]] auto visit(const clang::Stmt *S) { return llvm::SaveAndRestore(Now.Statement, S); }
  [[nodiscard]] auto enter(const clang::FunctionDecl *Definition) {
    const clang::ASTContext *Context = &Definition->getASTContext();
    bool Hidden =
        (Context != &Home && !(Caller && Caller->holds(*Context))) || isSystem(Definition);
    return llvm::SaveAndRestore(Now, Position{Context, nullptr, Hidden, here()});
  }

private:
  const clang::ASTContext &Home;
  const CallingFile *Caller;
  Position Now;
};

} // namespace dimcheck

#endif
