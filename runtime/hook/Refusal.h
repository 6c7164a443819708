#ifndef DIMCHECK_HOOK_REFUSAL_H
#define DIMCHECK_HOOK_REFUSAL_H

#include "hook/Events.h"

#include <cstdint>
#include <optional>
#include <string>

namespace dimcheck::hook {

/// What the device and the kernel allow. The defaults hold for every supported GPU.
struct Limits {
  Dim3 grid = {0x7fffffff, 65535, 65535};
  Dim3 block = {1024, 1024, 64};
  std::uint32_t threads = 1024;
  std::uint32_t kernelThreads = 1024; ///< Lowered by __launch_bounds__ and by register use.
  std::uint32_t registers = 0;        ///< A thread.
  std::uint32_t staticSharedBytes = 0;
  std::optional<std::uint32_t> dynamicSharedBytes; ///< What the kernel is set up for now.
  std::uint32_t deviceSharedBytes = 0;             ///< What a kernel can opt in to, in all.
  std::optional<Dim3> kernelCluster;               ///< From __cluster_dims__.
  std::uint32_t clusterBlocks = 8;
  std::optional<std::uint64_t> residentBlocks; ///< Set for a cooperative launch only.
};

/// A launch, or a kernel node for a graph, that the driver refused.
struct RefusalEvent {
  std::string mangledName;
  Shape shape;
  bool inGraph = false;
  std::string error; ///< As in "CUDA_ERROR_INVALID_VALUE".
  Limits limits;
};

} // namespace dimcheck::hook

#endif
