#ifndef DIMCHECK_EXTRACT_CONTROLFLOW_H
#define DIMCHECK_EXTRACT_CONTROLFLOW_H

#include "extract/Memory.h"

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
  /// Ends the current path, as a throw does.
  void stop() { Reachable = false; }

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
  std::vector<Guard> Conditions;
  bool Reachable = true;
};

} // namespace dimcheck

#endif
