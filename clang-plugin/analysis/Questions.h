#ifndef DIMCHECK_ANALYSIS_QUESTIONS_H
#define DIMCHECK_ANALYSIS_QUESTIONS_H

#include "analysis/LaunchCase.h"

// What the checks ask about a launch.

namespace dimcheck {

/// A finding, or else the reason that silence proves nothing, or neither if all is well.
template <typename Finding> struct Outcome {
  std::optional<Finding> Found;
  std::string Doubt;

  /// Only for an outcome that has one.
  const Finding &finding() const {
    return *Found; // NOLINT(bugprone-unchecked-optional-access)
  }
  bool isClean() const { return !Found && Doubt.empty(); }
};

/// Values that a guard admits and no thread reaches, by their cause.
struct Gaps {
  Outcome<MissingAxisFinding> MissingAxis;
  /// Between values that are reached.
  Outcome<GapFinding> Hole;
  /// Beyond all that are reached.
  Outcome<GapFinding> Tail;
};

Gaps findGaps(LaunchCase &Case);

/// For kernels that show by their indexing, and not by a guard, that they need y or z.
Outcome<MissingAxisFinding> findUnguardedAxis(LaunchCase &Case);

enum class Repeats { PlainStores, AtomicsToo };
/// An extent that only huge sizes have counts only \p AtAnySize.
Outcome<UnusedAxisFinding> findUnusedAxis(LaunchCase &Case, Repeats Counted,
                                          bool AtAnySize = false);

/// Whether the kernel reads another axis where it evidently means the one that it leaves unused.
bool mixesAxes(const LaunchCase &Case, const UnusedAxisFinding &Unused);

Outcome<CollisionFinding> findCollision(LaunchCase &Case);

enum class MemoryKind { Global, Shared };
Outcome<OverrunFinding> findOverrun(LaunchCase &Case, MemoryKind Kind);

/// A launch that is refused whatever the sizes are.
Outcome<LimitFinding> findRefusal(LaunchCase &Case);

/// A launch that works at some sizes and not at others.
Outcome<SizeFinding> findSizeLimit(LaunchCase &Case);

// Shared by the questions above.

inline constexpr llvm::StringRef Unrelated =
    "the shape and the kernel's sizes depend on separate inputs";
inline constexpr llvm::StringRef TooHard = "the search ran out of steps";

/// The extents that are to blame for \p Cause.
llvm::SmallVector<Term, 3> culprits(const LaunchCase &Case, const Refusal &Cause);

/// Whether a real thread of \p S makes \p A touch the byte at \p Offset.
Answer touches(LaunchCase &Case, const Sample &S, const BoundAccess &A, Integer Offset);

/// Whether the block is chosen from the same inputs that \p Index scales by. If not, their fit is
/// a promise between the kernel and callers that are out of sight.
bool fitsBlock(LaunchCase &Case, Term Index);

/// Whether \p E is the condition of a loop that deals a range out to all threads of the grid.
bool isPartition(const BoundAccess &A, const Extent &E);

} // namespace dimcheck

#endif
