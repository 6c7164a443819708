// The driver calls that take a launch shape. A refused launch is seen nowhere else.
#ifndef DIMCHECK_HOOK_DRIVERCALLS_H
#define DIMCHECK_HOOK_DRIVERCALLS_H

#include "hook/Events.h"

#include <cuda.h>

#include <optional>
#include <vector>

namespace dimcheck::hook {

struct Attempt {
  CUfunction function = nullptr; ///< The driver also takes a CUkernel in its place.
  Shape shape;
  bool cooperative = false;
  bool inGraph = false;
  CUstream stream = nullptr;
  void **arguments = nullptr;
  void **extra = nullptr; ///< The other way to pass them.
};

/// What a call has done to an executable graph. With none of the optional parts, it has destroyed
/// the graph, or changed it in a way that is not followed.
struct GraphChange {
  CUgraphExec graph = nullptr;
  CUgraph source = nullptr; ///< All nodes now come from this.
  CUgraphNode node = nullptr;
  std::optional<Attempt> kernel; ///< What `node` now launches.
  std::optional<bool> enables;   ///< Whether it now runs.
};

/// Their callback ids.
std::vector<std::uint32_t> launchingCalls();

/// Nothing if the call names no kernel.
std::optional<Attempt> attemptOf(std::uint32_t callbackId, const void *parameters);

Attempt attemptOfNode(const CUDA_KERNEL_NODE_PARAMS &node);

/// For a call with the role ChangesGraph that has succeeded.
GraphChange graphChangeOf(std::uint32_t callbackId, const void *parameters);

/// For a call with the role LaunchesGraph.
std::pair<CUgraphExec, CUstream> graphLaunchOf(std::uint32_t callbackId, const void *parameters);

/// The name of `result` if a wrong shape can cause it; otherwise null.
const char *refusalName(CUresult result);

} // namespace dimcheck::hook

#endif
