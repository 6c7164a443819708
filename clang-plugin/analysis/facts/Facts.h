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
      : Facts(L, L.Grid, L.Block, Neighbours, Terms, Values) {}
  /// The same launch with another shape, to try a repair.
  Facts(const Facts &Written, const Shape &Grid, const Shape &Block)
      : Facts(Written.Bound.L, Grid, Block, Written.Nearby, Written.Terms, Written.Values) {}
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
  Facts(const Launch &L, const Shape &Grid, const Shape &Block, llvm::ArrayRef<Launch> Neighbours,
        TermPool &Terms, Valuation &Values)
      : Terms(Terms), Values(Values), Bound(L, Grid, Block, Terms), Roles(Bound, Values),
        Tried(Bound, Roles, Values), Search(Terms, Values), Nearby(Neighbours) {}

  llvm::ArrayRef<Launch> Nearby;
  std::optional<Coverage> Covered;
  std::optional<AxisUse> Axes;
  bool LookedAround = false;
};

} // namespace dimcheck

#endif
