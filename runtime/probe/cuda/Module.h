// The program's modules and kernels, as the probe knows them.
#ifndef DIMCHECK_PROBE_CUDA_MODULE_H
#define DIMCHECK_PROBE_CUDA_MODULE_H

#include "launch/Cubin.h"
#include "probe/Launch.h"
#include "probe/replica/Replica.h"

#include <cuda.h>

#include <atomic>
#include <mutex>

namespace dimcheck::probe {

/// Thread-safe. Most modules never run, so all that follows from the cubin is made on demand.
class Module {
public:
  Module(CUmodule handle, std::string_view cubin) : handle(handle), cubin(cubin) {}

  const launch::CubinScan &scan() {
    const std::lock_guard lock(mutex);
    return scanned ? *scanned : scanned.emplace(launch::scanCubin(cubin));
  }

  const Replica &replica(Variant variant) {
    const std::lock_guard lock(mutex);
    const auto [entry, isNew] = replicas.try_emplace(variant);
    if (isNew)
      entry->second = makeReplica(cubin, variant);
    return entry->second;
  }

  CUmod_st *const handle;
  std::atomic<bool> isUnloaded = false;

private:
  const std::string cubin;
  std::mutex mutex;
  std::optional<launch::CubinScan> scanned;
  std::map<Variant, Replica> replicas;
};

struct CudaKernel : Kernel {
  struct Parameter {
    std::size_t offset = 0;
    std::size_t bytes = 0;
  };

  std::string mangledName;
  CUfunction function = nullptr;
  CUmodule moduleHandle = nullptr;
  std::shared_ptr<Module> module; ///< Null if its cubin was not kept.
  std::vector<Parameter> parameters;
  /// It cannot do the rest of another launch's work either: it is a vendor's, or writes nothing.
  bool isIgnored = false;
};

} // namespace dimcheck::probe

#endif
