#include "coverage/Gpu.h"

#include "probe/cuda/Interceptor.h"

#include <dimcheck/runtime.h>

#include <atomic>
#include <map>

namespace dimcheck::coverage {
namespace {

std::atomic<bool> callInProgress{false};

/// By the context's id: unlike its handle, that is not used again after a reset.
ContextState &stateOf(unsigned long long contextId) {
  static std::map<unsigned long long, ContextState> states;
  return states[contextId];
}

} // namespace

void check(CUresult result, const char *what) {
  if (result == CUDA_SUCCESS)
    return;
  const char *name = nullptr;
  const char *text = nullptr;
  DIMCHECK_DRIVER(cuGetErrorName)(result, &name);
  DIMCHECK_DRIVER(cuGetErrorString)(result, &text);
  const std::string reason = name != nullptr && text != nullptr
                                 ? std::string(text) + " (" + name + ')'
                                 : "CUDA error " + std::to_string(result);
  throw Error(std::string("dimcheck: ") + what + ": " + reason);
}

void initDriver() {
  if (DIMCHECK_DRIVER(cuInit) == nullptr || DIMCHECK_DRIVER(cuFuncGetParamInfo) == nullptr)
    throw Error("dimcheck: coverage needs a GPU, and no driver for CUDA 12.4 or later was found");
  check(DIMCHECK_DRIVER(cuInit)(0), "coverage needs a GPU");
}

ExclusiveCall::ExclusiveCall() {
  if (callInProgress.exchange(true)) {
    throw Error("dimcheck: traceWrites and countVisits cannot be nested, or run on two threads at "
                "once");
  }
  ++probe::Interceptor::pauses;
}

ExclusiveCall::~ExclusiveCall() {
  --probe::Interceptor::pauses;
  callInProgress = false;
}

Gpu::Gpu(int defaultDevice) {
  initDriver();
  DIMCHECK_CHECKED(cuCtxGetCurrent, &handle);
  if (handle == nullptr) {
    DIMCHECK_CHECKED(cuDevicePrimaryCtxRetain, &handle, defaultDevice);
    DIMCHECK_CHECKED(cuCtxSetCurrent, handle);
  }
  settle();
  DIMCHECK_CHECKED(cuCtxGetId, handle, &id);
  DIMCHECK_CHECKED(cuCtxGetDevice, &ordinal);
  kept = &stateOf(id);
}

Gpu::~Gpu() {
  if (pushed)
    DIMCHECK_DRIVER(cuCtxPopCurrent)(nullptr);
}

int Gpu::attribute(CUdevice_attribute name) const {
  int value = 0;
  DIMCHECK_CHECKED(cuDeviceGetAttribute, &value, name, ordinal);
  return value;
}

bool Gpu::alive() const {
  unsigned long long now = 0;
  return DIMCHECK_DRIVER(cuCtxGetId)(handle, &now) == CUDA_SUCCESS && now == id;
}

void Gpu::settle() {
  check(DIMCHECK_DRIVER(cuCtxSynchronize)(), "the GPU was already failing before this call");
}

CUresult Gpu::finishBody() {
  CUcontext current = nullptr;
  DIMCHECK_DRIVER(cuCtxGetCurrent)(&current);
  if (current != handle && alive())
    pushed = DIMCHECK_DRIVER(cuCtxPushCurrent)(handle) == CUDA_SUCCESS;
  return DIMCHECK_DRIVER(cuCtxSynchronize)();
}

void Gpu::run(const std::function<void()> &body) {
  try {
    body();
  } catch (...) {
    finishBody();
    throw;
  }
  const CUresult result = finishBody();
  if (result == CUDA_ERROR_CONTEXT_IS_DESTROYED || (result == CUDA_SUCCESS && !alive()))
    throw Error("dimcheck: the device was reset during the call");
  if (result == CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED)
    throw Error("dimcheck: a stream is still being captured, so its kernels have not run");
  check(result, "a kernel faulted during the call");
}

} // namespace dimcheck::coverage
