#ifndef DIMCHECK_ANALYSIS_RULES_VERDICT_H
#define DIMCHECK_ANALYSIS_RULES_VERDICT_H

#include "analysis/rules/Check.h"
#include "analysis/rules/Findings.h"

namespace dimcheck {

/// What one check makes of one launch: a finding, or else what its silence rests on.
struct Outcome : Standing {
  Outcome() = default;
  template <typename Fault> explicit Outcome(const Evidence<Fault> &E) : Standing(E) {
    if (E.Found)
      Found = *E.Found;
  }
  static Outcome finding(Finding F) {
    Outcome Result;
    Result.Found = std::move(F);
    return Result;
  }
  static Outcome clean(Basis On) {
    Outcome Result;
    Result.restOn(On);
    return Result;
  }
  static Outcome undecided(const Doubt &Why) {
    Outcome Result;
    Result.doubt(Why);
    return Result;
  }

  bool found() const { return Found.index() != 0; }
  bool isClean() const { return !found() && Is != Basis::Undecided; }
  /// Null unless the finding is of this kind.
  template <typename Fault> const Fault *get() const { return std::get_if<Fault>(&Found); }

  Finding Found;
};

/// All that is known about one Launch.
struct Verdict {
  Outcome &operator[](Check C) { return Outcomes[static_cast<size_t>(C)]; }
  const Outcome &operator[](Check C) const { return Outcomes[static_cast<size_t>(C)]; }

  bool foundAny() const {
    return llvm::any_of(Outcomes, [](const Outcome &O) { return O.found(); });
  }
  /// Why the launch is not decided: it has no finding, and its limits, its axes or its coverage
  /// are in doubt.
  Doubt undecided() const {
    for (Check C : {Check::GridCoverage, Check::MissingAxis, Check::LaunchLimits})
      if ((*this)[C].Why && !foundAny())
        return (*this)[C].Why;
    return {};
  }

  std::array<Outcome, Checks.size()> Outcomes;
  /// No input satisfies the conditions on the way to it.
  bool Unreachable = false;
  /// No rule was applied to it.
  bool IsPassedOver = false;
  /// It depends on the host code around the launch.
  bool LookedAround = false;
};

} // namespace dimcheck

#endif
