#ifndef DIMCHECK_HOOK_LIMITQUERY_H
#define DIMCHECK_HOOK_LIMITQUERY_H

#include "hook/DriverCalls.h"
#include "hook/Refusal.h"

namespace dimcheck::hook {

struct KernelFacts {
  std::string mangledName;
  Limits limits;
};

/// cudart launches by CUkernel, about which the cuFunc calls know nothing. This calls the driver.
CUfunction asFunction(CUfunction handle);

/// Asks the driver about the kernel of a refused launch. Whatever it will not say keeps its
/// default. Safe inside a callback, where CUDA must not be called: the asking is done on another
/// thread, which is abandoned if it has to wait for this one.
KernelFacts queryKernel(const Attempt &attempt, CUcontext context);

} // namespace dimcheck::hook

#endif
