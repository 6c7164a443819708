#ifndef DIMCHECK_ANALYSIS_FACTS_MODES_H
#define DIMCHECK_ANALYSIS_FACTS_MODES_H

#include "analysis/facts/BoundAccess.h"

namespace dimcheck {

/// Finds the extents that a guard states in only some modes of a launch, as
/// `i < (count ? *count : n)` does.
class Modes {
public:
  explicit Modes(TermPool &Terms) : Terms(Terms) {}

  /// \p A as it is in each mode, if that gives it such an extent. Otherwise just \p A.
  llvm::SmallVector<BoundAccess, 1> split(BoundAccess A);

private:
  Term given(Term Mode, Term T);
  Term modeOf(Term Test);
  std::optional<BoundAccess> inMode(BoundAccess A, const Guard &Mode);

  TermPool &Terms;
  llvm::DenseMap<Term, Substitution> ByMode;
  llvm::DenseMap<Term, Term> ModeOfGuard;
};

} // namespace dimcheck

#endif
