// The driver calls that dimcheck hooks besides those that take a launch shape, and why.
#ifndef DIMCHECK_HOOK_CALLROLES_H
#define DIMCHECK_HOOK_CALLROLES_H

#include <sanitizer.h>

#include <array>
#include <initializer_list>

#define DIMCHECK_CALL(name) SANITIZER_CBID_DRIVER_API_##name
/// A call, and its form for per-thread default streams.
#define DIMCHECK_CALLS(name) DIMCHECK_CALL(name), DIMCHECK_CALL(name##_ptsz)

namespace dimcheck::hook {

/// Calls that CUDA 12.4's headers lack. An id never changes, so any build can hook them.
enum NewerCall : Sanitizer_CallbackId {
  BeginCaptureToCig = 783,
  BeginCaptureToCigPerThread = 814,
  EndCaptureToCig = 815,
  EndCaptureToCigPerThread = 816,
  GraphLaunchWithArguments = 819,
  LaunchHostFuncV2 = 831,
  LaunchHostFuncV2PerThread = 832,
  BeginRecapture = 846,
  BeginRecapturePerThread = 847,
  GraphAddNodeV3 = 863,
  GraphNodeSetParamsV2 = 864,
};

/// A Sanitizer library may know no id from this one on.
constexpr Sanitizer_CallbackId firstNewerCall = BeginCaptureToCig;

enum CallRole : std::uint8_t {
  Launches = 1U << 0,
  UsesGraph = 1U << 1, ///< Binds kernels into a graph, or runs one.
  BeginsCapture = 1U << 2,
  EndsCapture = 1U << 3,
  Gated = 1U << 4,
  ChangesGraph = 1U << 5,
  LaunchesGraph = 1U << 6,
};

constexpr std::array<std::uint8_t, 1024> callRoles = [] {
  std::array<std::uint8_t, 1024> roles = {};
  const auto give = [&roles](unsigned role, std::initializer_list<Sanitizer_CallbackId> calls) {
    for (const Sanitizer_CallbackId id : calls)
      roles[id] |= role;
  };
  give(Launches | Gated, {DIMCHECK_CALLS(cuLaunchKernel), DIMCHECK_CALLS(cuLaunchKernelEx),
                          DIMCHECK_CALLS(cuLaunchCooperativeKernel)});
  give(UsesGraph | LaunchesGraph | Gated, {DIMCHECK_CALLS(cuGraphLaunch)});
  give(UsesGraph | Gated, {DIMCHECK_CALLS(cuGraphUpload), GraphLaunchWithArguments});
  give(UsesGraph | ChangesGraph,
       {DIMCHECK_CALL(cuGraphInstantiateWithFlags), DIMCHECK_CALLS(cuGraphInstantiateWithParams),
        DIMCHECK_CALL(cuGraphInstantiate_v2), DIMCHECK_CALL(cuGraphExecUpdate_v2),
        DIMCHECK_CALL(cuGraphExecKernelNodeSetParams_v2), DIMCHECK_CALL(cuGraphExecNodeSetParams),
        DIMCHECK_CALL(cuGraphExecChildGraphNodeSetParams), DIMCHECK_CALL(cuGraphNodeSetEnabled)});
  give(ChangesGraph, {DIMCHECK_CALL(cuGraphExecDestroy)});
  give(BeginsCapture | Gated,
       {DIMCHECK_CALLS(cuStreamBeginCapture), DIMCHECK_CALLS(cuStreamBeginCapture_v2),
        DIMCHECK_CALLS(cuStreamBeginCaptureToGraph), BeginCaptureToCig, BeginCaptureToCigPerThread,
        BeginRecapture, BeginRecapturePerThread});
  give(EndsCapture,
       {DIMCHECK_CALLS(cuStreamEndCapture), EndCaptureToCig, EndCaptureToCigPerThread});
  // These can make a stream wait for ever.
  give(Gated,
       {DIMCHECK_CALLS(cuLaunchHostFunc), LaunchHostFuncV2, LaunchHostFuncV2PerThread,
        DIMCHECK_CALLS(cuStreamAddCallback), DIMCHECK_CALLS(cuStreamWaitValue32),
        DIMCHECK_CALLS(cuStreamWaitValue64), DIMCHECK_CALLS(cuStreamWaitValue32_v2),
        DIMCHECK_CALLS(cuStreamWaitValue64_v2), DIMCHECK_CALLS(cuStreamBatchMemOp),
        DIMCHECK_CALLS(cuStreamBatchMemOp_v2), DIMCHECK_CALLS(cuWaitExternalSemaphoresAsync),
        DIMCHECK_CALL(cuLaunch), DIMCHECK_CALL(cuLaunchGrid), DIMCHECK_CALL(cuLaunchGridAsync),
        DIMCHECK_CALL(cuLaunchCooperativeKernelMultiDevice)});
  // These take away memory that a probe might be reading.
  give(Gated, {DIMCHECK_CALL(cuMemFree_v2), DIMCHECK_CALL(cuMemFreeHost),
               DIMCHECK_CALLS(cuMemFreeAsync), DIMCHECK_CALL(cuMemHostUnregister),
               DIMCHECK_CALL(cuMemUnmap), DIMCHECK_CALL(cuMemSetAccess),
               DIMCHECK_CALL(cuMemPoolTrimTo), DIMCHECK_CALL(cuMemPoolDestroy),
               DIMCHECK_CALL(cuMemPoolSetAccess), DIMCHECK_CALL(cuIpcCloseMemHandle),
               DIMCHECK_CALLS(cuGraphicsUnmapResources), DIMCHECK_CALL(cuCtxDisablePeerAccess),
               DIMCHECK_CALL(cuModuleUnload), DIMCHECK_CALL(cuLibraryUnload),
               DIMCHECK_CALL(cuCtxDestroy_v2), DIMCHECK_CALL(cuDevicePrimaryCtxRelease_v2),
               DIMCHECK_CALL(cuDevicePrimaryCtxReset), DIMCHECK_CALL(cuDevicePrimaryCtxReset_v2)});
  return roles;
}();

inline bool hasRole(Sanitizer_CallbackId id, unsigned anyOf) {
  return id < callRoles.size() && (callRoles[id] & anyOf) != 0;
}

} // namespace dimcheck::hook

#endif
