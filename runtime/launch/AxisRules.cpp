#include "launch/AxisRules.h"

#include "support/Strings.h"

#include <array>

namespace dimcheck::launch {
namespace {

constexpr Features axisY = ThreadY | BlockY;
constexpr Features axisZ = ThreadZ | BlockZ;

/// The extent behind each index, in the order of the Feature bits.
std::array<std::uint32_t, 6> extentsOf(const Dim3 &block, const Dim3 &grid) {
  return {block.x, block.y, block.z, grid.x, grid.y, grid.z};
}

Features varyingIndices(const Dim3 &block, const Dim3 &grid) {
  const auto extents = extentsOf(block, grid);
  Features varying = 0;
  for (unsigned i = 0; i < extents.size(); ++i)
    if (extents[i] > 1)
      varying |= ThreadX << i;
  return varying;
}

/// A thread's rank in its block also reads threadIdx.z, often beside a batch number in blockIdx.z,
/// but it scales by blockDim.x and blockDim.y. A z coordinate scales by blockDim.z or a constant.
bool placesWorkInZ(const KernelCode &code) {
  return hasAll(code.certain, axisY | axisZ) &&
         (hasAny(code.certain, BlockDimZ) || !hasAny(code.possible, BlockDim));
}

/// A kernel for one 2D block. Reading blockDim would let it stride or linearise.
bool isBlockOnly2D(const KernelCode &code) {
  return hasAll(code.certain, ThreadX | ThreadY) &&
         !hasAny(code.possible, ThreadZ | BlockIdx | BlockDim);
}

} // namespace

Features missingIndices(const KernelCode &code, const hook::Shape &shape) {
  // The device runtime, which a parent kernel calls, may read indices for its own bookkeeping.
  if (hasAny(code.possible, GridDim | ChildLaunch))
    return 0;
  const Features varying = varyingIndices(shape.block, shape.grid);
  if (isBlockOnly2D(code))
    return ThreadY & ~varying;

  const bool flatInY = !hasAny(varying, axisY);
  if (hasAll(code.certain, axisY) && !hasAny(code.possible, axisZ))
    return flatInY ? axisY : 0;

  if (!placesWorkInZ(code) || hasAny(varying, axisZ))
    return 0;
  if (flatInY)
    return axisY | axisZ;
  // A 1D block on a 2D grid is how batched kernels are launched, and a batch may be one.
  return hasAny(varying, ThreadY) ? axisZ : 0;
}

Features unusedIndices(const KernelCode &code, const hook::Shape &shape) {
  const Features reads = code.possible;
  // Atomics with no index at all count the threads; with an index, they add each input twice.
  const bool repeatsDoHarm =
      hasAny(reads, Store) || (hasAny(reads, Accumulate) && hasAny(reads, ThreadIdx | BlockIdx));
  if (!repeatsDoHarm || hasAny(reads, GlobalCounter | HardwareId))
    return 0;

  Features unused = varyingIndices(shape.block, shape.grid) & ~reads;
  if (hasAny(reads, LaneId | SharedCounter))
    unused &= ~Features{ThreadIdx};
  if (hasAny(reads, ClusterRank))
    unused &= ~varyingIndices({}, shape.cluster);
  return unused;
}

std::vector<std::string> registerNames(Features features) {
  constexpr std::array registers = {"threadIdx", "blockIdx", "blockDim", "gridDim"};
  std::vector<std::string> names;
  for (unsigned bit = 0; bit < 3 * registers.size(); ++bit)
    if (hasAny(features, ThreadX << bit))
      names.push_back(concat(registers[bit / 3], '.', "xyz"[bit % 3]));
  return names;
}

Wording describeMissing(Features missing) {
  const bool y = hasAny(missing, axisY);
  const bool z = hasAny(missing, axisZ);
  const char *axes = y && z ? "y and z" : y ? "y" : "z";
  const char *extent = y && z ? "y or z" : axes;
  return {concat("indexes by ", axes, ", but with this block it was never launched with a ", extent,
                 " extent"),
          concat("Only the first ", y ? "row" : "layer",
                 " is reached. Give the grid or the block an extent in ", axes,
                 ". Note that 'dim3 d = (a, b)' keeps only b, unlike 'dim3 d(a, b)'.")};
}

Wording describeUnused(Features unused, const hook::Shape &shape) {
  const auto extents = extentsOf(shape.block, shape.grid);
  std::vector<std::string> given;
  for (unsigned i = 0; i < extents.size(); ++i)
    if (hasAny(unused, ThreadX << i))
      given.push_back(concat(i < 3 ? "block." : "grid.", "xyz"[i % 3], " = ", extents[i]));
  return {concat("never reads ", join(registerNames(unused), " or "), ", but is launched with ",
                 join(given, " and ")),
          "Threads that differ only there repeat one another's work. Set that extent to 1, or use "
          "it in the kernel's index."};
}

Wording describeShort(const std::vector<ShortAxis> &axes, const Dim3 &grid) {
  const std::array extents = {grid.x, grid.y, grid.z};
  std::vector<std::string> admitted;
  std::vector<std::string> given;
  for (const ShortAxis &axis : axes) {
    admitted.push_back(
        concat(axis.blocks, admitted.empty() ? " blocks" : "", " in ", "xyz"[axis.axis]));
    given.push_back(concat(extents[axis.axis]));
  }
  const ShortAxis &first = axes.front();
  return {concat("has work for ", join(admitted, " and "), ", but was launched with ",
                 join(given, " and ")),
          concat("The first ", first.isWritten ? "unwritten" : "unread", " element is at offset ",
                 first.offset, " in an allocation of ", first.allocationBytes, " bytes (element ",
                 first.offset / first.elementBytes, ", if each has ", first.elementBytes,
                 "). Size the grid from the kernel's bound, and round up.")};
}

} // namespace dimcheck::launch
