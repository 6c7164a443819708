#ifndef DIMCHECK_ANALYSIS_RULES_FINDINGS_H
#define DIMCHECK_ANALYSIS_RULES_FINDINGS_H

#include "analysis/facts/Coverage.h"
#include "analysis/facts/Overruns.h"
#include "analysis/facts/Repeats.h"
#include "analysis/facts/Settings.h"
#include <variant>

// What the rules can find about a launch. The checks put these into words.

namespace dimcheck {

struct LimitFinding {
  Witness At;
  Refusal Cause;
};

struct TailFinding : Gap {
  /// Rounding the grid's division up is a complete repair.
  bool RoundUpRepairs = false;
};

struct MissingAxisFinding {
  Witness At;
  unsigned Axis = 0;
  /// Set if a guard shows how much is missed.
  std::optional<Gap> Missed;
  /// Set if a shared tile shows it.
  const Buffer *Tile = nullptr;
  Integer TileExtent = 0;
};

/// Two threads that take the same element.
struct Collision {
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
};

struct SwapFinding {
  Witness At;
  std::optional<Refusal> Refused;
};

struct DivergenceFinding {
  enum class Harm {
    Contributes,     ///< The operation needs a value from each thread.
    GoesOn,          ///< The thread that skips it goes on to the event at Later.
    LeavesUnset,     ///< It does not set Element of Target, which is read at Later.
    LeavesUnwritten, ///< It does not store Element of Target at Later, nor does any other.
    IsRead,          ///< The operation is a shuffle that reads its lane.
  };
  Witness At;
  Thread Waits;
  Thread Skips;
  llvm::StringRef Name;
  Location Barrier = 0;
  /// The guard at which the two part.
  Location Parting = 0;
  Harm Why = Harm::Contributes;
  Location Later = 0;
  const Buffer *Target = nullptr;
  Integer Element = 0;
};

/// What a kernel assumes of its block, in vain.
struct BlockFinding {
  enum class Kind {
    Primitive,    ///< Name was instantiated for the block Expected.
    Asserted,     ///< An assertion on blockDim holds.
    PowerOfTwo,   ///< A halving loop reaches element Value of Target.
    WholeWarps,   ///< Lane Value exists, for a shuffle.
    OneRow,       ///< Axis Value is flat, so that threadIdx.x tells apart the slots of Target.
    MoreThreads,  ///< Some thread writes element Value of Target.
    FewerThreads, ///< No thread writes element Value of Target, which nothing reads.
    Stride,       ///< The block has Value threads, by which a loop advances.
    RowsOfWarps,  ///< Each warp lies in one row, so that threadIdx.x picks one of its lanes.
    OneWarp,      ///< Only a later warp loads element Value of Target, and it writes nothing.
  };
  Witness At;
  Kind What = Kind::Primitive;
  Location Loc = 0;
  llvm::StringRef Name;
  Dim3 Expected{};
  const Buffer *Target = nullptr;
  Integer Value = 0;
};

struct OverLaunchFinding {
  Witness At;
  unsigned Axis = 0;
  /// The blocks along the axis that have work.
  Integer Working = 0;
  Location Guard = 0;
};

/// A number that the host computes for a launch.
struct HostValue {
  enum class Kind { Grid, Block, SharedBytes, Argument, Allocation, Offset };
  Kind What = Kind::Grid;
  unsigned Axis = 0;
  /// The kernel's parameter.
  llvm::StringRef Name;
  Term Value = nullptr;
};

/// The least size at which a launch fails in one way.
struct SizeLimit {
  Witness At;
  LimitClass Class = LimitClass::GridAxis;
  /// How large the data is there, at least.
  Integer DataBytes = 0;
  /// Set if the limit is on one input, whose last working value is then LastGood.
  llvm::StringRef Input;
  Integer LastGood = 0;
  /// Empty if a value wraps instead.
  std::optional<Refusal> Refused;
  /// What the host computes wrongly, and the value that it should have.
  HostValue Overflows;
  Integer Intended = 0;
  Location Access = 0;
  Definition Index;
};

struct SizeFinding {
  /// The witness of the first limit.
  Witness At;
  /// One for each class, in the order of their sizes.
  std::vector<SizeLimit> Limits;
};

using Finding = std::variant<std::monostate, SwapFinding, LimitFinding, MissingAxisFinding, Repeat,
                             Collision, Gap, TailFinding, Overrun, DivergenceFinding, BlockFinding,
                             OverLaunchFinding, SizeFinding>;

} // namespace dimcheck

#endif
