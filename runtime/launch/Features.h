// What a kernel's machine code does, as far as the axis rules care.
#ifndef DIMCHECK_LAUNCH_FEATURES_H
#define DIMCHECK_LAUNCH_FEATURES_H

#include <cstdint>

namespace dimcheck::launch {

/// A set of the bits below.
using Features = std::uint32_t;

enum Feature : Features {
  ThreadX = 1U << 0,
  ThreadY = 1U << 1,
  ThreadZ = 1U << 2,
  BlockX = 1U << 3,
  BlockY = 1U << 4,
  BlockZ = 1U << 5,
  BlockDimX = 1U << 6,
  BlockDimY = 1U << 7,
  BlockDimZ = 1U << 8,
  GridDimX = 1U << 9,
  GridDimY = 1U << 10,
  GridDimZ = 1U << 11,
  LaneId = 1U << 12,        ///< The lane number, a lane mask or an election.
  HardwareId = 1U << 13,    ///< %warpid or %smid.
  ClusterRank = 1U << 14,   ///< From sm_90, every use of shared memory reads this too.
  GlobalCounter = 1U << 15, ///< An integer atomic on global memory whose result is kept.
  SharedCounter = 1U << 16, ///< The same on shared memory.
  Store = 1U << 17,         ///< A store that other blocks could see.
  Accumulate = 1U << 18,    ///< Any other atomic on global memory.
  IndirectCall = 1U << 19,
  TensorStore = 1U << 20, ///< A store or a reduction by the tensor copy engine.
  ChildLaunch = 1U << 21, ///< A launch of a kernel or a graph from the device.
  BulkCopy = 1U << 22,    ///< A bulk copy or reduction with no tensor map, in either direction.

  ThreadIdx = ThreadX | ThreadY | ThreadZ,
  BlockIdx = BlockX | BlockY | BlockZ,
  BlockDim = BlockDimX | BlockDimY | BlockDimZ,
  GridDim = GridDimX | GridDimY | GridDimZ,
};

inline bool hasAny(Features set, Features wanted) { return (set & wanted) != 0; }
inline bool hasAll(Features set, Features wanted) { return (set & wanted) == wanted; }

struct KernelCode {
  Features certain = 0;  ///< In the kernel and the functions that it calls by name.
  Features possible = 0; ///< Also in whatever it might call through a pointer.
};

} // namespace dimcheck::launch

#endif
