#ifndef DIMCHECK_EXTRACT_INTERPRETER_LOOPSUMMARY_H
#define DIMCHECK_EXTRACT_INTERPRETER_LOOPSUMMARY_H

#include "extract/interpreter/Carried.h"
#include "extract/interpreter/LoopParts.h"

namespace dimcheck {

/// What the iterations of a loop do to the state, as formulas in their number where there are any.
class LoopSummary {
public:
  LoopSummary(Machine &M, LoopParts &Parts)
      : M(M), Terms(M.Terms), Parts(Parts), Statement(Parts.statement()) {}

  /// Finds what an iteration changes, and leaves the state as it was. False if that costs too much.
  bool rehearse();
  /// Sets the state as it is after \p Counter iterations, and runs the next.
  void runIteration(Term Counter);
  /// How often a short loop runs whose effect has no formula, as when it fills a table or tests a
  /// list. Empty for any other.
  std::optional<Integer> fewIterations(Integer Few);
  /// Whether all that it changes are whole numbers, each in a variable of its own.
  bool onlyComputesIndices() const;
  /// Sets the state as it is after the loop.
  void leave();

private:
  bool addChanged(ControlFlow::Point Start);
  Term lost(const Region *R, NumberType Type, llvm::ArrayRef<Term> From = {});
  Term valueAt(const Carried &C, Term Iteration);
  void assign(const Carried &C, Term Number);
  Term asBound(Term Goes, Term Counter);
  void assumeEarlierIterations(Term Counter);
  void assumeChecksPassed();
  void nameInduction(const Carried &C, Term Now);
  void labelCounter(Term Counter);
  Term countedIterations();
  Term finalIteration();
  Term skippedIf();

  Machine &M;
  TermPool &Terms;
  LoopParts &Parts;
  const clang::Stmt *Statement;

  llvm::SmallVector<Carried, 4> Changes;
  LoopExits Exits;
  // From the rehearsal, in terms of the placeholders.
  Term Enters = nullptr;
  llvm::SmallVector<Term> Repeats;
  /// What an iteration must meet for the program to go on.
  llvm::SmallVector<Term> Checks;
  bool Classified = false;
  /// The Id of the first term that the loop made.
  unsigned FirstTerm = Terms.size();
};

} // namespace dimcheck

#endif
