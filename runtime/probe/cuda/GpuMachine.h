#ifndef DIMCHECK_PROBE_CUDA_GPUMACHINE_H
#define DIMCHECK_PROBE_CUDA_GPUMACHINE_H

#include "hook/Gate.h"
#include "hook/Observers.h"
#include "probe/cuda/Readable.h"

#include <chrono>

namespace dimcheck::probe {

/// Runs replicas on `stream`. While it lives, the program starts nothing on any GPU.
class GpuMachine : public Machine {
public:
  /// Throws Skip unless the context, which must be current, is idle.
  GpuMachine(CUcontext context, CUstream stream);

  Trace baseline(const Launch &launch, Dim3 block, std::uint32_t steps) override;
  Trace compare(const Launch &launch, Dim3 block, std::uint32_t steps,
                std::uint32_t stopAt) override;
  Trace watch(const Launch &launch, std::optional<Dim3> block, std::uint32_t steps,
              const Watch &watch) override;
  Allocation allocationAt(std::uint64_t address) override { return readable.allocationAt(address); }

private:
  device::Orders &newOrders(device::Task task, std::uint32_t steps);
  /// Carries out the orders, again for as long as they stray into memory that can be admitted.
  Trace run(const Launch &launch, std::optional<Dim3> block);
  const LoadedKernel &prepare(const Launch &launch, Indexing indexing);
  void runOnce(const Launch &launch, const LoadedKernel &kernel, std::optional<Dim3> block);

  const hook::ScopedInternal hidden;
  const std::lock_guard<hook::Gate> closed{hook::gate};
  CUstream_st *const stream;
  Station &station;
  const std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  Readable readable;
  std::set<const std::vector<Variable> *> copiedVariables;
  const LoadedKernel *preparedKernel = nullptr;
  Launch preparedLaunch;
};

} // namespace dimcheck::probe

#endif
