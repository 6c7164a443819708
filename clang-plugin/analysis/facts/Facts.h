#ifndef DIMCHECK_ANALYSIS_FACTS_FACTS_H
#define DIMCHECK_ANALYSIS_FACTS_FACTS_H

#include "analysis/facts/AxisUse.h"
#include "analysis/facts/Coverage.h"
#include "analysis/facts/Settings.h"

namespace dimcheck {

/// What is derived once about a launch, and read by every rule. The costlier facts are derived on
/// first use. A rule enters the sample that it needs, so none depends on what another has asked.
class Facts {
public:
  /// \p Neighbours are the other launches that the same run of the program makes, and may hold \p
  /// L.
  Facts(const Launch &L, llvm::ArrayRef<Launch> Neighbours, TermPool &Terms, Valuation &Values)
      : Facts(L, L.Grid, L.Block, L.Conditions, Neighbours, Terms, Values) {}
  /// The same launch with another shape, to try a repair.
  Facts(const Facts &Written, const Shape &Grid, const Shape &Block)
      : Facts(Written.Bound.L, Grid, Block, Written.Reaching, Written.Nearby, Written.Terms,
              Written.Values) {}
  /// The same launch under other conditions, which must outlive this.
  Facts(const Facts &Written, llvm::ArrayRef<Term> Conditions)
      : Facts(Written.Bound.L, Written.Bound.L.Grid, Written.Bound.L.Block, Conditions,
              Written.Nearby, Written.Terms, Written.Values) {}
  Facts(const Facts &) = delete;

  const Coverage &coverage() {
    if (!Covered)
      Covered = findCoverage(*this);
    return *Covered;
  }
  const AxisUse &axes() {
    if (!Axes)
      Axes.emplace(Bound);
    return *Axes;
  }
  llvm::ArrayRef<Launch> neighbours() {
    LookedAround = true;
    return Nearby;
  }
  /// Whether an answer has depended on the host code around the launch.
  bool lookedAround() const { return LookedAround; }

  Settings Wanted;
  TermPool &Terms;
  Valuation &Values;
  const BoundLaunch Bound;
  const Inputs Roles;
  Samples Tried;
  const Threads Search;

private:
  Facts(const Launch &L, const Shape &Grid, const Shape &Block, llvm::ArrayRef<Term> Conditions,
        llvm::ArrayRef<Launch> Neighbours, TermPool &Terms, Valuation &Values)
      : Terms(Terms), Values(Values), Bound(L, Grid, Block, Conditions, Terms),
        Roles(Bound, Values), Tried(Bound, Roles, Values), Search(Terms, Values),
        Reaching(Conditions), Nearby(Neighbours) {}

  llvm::ArrayRef<Term> Reaching;
  llvm::ArrayRef<Launch> Nearby;
  std::optional<Coverage> Covered;
  std::optional<AxisUse> Axes;
  bool LookedAround = false;
};

} // namespace dimcheck

#endif
