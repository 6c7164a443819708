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
};

/// Their callback ids.
std::vector<std::uint32_t> launchingCalls();

/// Nothing if the call names no kernel.
std::optional<Attempt> attemptOf(std::uint32_t callbackId, const void *parameters);

/// The dynamic shared memory that the call asks for. This runs on every launch.
std::uint32_t sharedBytesOf(std::uint32_t callbackId, const void *parameters);

/// The name of `result` if a wrong shape can cause it; otherwise null.
const char *refusalName(CUresult result);

} // namespace dimcheck::hook

#endif
