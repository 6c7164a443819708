#ifndef DIMCHECK_EXTRACT_INTERPRETER_KERNELRECORDER_H
#define DIMCHECK_EXTRACT_INTERPRETER_KERNELRECORDER_H

#include "extract/interpreter/ControlFlow.h"

namespace dimcheck {

/// Writes what a kernel does into its summary, each event under the conditions that hold then.
class KernelRecorder {
public:
  KernelRecorder(KernelSummary &Summary, TermPool &Terms, const Cursor &At, const ControlFlow &Flow)
      : Summary(Summary), Terms(Terms), At(At), Flow(Flow) {}

  /// Does nothing unless \p Pointer is to device memory.
  void access(Access::Kind How, const Value &Pointer, Integer Bytes, const clang::Expr *E,
              Term Stored = nullptr);
  /// The atomic operation that \p Name, such as `atomicAdd` or `fetch_max`, stands for.
  void atomic(llvm::StringRef Name, const Value &Pointer, Integer Bytes, const clang::Expr *E,
              Term Operands);
  /// Code that is not understood runs here. It may touch any memory and read any register.
  void unseenCode(Reason Why, const llvm::Twine &Text);
  /// Code runs here that may store anywhere.
  void unseenStore(Reason Why, const llvm::Twine &Text);
  void collective(Collective Operation);
  /// The kernel asserts that \p Condition holds here.
  void assertion(Term Condition);

  Term readRegister(Register R, unsigned Axis);
  Value readRegisters(Register R);
  /// Library code reads \p Registers, to no effect that has a model.
  void noteReads(Dependencies Registers) { Summary.Reads |= Registers; }
  void noteSharedInAssembly() { Summary.DeclaresSharedInAssembly = true; }
  void define(Term Number, llvm::StringRef Name, Location Loc);
  void giveUp(Reason Why, llvm::StringRef Text) {
    Summary.Unmodelled = {Why, Text.str(), At.here()};
  }

  struct Mark {
    size_t Accesses;
    size_t Collectives;
    Doubt HiddenReads;
  };
  Mark mark() const {
    return {Summary.Accesses.size(), Summary.Collectives.size(), Summary.HiddenReads};
  }
  void undo(const Mark &To);

  /// Call it before each statement of the user's.
  void beginStatement();
  /// Gives up, and takes the last statement outside all loops for unseen code under its guards.
  void cutShort(llvm::StringRef Text);

private:
  void describe(Event &E, Location Loc);
  void addEscape(const Event &When, Reason Why, const llvm::Twine &Text);

  KernelSummary &Summary;
  TermPool &Terms;
  const Cursor &At;
  const ControlFlow &Flow;
  const Buffer *Anywhere = nullptr;
  unsigned Events = 0;
  /// When the last statement outside all loops began.
  Event LastStatement;
};

} // namespace dimcheck

#endif
