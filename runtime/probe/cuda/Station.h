// What the probe keeps in a context: its patch, its memory and the replicas. Loading and patching
// wait for every stream, so only a GpuMachine, which has made sure that they are idle, uses this.
#ifndef DIMCHECK_PROBE_CUDA_STATION_H
#define DIMCHECK_PROBE_CUDA_STATION_H

#include "hook/Driver.h"
#include "probe/Machine.h"
#include "probe/cuda/Module.h"

/// Calls the driver, and throws Skip if that fails.
#define DIMCHECK_OR_SKIP(function, ...)                                                            \
  ::dimcheck::probe::require(::dimcheck::hook::succeeds(DIMCHECK_DRIVER(function), __VA_ARGS__),   \
                             #function)

namespace dimcheck::probe {

void require(bool succeeded, const char *call);

struct Variable {
  CUdeviceptr original = 0;
  CUdeviceptr copy = 0;
  std::size_t bytes = 0;
};

struct LoadedKernel {
  CUfunction function = nullptr;
  std::vector<device::Mark> marks;
  std::uint32_t staticSharedBytes = 0;
  const std::vector<Variable> *variables = nullptr;
};

class Station {
public:
  /// That of the current context. Throws Skip, as all else here may.
  static Station &of(CUcontext context);

  /// Call each time that the context is found idle.
  void prepare();
  const LoadedKernel &load(const CudaKernel &kernel, Variant variant);

  CUevent allWork = nullptr; ///< For cuCtxRecordEvent.
  bool isStuck = false;      ///< A replica never ended.

  CUdeviceptr control = 0; ///< A device::Memory.
  /// Pageable: pinning it would add a half to the first probe.
  std::unique_ptr<device::Control> mirror{new device::Control};
  std::uint32_t reservedSharedBytes = 0;

private:
  struct LoadedReplica {
    std::shared_ptr<Module> original;
    CUmodule handle = nullptr;
    std::vector<Variable> variables;
    std::map<std::string, LoadedKernel> kernels;
  };

  LoadedReplica loadReplica(const std::shared_ptr<Module> &module, Variant variant) const;

  CUcontext context = nullptr;
  int major = 0; ///< Of the compute capability.
  bool hasPatch = false;
  std::map<std::pair<const Module *, Variant>, LoadedReplica> replicas;
};

} // namespace dimcheck::probe

#endif
