#ifndef DIMCHECK_ANALYSIS_BOUNDACCESS_H
#define DIMCHECK_ANALYSIS_BOUNDACCESS_H

#include "model/Launch.h"
#include "model/Traversal.h"

namespace dimcheck {

/// A guard of the form `coordinate < limit`, by which a kernel states how far its data goes.
struct Extent {
  /// Depends on the thread.
  Term Coordinate = nullptr;
  /// The same for all threads.
  Term Limit = nullptr;
  bool Inclusive = false;
  /// The launch passes the limit in; it is no constant of the kernel's.
  bool Passed = false;
  Location Loc = 0;
};

/// An access with the arguments of one launch in place, and each guard a single condition.
struct BoundAccess : Access {
  llvm::SmallVector<Extent, 2> Extents;
  /// The bytes that the offset must stay within. Null if that is not visible.
  Term Capacity = nullptr;

  bool stores() const { return isGlobal() && (How == Kind::Store || How == Kind::Atomic); }
  /// The offset and the guards.
  llvm::SmallVector<Term, 8> terms() const;
  bool hasExtent(Term Coordinate) const;

  enum class DataGuards {
    Ignore, ///< A test of data alone passes for some data.
    Refuse, ///< It may be what keeps the access in bounds.
  };
  /// The guards that are modelled. Empty if one that is not could matter to the threads or
  /// iterations in \p About.
  std::optional<llvm::SmallVector<Term, 8>> modelledGuards(Dependencies About,
                                                           DataGuards Data) const;
};

/// The accesses of \p L's kernel that can happen and that some check can use, without repeats.
std::vector<BoundAccess> bindAccesses(const Launch &L, TermPool &Terms, Substitution &Arguments);

/// Whether \p T has a loop that advances by a multiple of one of \p Registers.
bool stridesBy(Term T, Dependencies Registers);

/// Whether \p T is a sum of multiples of the thread's indices and loop counters. Other terms, such
/// as `threadIdx.x / 32`, give several threads the same value on purpose.
/// Only the parts that depend on \p Of are looked at.
bool isNumbering(Term T, Dependencies Of = OnVarying);

/// The inputs by which \p T scales the thread's indices. An input that is only added is not one.
TermSet scalingInputs(Term T);

} // namespace dimcheck

#endif
