// The CUDA driver is never linked, so that a program still starts on a machine without one.
#ifndef DIMCHECK_HOOK_DRIVER_H
#define DIMCHECK_HOOK_DRIVER_H

#include <cuda.h>
#include <dlfcn.h>

namespace dimcheck::hook {

inline void *driverSymbol(const char *name) {
  static void *const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  return driver != nullptr ? dlsym(driver, name) : nullptr;
}

/// False also if the driver lacks the function.
template <typename Function, typename... Arguments>
bool succeeds(Function *function, Arguments... arguments) {
  return function != nullptr && function(arguments...) == CUDA_SUCCESS;
}

} // namespace dimcheck::hook

#define DIMCHECK_DRIVER_NAME(function) #function

/// A pointer to the driver's `function`, in the version that cuda.h declares; null if it is absent.
#define DIMCHECK_DRIVER(function)                                                                  \
  reinterpret_cast<decltype(&(function))>(                                                         \
      ::dimcheck::hook::driverSymbol(DIMCHECK_DRIVER_NAME(function)))

#endif
