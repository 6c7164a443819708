#ifndef DIMCHECK_ANALYSIS_VERDICT_H
#define DIMCHECK_ANALYSIS_VERDICT_H

#include "analysis/Questions.h"

namespace dimcheck {

/// The checks that judge a launch. One mistake gets one warning, from the first that finds it.
enum class Check {
  SwappedLaunch,
  LaunchLimits,
  MissingAxis,
  UnusedAxis,
  IndexFormula,
  SharedBounds,
  GridCoverage,
  BoundsGuard,
  SizeLimit,
};
inline constexpr unsigned NumChecks = 9;

/// All that is known about one Launch.
struct Verdict {
  /// No input satisfies the conditions on the way to it.
  bool Unreachable = false;
  /// Why it is not decided. Empty if it is.
  std::string Undecided;

  Outcome<SwapFinding> Swap;
  Outcome<LimitFinding> Limit;
  Outcome<MissingAxisFinding> MissingAxis;
  Outcome<UnusedAxisFinding> UnusedAxis;
  Outcome<CollisionFinding> Collision;
  Outcome<GapFinding> Hole;
  Outcome<OverrunFinding> SharedOverrun;
  Outcome<GapFinding> Tail;
  Outcome<OverrunFinding> GlobalOverrun;
  Outcome<SizeFinding> Size;

  bool found(Check C) const;
  bool foundAny() const;
  /// Why silence from \p C proves nothing. Empty if it does.
  llvm::StringRef doubt(Check C) const;
};

/// Findings are the same either way, but a launch that has none costs more to decide.
enum class Goal { Findings, Decision };

/// Judges the launches of one model.
class Judge {
public:
  explicit Judge(TermPool &Terms) : Terms(Terms) {}

  /// Asks every question but the one about size limits, which is the costliest.
  Verdict judge(const Launch &L, Goal Aim = Goal::Decision);
  Outcome<SizeFinding> judgeSize(const Launch &L);
  /// What would newly go wrong if \p Before became \p After, in words. Empty if nothing would.
  std::string harmOf(const Launch &Before, const Launch &After);
  /// Whether the last judge() depended on the launch's Positions.
  bool usedPositions() const { return UsedPositions; }

private:
  Verdict examine(LaunchCase &Case);
  Verdict judgeForAnyValue(Launch L, Verdict AsWritten);
  std::optional<SwapFinding> findSwap(const Launch &L, const Verdict &AsWritten,
                                      const std::optional<LimitFinding> &RefusedWhenLarge);
  bool roundingUpRepairs(const Launch &L, unsigned Axis);

  TermPool &Terms;
  Valuation Values;
  bool UsedPositions = false;
};

} // namespace dimcheck

#endif
