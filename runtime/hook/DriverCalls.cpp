#include "hook/DriverCalls.h"

#include "hook/CallRoles.h"

// This needs the types that sanitizer.h declares.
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

CUstream streamOf(CUstream stream, bool perThread) {
  return stream == nullptr && perThread ? CU_STREAM_PER_THREAD : stream;
}

// A call's form for per-thread streams has the same parameters.

template <bool PerThread> Attempt plainLaunch(const void *parameters) {
  const auto &call = *static_cast<const cuLaunchKernel_params *>(parameters);
  return {
      call.f,    shapeOf(call), false, false, streamOf(call.hStream, PerThread), call.kernelParams,
      call.extra};
}

template <bool PerThread> Attempt cooperativeLaunch(const void *parameters) {
  const auto &call = *static_cast<const cuLaunchCooperativeKernel_params *>(parameters);
  return {call.f, shapeOf(call), true, false, streamOf(call.hStream, PerThread), call.kernelParams,
          nullptr};
}

template <bool PerThread> Attempt configuredLaunch(const void *parameters) {
  const auto &call = *static_cast<const cuLaunchKernelEx_params *>(parameters);
  if (call.config == nullptr)
    return {};
  Attempt attempt{call.f,
                  shapeOf(*call.config),
                  false,
                  false,
                  streamOf(call.config->hStream, PerThread),
                  call.kernelParams,
                  call.extra};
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

/// The headers of each toolkit describe other graph calls, so these are read by position. Every
/// parameter that is read, and each before it, takes eight bytes.
template <typename T> T parameter(const void *parameters, unsigned position) {
  return reinterpret_cast<T>(static_cast<void *const *>(parameters)[position]);
}

template <typename Node> Attempt nodeLaunch(const Node &node) {
  return {node.func != nullptr ? node.func : reinterpret_cast<CUfunction>(node.kern),
          shapeOf(node),
          false,
          true,
          nullptr,
          node.kernelParams,
          node.extra};
}

template <unsigned Position> Attempt kernelNode(const void *parameters) {
  const auto *node = parameter<const CUDA_KERNEL_NODE_PARAMS *>(parameters, Position);
  return node != nullptr ? nodeLaunch(*node) : Attempt{};
}

template <unsigned Position> Attempt anyNode(const void *parameters) {
  const auto *node = parameter<const CUgraphNodeParams *>(parameters, Position);
  return node != nullptr && node->type == CU_GRAPH_NODE_TYPE_KERNEL ? nodeLaunch(node->kernel)
                                                                    : Attempt{};
}

struct Decoder {
  std::uint32_t id;
  Attempt (*decode)(const void *parameters);
};

constexpr std::array<Decoder, 15> decoders = {{
    {DIMCHECK_CALL(cuLaunchKernel), plainLaunch<false>},
    {DIMCHECK_CALL(cuLaunchKernel_ptsz), plainLaunch<true>},
    {DIMCHECK_CALL(cuLaunchKernelEx), configuredLaunch<false>},
    {DIMCHECK_CALL(cuLaunchKernelEx_ptsz), configuredLaunch<true>},
    {DIMCHECK_CALL(cuLaunchCooperativeKernel), cooperativeLaunch<false>},
    {DIMCHECK_CALL(cuLaunchCooperativeKernel_ptsz), cooperativeLaunch<true>},
    {DIMCHECK_CALL(cuGraphAddKernelNode_v2), kernelNode<4>},
    {DIMCHECK_CALL(cuGraphKernelNodeSetParams_v2), kernelNode<1>},
    {DIMCHECK_CALL(cuGraphExecKernelNodeSetParams_v2), kernelNode<2>},
    {DIMCHECK_CALL(cuGraphAddNode), anyNode<4>},
    {DIMCHECK_CALL(cuGraphAddNode_v2), anyNode<5>},
    {GraphAddNodeV3, anyNode<5>},
    {DIMCHECK_CALL(cuGraphNodeSetParams), anyNode<1>},
    {GraphNodeSetParamsV2, anyNode<1>},
    {DIMCHECK_CALL(cuGraphExecNodeSetParams), anyNode<2>},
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

Attempt attemptOfNode(const CUDA_KERNEL_NODE_PARAMS &node) { return nodeLaunch(node); }

GraphChange graphChangeOf(std::uint32_t callbackId, const void *parameters) {
  GraphChange change;
  change.graph = parameter<CUgraphExec>(parameters, 0);
  switch (callbackId) {
  case DIMCHECK_CALL(cuGraphExecDestroy):
  case DIMCHECK_CALL(cuGraphExecChildGraphNodeSetParams):
    break;
  case DIMCHECK_CALL(cuGraphNodeSetEnabled):
    change.node = parameter<CUgraphNode>(parameters, 1);
    change.enables = static_cast<const cuGraphNodeSetEnabled_params *>(parameters)->isEnabled != 0;
    break;
  case DIMCHECK_CALL(cuGraphExecKernelNodeSetParams_v2):
  case DIMCHECK_CALL(cuGraphExecNodeSetParams):
    change.node = parameter<CUgraphNode>(parameters, 1);
    change.kernel = attemptOf(callbackId, parameters);
    break;
  default:
    if (callbackId != DIMCHECK_CALL(cuGraphExecUpdate_v2))
      change.graph = *parameter<CUgraphExec *>(parameters, 0);
    change.source = parameter<CUgraph>(parameters, 1);
  }
  return change;
}

std::pair<CUgraphExec, CUstream> graphLaunchOf(std::uint32_t callbackId, const void *parameters) {
  return {parameter<CUgraphExec>(parameters, 0),
          streamOf(parameter<CUstream>(parameters, 1),
                   callbackId == DIMCHECK_CALL(cuGraphLaunch_ptsz))};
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
