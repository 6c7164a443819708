#ifndef DIMCHECK_HOOK_INTERCEPTOR_H
#define DIMCHECK_HOOK_INTERCEPTOR_H

#include "hook/DriverCalls.h"

namespace dimcheck::hook {

/// Gets launches before the driver does, with their arguments, on the terms of Observer. All but
/// the module events come outside the gate and with no lock of the driver's held, so they may call
/// it.
class Interceptor {
public:
  virtual ~Interceptor() = default;

  virtual void onModuleLoad(const ModuleEvent &) = 0;
  virtual void onModuleUnload(const ModuleEvent &) = 0;
  virtual void beforeLaunch(const Attempt &, CUcontext) = 0;
  virtual void afterRefusal(const Attempt &, CUcontext) = 0;
  virtual void beforeGraphLaunch(CUgraphExec, CUstream, CUcontext) = 0;
  virtual void afterGraphChange(const GraphChange &, CUcontext) = 0;
};

} // namespace dimcheck::hook

#endif
