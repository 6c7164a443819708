#include "launch/LimitRules.h"

#include "support/Strings.h"

#include <array>
#include <limits>

namespace dimcheck::launch {
namespace {

using Violations = std::vector<Violation>;

std::array<std::uint32_t, 3> axesOf(const Dim3 &d) { return {d.x, d.y, d.z}; }

/// Saturates: extents that came from negative ints overflow even 64 bits.
std::uint64_t volume(const Dim3 &d) {
  std::uint64_t product = 0;
  if (__builtin_mul_overflow(std::uint64_t{d.x} * d.y, d.z, &product))
    return std::numeric_limits<std::uint64_t>::max();
  return product;
}

void checkAxes(const char *what, const Dim3 &given, const Dim3 &allowed, Violations &out) {
  for (unsigned axis = 0; axis < 3; ++axis) {
    const std::uint32_t extent = axesOf(given)[axis];
    const std::uint32_t limit = axesOf(allowed)[axis];
    const std::string name = concat(what, '.', "xyz"[axis]);
    const auto asInt = static_cast<std::int32_t>(extent);
    if (extent == 0)
      out.push_back({name + " zero", name + " is 0, and must be at least 1",
                     "Round the division up, or skip the launch when there is no work."});
    else if (extent > limit)
      out.push_back({name, concat(name, " is ", extent, ", over the limit of ", limit),
                     asInt < 0
                         ? concat("As an int that is ", asInt, ": check the arithmetic.")
                         : "Move the excess to another axis, or loop over it in the kernel."});
  }
}

void checkThreads(const Dim3 &block, const hook::Limits &limits, Violations &out) {
  const std::uint64_t threads = volume(block);
  if (threads > limits.threads)
    out.push_back(
        {"threads",
         concat("the block has ", threads, " threads, over the limit of ", limits.threads),
         "Use a smaller block and a larger grid, and check that the two are not "
         "exchanged."});
  else if (threads > limits.kernelThreads)
    out.push_back({"kernel threads",
                   concat("the block has ", threads, " threads, over this kernel's own limit of ",
                          limits.kernelThreads),
                   concat("That limit comes from its __launch_bounds__ or its ", limits.registers,
                          " registers a thread. Use a smaller block, or change the bounds.")});
}

void checkSharedMemory(std::uint32_t bytes, const hook::Limits &limits, Violations &out) {
  if (!limits.dynamicSharedBytes || bytes <= *limits.dynamicSharedBytes)
    return;
  std::string message = concat("dynamic shared memory is ", bytes, " bytes, over the limit of ",
                               *limits.dynamicSharedBytes);
  if (limits.staticSharedBytes != 0)
    message += concat(" beside ", limits.staticSharedBytes, " static bytes");
  const bool canOptIn = std::uint64_t{bytes} + limits.staticSharedBytes <= limits.deviceSharedBytes;
  out.push_back({"shared memory", message,
                 canOptIn ? "Raise the limit first with cudaFuncSetAttribute and "
                            "cudaFuncAttributeMaxDynamicSharedMemorySize."
                          : concat("Use less: this device gives a block at most ",
                                   limits.deviceSharedBytes, " bytes.")});
}

void checkCluster(const hook::Shape &shape, const hook::Limits &limits, Violations &out) {
  const bool given = shape.cluster != Dim3{};
  const Dim3 cluster = given ? shape.cluster : limits.kernelCluster.value_or(Dim3{});
  if (limits.kernelCluster && cluster != *limits.kernelCluster)
    out.push_back({"kernel cluster",
                   concat("the cluster is ", cluster, ", but the kernel was compiled for ",
                          *limits.kernelCluster),
                   "Leave the cluster out of the launch, or change __cluster_dims__."});
  for (unsigned axis = 0; axis < 3; ++axis) {
    const std::uint32_t blocks = axesOf(shape.grid)[axis];
    const std::uint32_t size = axesOf(cluster)[axis];
    if (size != 0 && blocks % size != 0)
      out.push_back(
          {concat("cluster.", "xyz"[axis]),
           concat("grid.", "xyz"[axis], " is ", blocks, ", not a multiple of the cluster's ", size),
           "Round the grid up to whole clusters."});
  }
  if (volume(cluster) > limits.clusterBlocks)
    out.push_back({"cluster blocks",
                   concat("the cluster has ", volume(cluster), " blocks, over the limit of ",
                          limits.clusterBlocks),
                   "Use a smaller cluster."});
}

void checkResidency(const Dim3 &grid, const hook::Limits &limits, Violations &out) {
  if (limits.residentBlocks && volume(grid) > *limits.residentBlocks)
    out.push_back({"cooperative",
                   concat("the cooperative grid has ", volume(grid), " blocks, over the ",
                          *limits.residentBlocks, " that fit on the device at once"),
                   "Size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor."});
}

} // namespace

std::vector<Violation> findViolations(const hook::Shape &shape, const hook::Limits &limits) {
  Violations found;
  checkThreads(shape.block, limits, found);
  checkAxes("block", shape.block, limits.block, found);
  checkAxes("grid", shape.grid, limits.grid, found);
  checkSharedMemory(shape.sharedBytes, limits, found);
  checkCluster(shape, limits, found);
  checkResidency(shape.grid, limits, found);
  return found;
}

} // namespace dimcheck::launch
