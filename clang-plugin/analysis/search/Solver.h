#ifndef DIMCHECK_ANALYSIS_SEARCH_SOLVER_H
#define DIMCHECK_ANALYSIS_SEARCH_SOLVER_H

#include "analysis/search/Valuation.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace dimcheck {

struct Variable {
  Term Leaf = nullptr;
  Integer Low = 0;
  Integer High = 0;
};

/// A range for each of some leaves.
class Box {
public:
  void set(Term Leaf, Integer Low, Integer High);
  void pin(Term Leaf, Integer Value) { set(Leaf, Value, Value); }
  /// Pins each leaf of \p Point as that does.
  void pin(const Box &Point);
  /// Null if the box lacks \p Leaf.
  Variable *find(Term Leaf);
  void apply(Valuation &Values) const;

  llvm::SmallVector<Variable, 8> Variables;
  /// Some range may be too short, so finding nothing in the box proves nothing.
  bool Partial = false;
};

enum class Answer {
  Found,
  None, ///< Proved.
  GaveUp,
};

/// Looks for a point of \p Space at which all \p Conditions certainly hold, by splitting ranges,
/// lower halves first. When it finds one, \p Values is left at that point.
Answer solve(Valuation &Values, Box Space, llvm::ArrayRef<Term> Conditions,
             unsigned MaxBoxes = 1200);

} // namespace dimcheck

#endif
