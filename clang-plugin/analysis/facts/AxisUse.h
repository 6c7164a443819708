#ifndef DIMCHECK_ANALYSIS_FACTS_AXISUSE_H
#define DIMCHECK_ANALYSIS_FACTS_AXISUSE_H

#include "analysis/facts/BoundLaunch.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace dimcheck {

/// What a kernel does with each axis of its launch.
class AxisUse {
public:
  explicit AxisUse(const BoundLaunch &Bound);

  /// Whether some loop advances with the grid on \p Axis.
  bool strides(unsigned Axis) const { return Strided & on(Register::GridDim, Axis); }
  /// Whether the kernel scales anything but blockIdx by its extent on \p Axis. It then numbers or
  /// strides its threads for whatever extent it is given.
  bool adaptsTo(unsigned Axis) const {
    return Adapted & (on(Register::BlockDim, Axis) | on(Register::GridDim, Axis));
  }
  /// Whether blocks along \p Axis are tiles of the threads along it.
  bool tiles(unsigned Axis) const;
  /// Whether the kernel uses threadIdx on \p Axis other than within a thread's number.
  bool usesAlone(unsigned Axis) const { return Alone & on(Register::ThreadIdx, Axis); }
  /// Whether threadIdx on \p Axis is the place within a tile that is as wide as another axis.
  bool standsForOther(unsigned Axis) const;
  /// Whether another axis of \p R stands in the place of \p Axis: it is tiled with the other
  /// register's \p Axis, although that register is read on its own axis too.
  bool hasStandIn(Register R, unsigned Axis) const;
  /// A kernel whose index asks whether the launch is flat on \p Axis takes the data's shape from
  /// that, whatever its guard admits. Empty for any other.
  const Doubt &asksIfFlat(unsigned Axis) const { return AsksIfFlat[Axis]; }

private:
  /// A sum `blockIdx * width + threadIdx`.
  struct Tiling {
    Dependencies Block = 0;
    Dependencies Thread = 0;
    /// The blockDim in the width, if there is one.
    Dependencies Width = 0;
  };

  /// \p Store is the store whose offset \p Root is, or null.
  void visit(Term Root, const BoundAccess *Store, llvm::SmallPtrSetImpl<Term> &Seen);

  llvm::SmallVector<Tiling, 4> Tilings;
  std::array<Doubt, NumAxes> AsksIfFlat;
  Dependencies Reads = 0;
  Dependencies Strided = 0;
  Dependencies Adapted = 0;
  Dependencies Alone = 0;
};

} // namespace dimcheck

#endif
