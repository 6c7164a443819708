#ifndef DIMCHECK_EXTRACT_INTERPRETER_SCOPES_H
#define DIMCHECK_EXTRACT_INTERPRETER_SCOPES_H

#include "extract/interpreter/ControlFlow.h"
#include "llvm/ADT/MapVector.h"

namespace dimcheck {

/// A call whose operands have been evaluated.
struct Invocation {
  const clang::Expr *Call = nullptr;
  /// Null if it is not known.
  const clang::FunctionDecl *Callee = nullptr;
  /// A pointer to the object, for a member function.
  Value This;
  llvm::ArrayRef<const clang::Expr *> Written;
  llvm::SmallVector<Value, 4> Arguments;
};

using Labels = llvm::SmallVector<std::pair<const clang::LabelDecl *, ControlFlow::Join *>, 0>;

struct Frame {
  const clang::FunctionDecl *Function = nullptr;
  /// Both are null for an entry point.
  Frame *Caller = nullptr;
  const Invocation *Call = nullptr;
  Location CalledAt = 0;
  Value This;
  /// A pointer to each local variable, or to what it refers to.
  llvm::SmallDenseMap<const clang::ValueDecl *, Value, 8> Variables;
  /// Where each kind of jump leads. An entry point's return leads nowhere.
  ControlFlow::Join *Return = nullptr;
  ControlFlow::Join *Break = nullptr;
  ControlFlow::Join *Continue = nullptr;
  Labels Ahead;
  /// Where the value in progress goes, which names an input that it turns out to be.
  const clang::VarDecl *Declaring = nullptr;
  const clang::BinaryOperator *Assigning = nullptr;
  const clang::Expr *Returning = nullptr;
  const clang::Expr *Discarding = nullptr;
  /// The object of an absent type that is being converted to a number.
  const clang::Expr *Converting = nullptr;
  /// The object whose member is being named, as `instance()` is in `instance()->limit`.
  const clang::Expr *Entering = nullptr;
  /// The operands of a launch are in progress.
  bool Launching = false;
};

/// The active calls, and the variables that outlive them.
class Scopes {
public:
  using Statics = llvm::MapVector<const clang::Decl *, Value>;

  Frame &frame() const { return *Current; }
  [[nodiscard]] auto push(Frame &Callee) {
    Callee.Caller = Current;
    return llvm::SaveAndRestore(Current, &Callee);
  }
  bool isActive(const clang::FunctionDecl *Function) const;

  /// A pointer to \p D. None if it has not been bound.
  Value find(const clang::ValueDecl *D) const;
  void bindStatic(const clang::Decl *D, Value Place) {
    Globals[D->getCanonicalDecl()] = std::move(Place);
  }
  const Statics &statics() const { return Globals; }

  /// The user's words for the result of \p Call: the variable that takes it, or the outermost call
  /// that only passes it on.
  std::string nameFor(const clang::Expr *Call) const;
  bool discards(const clang::Expr *Call) const;
  /// As the call in `CHECK(n > 0) << "empty"` does.
  bool startsStatement(const clang::Expr *Call) const;

private:
  Frame *Current = nullptr;
  Statics Globals;
};

} // namespace dimcheck

#endif
