#ifndef DIMCHECK_EXTRACT_INTERPRETER_CARRIED_H
#define DIMCHECK_EXTRACT_INTERPRETER_CARRIED_H

#include "extract/interpreter/Value.h"
#include "model/TermPool.h"

namespace dimcheck {

/// A value that one iteration hands to the next.
struct Carried {
  Region *Place = nullptr;
  Value Entry;
  /// Stands for the number, or the pointer's offset, during the rehearsal.
  Term Placeholder = nullptr;
  /// Stands for a value that is not yet a number.
  const Source *StandIn = nullptr;
  /// What one iteration makes of it.
  Value Next;
  /// Each iteration adds Step, or shifts by it. Unknown if it does neither.
  Op Progress = Op::Unknown;
  Term Step = nullptr;
  /// It is either left alone or replaced by a new input, as in a loop over the command line.
  bool TakesInput = false;
};

/// Sets the Progress and Step of \p C. Leaves from \p FirstId on belong to one iteration.
/// \p Unchanged gives the values of the placeholders that the loop leaves alone.
void classify(TermPool &Terms, Carried &C, unsigned FirstId, Substitution &Unchanged);

/// Gives a step of zero to the pointers that only change places with others at the same offset.
void findRotations(TermPool &Terms, llvm::MutableArrayRef<Carried> Changes);

/// Whether \p S is an input, or may be one.
bool offersInput(const Source *S, unsigned Depth = 0);
/// Whether an iteration may replace \p C by an input from \p FirstId on, and none computes it.
bool takesInput(const Carried &C, unsigned FirstId);

} // namespace dimcheck

#endif
