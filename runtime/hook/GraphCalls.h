// The driver calls that bind kernels into a graph, or run one.
#ifndef DIMCHECK_HOOK_GRAPHCALLS_H
#define DIMCHECK_HOOK_GRAPHCALLS_H

#include <sanitizer.h>

#include <algorithm>
#include <array>

namespace dimcheck::hook {

constexpr std::array graphCalls = {SANITIZER_CBID_DRIVER_API_cuGraphInstantiateWithFlags,
                                   SANITIZER_CBID_DRIVER_API_cuGraphInstantiateWithParams,
                                   SANITIZER_CBID_DRIVER_API_cuGraphInstantiateWithParams_ptsz,
                                   SANITIZER_CBID_DRIVER_API_cuGraphInstantiate_v2,
                                   SANITIZER_CBID_DRIVER_API_cuGraphExecUpdate_v2,
                                   SANITIZER_CBID_DRIVER_API_cuGraphExecKernelNodeSetParams_v2,
                                   SANITIZER_CBID_DRIVER_API_cuGraphExecChildGraphNodeSetParams,
                                   SANITIZER_CBID_DRIVER_API_cuGraphExecNodeSetParams,
                                   SANITIZER_CBID_DRIVER_API_cuGraphNodeSetEnabled,
                                   SANITIZER_CBID_DRIVER_API_cuGraphUpload,
                                   SANITIZER_CBID_DRIVER_API_cuGraphUpload_ptsz,
                                   SANITIZER_CBID_DRIVER_API_cuGraphLaunch,
                                   SANITIZER_CBID_DRIVER_API_cuGraphLaunch_ptsz};

constexpr std::array captureBeginCalls = {
    SANITIZER_CBID_DRIVER_API_cuStreamBeginCapture_v2,
    SANITIZER_CBID_DRIVER_API_cuStreamBeginCapture_v2_ptsz,
    SANITIZER_CBID_DRIVER_API_cuStreamBeginCaptureToGraph,
    SANITIZER_CBID_DRIVER_API_cuStreamBeginCaptureToGraph_ptsz};

constexpr std::array captureEndCalls = {SANITIZER_CBID_DRIVER_API_cuStreamEndCapture,
                                        SANITIZER_CBID_DRIVER_API_cuStreamEndCapture_ptsz};

template <typename Calls> bool isAmong(const Calls &calls, Sanitizer_CallbackId id) {
  return std::find(calls.begin(), calls.end(), id) != calls.end();
}

} // namespace dimcheck::hook

#endif
