#ifndef DIMCHECK_ANALYSIS_SEARCH_INPUTSPACE_H
#define DIMCHECK_ANALYSIS_SEARCH_INPUTSPACE_H

#include "analysis/search/Solver.h"
#include "model/Traversal.h"
#include "llvm/ADT/SmallBitVector.h"

namespace dimcheck {

/// A value for each input of an InputSpace, in its order.
using Assignment = llvm::SmallVector<Integer, 6>;

/// The host inputs that matter to a launch, and the conditions on the way to it that bear on them.
class InputSpace {
public:
  /// \p Relevant are the inputs to vary. Conditions that nothing connects to them are dropped.
  InputSpace(Valuation &Values, const TermSet &Relevant, llvm::ArrayRef<Term> PathConditions);

  llvm::ArrayRef<Term> inputs() const { return Inputs.getArrayRef(); }
  llvm::ArrayRef<Term> conditions() const { return Conditions; }
  bool has(Term Input) const { return Inputs.contains(Input); }
  size_t indexOf(Term Input) const { return llvm::find(Inputs, Input) - Inputs.begin(); }

  /// Every size at \p Value, as far as its type allows, and every other input at its usual value.
  Assignment uniform(Integer Value) const;
  /// An assignment near \p Wanted at which the conditions are met. Input \p First, if
  /// given, moves only if the others cannot make up for it.
  std::optional<Assignment> repair(Assignment Wanted, Term First = nullptr);
  /// Has repair() search locally from now on, for conditions that backtracking fails to meet.
  void giveUpBacktracking() { IsTangled = true; }
  void apply(const Assignment &Chosen);
  /// Whether \p Condition holds at the current values, or may hold if part of it is not known.
  bool allows(Term Condition);
  /// Whether each condition is allowed.
  bool isMet();

  /// Searches all values up to \p Highest for one at which the known conditions and \p More hold.
  Answer search(Integer Highest, llvm::ArrayRef<Term> More, Assignment &Found);
  /// Whether the conditions give \p Input an upper bound. The program then states which sizes it
  /// expects. It leaves the valuation with other inputs.
  bool isCapped(Term Input);

  /// The inputs that share a short condition with \p Of.
  TermSet neighbours(const TermSet &Of) const;

private:
  /// On failure, \p Blamed gains the inputs of the conditions that failed.
  bool assign(llvm::ArrayRef<size_t> Order, Assignment &Chosen, unsigned &Tries,
              llvm::SmallBitVector &Blamed);
  /// The least value for the first of \p Order that meets the conditions which need none of the
  /// rest.
  std::optional<Integer> solveFor(llvm::ArrayRef<size_t> Order);
  llvm::ArrayRef<Term> operationsNear(size_t Index);
  Assignment alternatives(size_t Index, Integer Wanted);

  Valuation &Values;
  unsigned SolvesLeft = 0; ///< In the repair in progress.
  bool IsTangled = false;
  TermSet Inputs;
  llvm::SmallVector<Term> Conditions;
  /// The conditions that mention each input.
  std::vector<llvm::SmallVector<Term, 2>> Mentions;
  /// The binary operations on inputs within those conditions, once they have been needed.
  llvm::SmallDenseMap<size_t, std::vector<Term>, 4> Operations;
  /// The inputs that each condition mentions.
  llvm::DenseMap<Term, llvm::SmallBitVector> Mentioned;
  /// Of each input, once they have been needed.
  mutable llvm::DenseMap<Term, TermSet> Neighbours;
};

} // namespace dimcheck

#endif
