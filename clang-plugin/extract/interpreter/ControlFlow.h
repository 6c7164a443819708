#ifndef DIMCHECK_EXTRACT_INTERPRETER_CONTROLFLOW_H
#define DIMCHECK_EXTRACT_INTERPRETER_CONTROLFLOW_H

#include "extract/interpreter/Memory.h"

namespace dimcheck {

/// The conditions under which the current statement runs. Branches are evaluated one after
/// another from the same state, and merged into one state where they meet.
class ControlFlow {
public:
  ControlFlow(TermPool &Terms, Memory &Objects) : Terms(Terms), Objects(Objects) {}

  struct Point {
    Memory::Mark Objects;
    size_t Conditions = 0;
  };

  /// One way of getting from a Join's start to its end.
  struct Arrival {
    llvm::SmallVector<Guard, 2> Conditions;
    llvm::SmallVector<std::pair<Region *, Value>, 1> Changes;
    Value Result;
  };

  /// A place where paths meet: the end of a branch, loop body, switch or function.
  struct Join {
    Point Start;
    std::vector<Arrival> Arrivals;
  };

  bool reachable() const { return Reachable; }
  llvm::ArrayRef<Guard> conditions() const { return Conditions; }
  /// Goes on only where \p Condition holds.
  void assume(Term Condition, Location Loc);
  void stop() { Reachable = false; }
  /// Ends the current path for good, as a throw does.
  void fail() {
    Failures += Reachable;
    stop();
  }
  /// A call here may not return. That is only held against the branches that lead to it, when they
  /// meet the others.
  void mayFail(Location Loc);
  /// The path does its work, so it is not one that only reports a failure.
  void trustCalls();
  /// Counts the paths that have failed, or may have.
  unsigned failures() const { return Failures; }

  /// Whether what happens now is part of the result.
  bool recording() const { return Reachable && !Rehearsing; }
  /// Code runs only to learn what it changes, for as long as the result lives.
  [[nodiscard]] auto rehearse() { return llvm::SaveAndRestore(Rehearsing, true); }
  bool rehearsing() const { return Rehearsing; }
  /// The loops in progress, outermost first.
  llvm::ArrayRef<Loop> loops() const { return Loops; }
  void enterLoop(Loop Entered) { Loops.push_back(Entered); }
  void leaveLoops(size_t Depth) { Loops.truncate(Depth); }

  Point here() const { return {Objects.mark(), Conditions.size()}; }
  void rewind(Point To);

  Join open() const { return {here(), {}}; }
  /// Ends the current path here, to go on when \p J is closed.
  void jump(Join &J, Value Result = {});
  /// Merges the current path with those that jumped to \p J, and returns their merged result.
  Value close(Join &J, Value Result = {});
  /// Evaluates each side where it can run, and merges them.
  Value branch(Term Condition, Location Loc, llvm::function_ref<Value()> Then,
               llvm::function_ref<Value()> Else);

private:
  Arrival merge(const Arrival &First, const Arrival &Second);
  Term conjunction(llvm::ArrayRef<Guard> Guards);

  TermPool &Terms;
  Memory &Objects;
  /// One that is constant marks a call that may not return or, with no location, work that is done.
  std::vector<Guard> Conditions;
  /// The conditions of the branches in progress.
  llvm::SmallVector<Term> Branches;
  llvm::SmallVector<Loop, 4> Loops;
  unsigned Failures = 0;
  bool Reachable = true;
  bool Rehearsing = false;
};

} // namespace dimcheck

#endif
