#ifndef DIMCHECK_ANALYSIS_FACTS_DEVICE_H
#define DIMCHECK_ANALYSIS_FACTS_DEVICE_H

#include "model/Launch.h"
#include <optional>

// The limits that the driver puts on a launch, on every GPU that CUDA supports.

namespace dimcheck {

using Dim3 = std::array<Integer, NumAxes>;

inline constexpr Integer WarpSize = 32;
inline constexpr Integer MaxThreads = 1024;
/// No device gives a block more shared memory than this.
inline constexpr Integer MostSharedBytes = 256 << 10;
/// What a kernel may have unless it asks for more.
inline constexpr Integer DefaultSharedBytes = 48 << 10;

inline Integer volume(const Dim3 &D) { return D[0] * D[1] * D[2]; }

/// Why the driver refuses a launch.
struct Refusal {
  enum class Kind { Empty, Axis, Threads, LaunchBounds, SharedBytes };
  Kind Why = Kind::Empty;
  bool InBlock = false;
  unsigned Axis = 0;
  Integer Value = 0;
  Integer Limit = 0;
};

/// Why the driver would refuse this shape for \p Kernel, if it would.
std::optional<Refusal> refusalOf(const Dim3 &Grid, const Dim3 &Block, const KernelSummary &Kernel);

/// Why it would refuse \p Bytes of dynamic shared memory, if nothing in sight raises the limit.
std::optional<Refusal> refusalOfShared(Integer Bytes, const Launch &L);

/// The condition under which the driver accepts the shape.
Term acceptance(const Shape &Grid, const Shape &Block, const KernelSummary &Kernel,
                TermPool &Terms);

/// The extents that are to blame for \p Cause.
llvm::SmallVector<Term, 3> culprits(const Shape &Grid, const Shape &Block, const Refusal &Cause);

/// Why a refusal of shared memory may not happen after all.
Doubt doubtAboutSharedLimit(const Launch &L);

} // namespace dimcheck

#endif
