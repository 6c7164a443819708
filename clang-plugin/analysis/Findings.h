#ifndef DIMCHECK_ANALYSIS_FINDINGS_H
#define DIMCHECK_ANALYSIS_FINDINGS_H

#include "model/Launch.h"
#include <optional>

// What the analysis can find about a launch. The checks put these into words.

namespace dimcheck {

using Dim3 = std::array<Integer, NumAxes>;

inline constexpr Integer WarpSize = 32;
inline constexpr Integer MaxThreads = 1024;

inline Integer volume(const Dim3 &D) { return D[0] * D[1] * D[2]; }

/// Inputs at which the launch is reached and goes wrong, and its shape there.
struct Witness {
  llvm::SmallVector<std::pair<llvm::StringRef, Integer>, 2> Inputs;
  Dim3 Grid{};
  Dim3 Block{};
};

struct Thread {
  Dim3 BlockIdx{};
  Dim3 ThreadIdx{};
  bool operator==(const Thread &Other) const {
    return BlockIdx == Other.BlockIdx && ThreadIdx == Other.ThreadIdx;
  }
};

/// Why the driver refuses a launch.
struct Refusal {
  enum class Kind { Empty, Axis, Threads, LaunchBounds };
  Kind Why = Kind::Empty;
  bool InBlock = false;
  unsigned Axis = 0;
  Integer Value = 0;
  Integer Limit = 0;
};

struct LimitFinding {
  Witness At;
  Refusal Cause;
};

/// A value that a guard admits and that no thread takes.
struct GapFinding {
  Witness At;
  unsigned Axis = 0;
  /// The variable that holds the coordinate. Its name may be empty.
  Definition Index;
  Location Guard = 0;
  Integer Missed = 0;
  /// How many values the guard admits, counted from zero.
  Integer Admitted = 0;
  /// Some thread takes a higher value.
  bool IsHole = false;
  /// More threads would reach it, where otherwise more blocks would.
  bool NeedsThreads = false;
  /// Rounding the grid's division up is a complete repair.
  bool RoundUpRepairs = false;
};

struct MissingAxisFinding {
  Witness At;
  unsigned Axis = 0;
  /// Set if a guard shows how much is missed.
  std::optional<GapFinding> Gap;
  /// Set if a shared tile shows it.
  const Buffer *Tile = nullptr;
  Integer TileExtent = 0;
  Location Use = 0;
};

struct UnusedAxisFinding {
  Witness At;
  bool InBlock = false;
  unsigned Axis = 0;
  Location Store = 0;
};

/// Two threads that take the same element.
struct CollisionFinding {
  Witness At;
  Thread First;
  Thread Second;
  /// Set if it is a guarded variable that they share. Otherwise Value is an element of Target.
  Definition Index;
  const Buffer *Target = nullptr;
  Integer Value = 0;
  Location Access = 0;
  /// They differ only on an axis that the kernel never reads. Value is then not set.
  bool ReadsWrongAxis = false;
  /// The threads may be ones that a guard should have stopped.
  bool MayBeSpare = false;
};

struct OverrunFinding {
  Witness At;
  Thread By;
  const Buffer *Target = nullptr;
  bool Writes = false;
  /// Set if a subscript passes its own dimension; Element and Elements then count along that.
  bool InDimension = false;
  Integer Element = 0;
  Integer Elements = 0;
  Integer BytesNeeded = 0;
  Integer BytesGiven = 0;
  Location Access = 0;
};

struct SwapFinding {
  Witness At;
  std::optional<Refusal> Refused;
};

struct SizeFinding {
  Witness At;
  /// The launch works below the witness. Otherwise it works above it.
  bool IsUpperLimit = false;
  /// Set if the limit is on one input, whose last working value is then LastGood.
  llvm::StringRef Input;
  Integer LastGood = 0;
  /// Empty if an index wraps instead.
  std::optional<Refusal> Refused;
  Location Access = 0;
  Definition Index;
};

} // namespace dimcheck

#endif
