#include "hook/DriverCalls.h"

#include <sanitizer.h>
// This one needs the types that sanitizer.h declares.
#include <generated_cuda_meta.h>

#include <array>

namespace dimcheck::hook {
namespace {

/// The driver's structures differ in much, but name these fields alike.
template <typename Fields> Shape shapeOf(const Fields &f) {
  return {{f.gridDimX, f.gridDimY, f.gridDimZ},
          {f.blockDimX, f.blockDimY, f.blockDimZ},
          {},
          f.sharedMemBytes};
}

template <typename Call, bool Cooperative> Attempt plainLaunch(const void *parameters) {
  const auto &call = *static_cast<const Call *>(parameters);
  return {call.f, shapeOf(call), Cooperative, false};
}

template <typename Call> Attempt configuredLaunch(const void *parameters) {
  const auto &call = *static_cast<const Call *>(parameters);
  if (call.config == nullptr)
    return {};
  Attempt attempt{call.f, shapeOf(*call.config), false, false};
  for (unsigned i = 0; call.config->attrs != nullptr && i < call.config->numAttrs; ++i) {
    const CUlaunchAttribute &attribute = call.config->attrs[i];
    const auto &cluster = attribute.value.clusterDim;
    if (attribute.id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
      attempt.shape.cluster = {cluster.x, cluster.y, cluster.z};
    else if (attribute.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE)
      attempt.cooperative = attribute.value.cooperative != 0;
  }
  return attempt;
}

template <typename Node> Attempt attemptOfNode(const Node &node) {
  return {node.func != nullptr ? node.func : reinterpret_cast<CUfunction>(node.kern), shapeOf(node),
          false, true};
}

template <typename Call> Attempt kernelNode(const void *parameters) {
  const auto *node = static_cast<const Call *>(parameters)->nodeParams;
  return node != nullptr ? attemptOfNode(*node) : Attempt{};
}

template <typename Call> Attempt anyNode(const void *parameters) {
  const CUgraphNodeParams *node = static_cast<const Call *>(parameters)->nodeParams;
  return node != nullptr && node->type == CU_GRAPH_NODE_TYPE_KERNEL ? attemptOfNode(node->kernel)
                                                                    : Attempt{};
}

struct Decoder {
  std::uint32_t id;
  Attempt (*decode)(const void *parameters);
};

constexpr std::array<Decoder, 12> decoders = {{
    {SANITIZER_CBID_DRIVER_API_cuLaunchKernel, plainLaunch<cuLaunchKernel_params, false>},
    {SANITIZER_CBID_DRIVER_API_cuLaunchKernel_ptsz, plainLaunch<cuLaunchKernel_ptsz_params, false>},
    {SANITIZER_CBID_DRIVER_API_cuLaunchKernelEx, configuredLaunch<cuLaunchKernelEx_params>},
    {SANITIZER_CBID_DRIVER_API_cuLaunchKernelEx_ptsz,
     configuredLaunch<cuLaunchKernelEx_ptsz_params>},
    {SANITIZER_CBID_DRIVER_API_cuLaunchCooperativeKernel,
     plainLaunch<cuLaunchCooperativeKernel_params, true>},
    {SANITIZER_CBID_DRIVER_API_cuLaunchCooperativeKernel_ptsz,
     plainLaunch<cuLaunchCooperativeKernel_ptsz_params, true>},
    {SANITIZER_CBID_DRIVER_API_cuGraphAddKernelNode_v2, kernelNode<cuGraphAddKernelNode_v2_params>},
    {SANITIZER_CBID_DRIVER_API_cuGraphKernelNodeSetParams_v2,
     kernelNode<cuGraphKernelNodeSetParams_v2_params>},
    {SANITIZER_CBID_DRIVER_API_cuGraphExecKernelNodeSetParams_v2,
     kernelNode<cuGraphExecKernelNodeSetParams_v2_params>},
    {SANITIZER_CBID_DRIVER_API_cuGraphAddNode_v2, anyNode<cuGraphAddNode_v2_params>},
    {SANITIZER_CBID_DRIVER_API_cuGraphNodeSetParams, anyNode<cuGraphNodeSetParams_params>},
    {SANITIZER_CBID_DRIVER_API_cuGraphExecNodeSetParams, anyNode<cuGraphExecNodeSetParams_params>},
}};

} // namespace

std::vector<std::uint32_t> launchingCalls() {
  std::vector<std::uint32_t> ids;
  ids.reserve(decoders.size());
  for (const Decoder &decoder : decoders)
    ids.push_back(decoder.id);
  return ids;
}

std::optional<Attempt> attemptOf(std::uint32_t callbackId, const void *parameters) {
  for (const Decoder &decoder : decoders) {
    if (decoder.id != callbackId)
      continue;
    const Attempt attempt = decoder.decode(parameters);
    return attempt.function != nullptr ? std::optional(attempt) : std::nullopt;
  }
  return std::nullopt;
}

std::uint32_t sharedBytesOf(std::uint32_t callbackId, const void *parameters) {
  // What <<< >>> calls is worth a short cut.
  if (callbackId == SANITIZER_CBID_DRIVER_API_cuLaunchKernel)
    return static_cast<const cuLaunchKernel_params *>(parameters)->sharedMemBytes;
  return attemptOf(callbackId, parameters).value_or(Attempt{}).shape.sharedBytes;
}

const char *refusalName(CUresult result) {
  switch (result) {
  case CUDA_ERROR_INVALID_VALUE:
    return "CUDA_ERROR_INVALID_VALUE";
  case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:
    return "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES";
  case CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE:
    return "CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE";
  case CUDA_ERROR_INVALID_CLUSTER_SIZE:
    return "CUDA_ERROR_INVALID_CLUSTER_SIZE";
  default:
    return nullptr;
  }
}

} // namespace dimcheck::hook
