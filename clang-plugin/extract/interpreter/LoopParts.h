#ifndef DIMCHECK_EXTRACT_INTERPRETER_LOOPPARTS_H
#define DIMCHECK_EXTRACT_INTERPRETER_LOOPPARTS_H

#include "extract/interpreter/Evaluation.h"
#include "llvm/ADT/SetVector.h"

namespace dimcheck {

/// The ways in which an iteration left its loop.
struct LoopExits {
  /// The conditions of the paths that return.
  llvm::SmallVector<Term> Returns;
  bool Breaks = false;
  /// The objects that are different on a path that breaks.
  llvm::SmallSetVector<Region *, 2> Broken;
};

/// Runs the iterations of any kind of loop statement. Making one runs the initialisation.
class LoopParts {
public:
  LoopParts(Machine &M, const clang::Stmt *Statement);

  const clang::Stmt *statement() const { return Statement; }
  Location testLocation() const { return M.At.locationOf(Test ? Test : Statement); }

  /// Runs the body and the increment, without the test.
  void runBody();
  /// Runs one iteration from the current state, and leaves the state as the next would find it.
  LoopExits iterate(llvm::function_ref<void(Term)> OnEntry, llvm::function_ref<void()> OnRepeat);
  /// Runs the iterations that certainly happen, where that is exact and cheap: `do ... while (0)`,
  /// and host loops that search for a block size. True if the loop has ended.
  bool unroll();

private:
  Machine &M;
  const clang::Stmt *Statement;
  const clang::Stmt *Declaration = nullptr;
  const clang::Expr *Test = nullptr;
  const clang::Stmt *Element = nullptr;
  const clang::Stmt *Body = nullptr;
  const clang::Expr *Increment = nullptr;
};

} // namespace dimcheck

#endif
