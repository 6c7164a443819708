#ifndef DIMCHECK_ANALYSIS_FACTS_BOUNDACCESS_H
#define DIMCHECK_ANALYSIS_FACTS_BOUNDACCESS_H

#include "model/Launch.h"
#include "model/Traversal.h"
#include <optional>

namespace dimcheck {

/// A guard of the form `coordinate < limit`, by which a kernel states how far its data goes.
struct Extent {
  /// Depends on the thread.
  Term Coordinate = nullptr;
  /// The same for all threads.
  Term Limit = nullptr;
  /// The guard that says so.
  Term Condition = nullptr;
  bool Inclusive = false;
  /// The launch passes the limit in; it is no constant of the kernel's.
  bool Passed = false;
  /// It holds in one mode only, which the program may never use.
  bool OfOneMode = false;
  /// The guard is `coordinate == limit`, so the limit itself is meant.
  bool IsExact = false;
  Location Loc = 0;
};

/// The extent that \p Condition states, if it states one.
std::optional<Extent> extentOf(TermPool &Terms, Term Condition);

/// The guards of an event, told apart by whether a search can evaluate them.
struct KnownGuards {
  llvm::SmallVector<Term, 8> Modelled;
  /// The first of the others that could matter. Null if none could.
  const Guard *Unknown = nullptr;
};

enum class DataGuards {
  Ignore, ///< A test of data alone passes for some data.
  /// As do those of what a thread's own data, or its loop, leads to. Where the grid is sized for an
  /// extent, only a guard that holds the index against something else can explain a shorter one.
  IgnoreOwnItem,
  Heed, ///< It may be what keeps an access in bounds.
};

/// \p About are the threads and iterations that the caller's question is about.
KnownGuards knownGuards(const Event &E, Dependencies About, DataGuards Data);

/// Why the opaque term \p T is not known. \p Part says what it is, and \p Loc where it is used.
Doubt doubtOf(Term T, llvm::StringRef Part, Location Loc);

/// An access with the arguments of one launch in place, and each guard a single condition.
struct BoundAccess : Access {
  llvm::SmallVector<Extent, 2> Extents;
  /// The bytes that the offset must stay within. Null if that is not visible.
  Term Capacity = nullptr;
  /// The capacity is only what other code is seen to use. The buffer may be larger.
  bool Inferred = false;

  bool stores() const { return isGlobal() && (How == Kind::Store || How == Kind::Atomic); }
  /// Whether it is known which bytes a thread touches.
  bool isLocated() const { return How != Kind::Escape && !Offset->uses(OnOpaque); }
  /// The size of the elements that messages count in.
  Integer elementBytes() const { return Target->ElementBytes ? Target->ElementBytes : Bytes; }
  /// The offset and the guards.
  llvm::SmallVector<Term, 8> terms() const;
  /// Whether the guard \p Condition is the test of a loop around it.
  bool endsLoop(Term Condition) const;
  bool hasExtent(Term Coordinate) const;
  bool hasExtentOn(Dependencies Registers) const;
  /// The loop that \p E ends. Null if it is a guard of another kind.
  const Loop *loopEndedBy(const Extent &E) const;
  /// Whether a loop in the coordinate of \p E makes a number of rounds that is a constant.
  bool hasFixedRounds(const Extent &E) const;
  /// The indices of the outer coordinates that \p E starts from, as `j = i + 1 + threadIdx.x` does
  /// from `i`. Each value of those has its own run of it.
  TermSet startOf(const Extent &E) const;
  /// Whether \p E is the condition of a loop that deals a range out to all threads of the grid.
  bool isPartition(const Extent &E) const;
};

} // namespace dimcheck

#endif
