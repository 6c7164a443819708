// The GPU that one traceWrites or countVisits runs on. Only the driver API is used, so the
// program's pending CUDA runtime error is left alone.
#ifndef DIMCHECK_COVERAGE_GPU_H
#define DIMCHECK_COVERAGE_GPU_H

#include "coverage/device/Reduce.h"
#include "hook/Driver.h"

#include <cuda.h>

#include <functional>
#include <string>

/// Calls the driver, and throws Error if that fails.
#define DIMCHECK_CHECKED(function, ...)                                                            \
  ::dimcheck::coverage::check(DIMCHECK_DRIVER(function)(__VA_ARGS__), #function " failed")

namespace dimcheck::coverage {

/// Throws Error, with `what` and the driver's words, unless `result` is success.
void check(CUresult result, const char *what);

/// Throws Error if there is no driver or no device.
void initDriver();

/// While one lives, constructing another throws Error: probes and patches serve the whole process.
class ExclusiveCall {
public:
  ExclusiveCall();
  ~ExclusiveCall();
  ExclusiveCall(const ExclusiveCall &) = delete;
  ExclusiveCall &operator=(const ExclusiveCall &) = delete;
};

/// What stays loaded in a context from call to call. It goes when the context does.
struct ContextState {
  CUmodule reduction = nullptr;
  CUdeviceptr scratch = 0; ///< For the reduction's results.
  void *pinned = nullptr;  ///< Host memory for the smallest of them.
  CUdeviceptr spare = 0;   ///< The previous workspace.
  U64 spareBytes = 0;
  U64 spareUsedBytes = 0; ///< The rest is still zero.
  bool patchesLoaded = false;
};

/// Needs an ExclusiveCall.
class Gpu {
public:
  /// The thread's context. If it has none yet, that of `defaultDevice`, as the runtime would do.
  explicit Gpu(int defaultDevice = 0);
  ~Gpu();
  Gpu(const Gpu &) = delete;
  Gpu &operator=(const Gpu &) = delete;

  CUcontext context() const { return handle; }
  int device() const { return ordinal; }
  int attribute(CUdevice_attribute name) const;
  ContextState &state() const { return *kept; }
  /// False after cudaDeviceReset, when every address and module of this context is void.
  bool alive() const;

  /// Waits for all streams, so that nothing earlier is measured and our own set-up is visible.
  static void settle();
  /// Runs the user's code and waits for its kernels, even if it throws. Afterwards this context is
  /// current, until the destructor puts back the one that `body` left.
  void run(const std::function<void()> &body);

private:
  CUresult finishBody();

  CUcontext handle = nullptr;
  unsigned long long id = 0;
  int ordinal = 0;
  ContextState *kept;
  bool pushed = false;
};

template <class T> T *devicePointer(CUdeviceptr address) { return reinterpret_cast<T *>(address); }

} // namespace dimcheck::coverage

#endif
