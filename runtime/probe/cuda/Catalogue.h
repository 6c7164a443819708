// From the handles in a launch call to the kernel and its arguments.
#ifndef DIMCHECK_PROBE_CUDA_CATALOGUE_H
#define DIMCHECK_PROBE_CUDA_CATALOGUE_H

#include "hook/DriverCalls.h"
#include "probe/cuda/Module.h"
#include "report/Options.h"

namespace dimcheck::probe {

/// Thread-safe. There is one in a process.
class Catalogue {
public:
  explicit Catalogue(const report::Options &options)
      : exemptVendors(!options.check_vendor_kernels), allowsUntested(options.probe_untested_gpus) {}

  void addModule(const hook::ModuleEvent &event);
  void removeModule(CUmodule module);

  /// Null if the driver does not know the handle, or an ignored kernel has been returned before.
  /// The result lasts while its module is loaded. `isNew` says whether this is its first time.
  const std::shared_ptr<CudaKernel> *find(const hook::Attempt &attempt, CUcontext context,
                                          bool &isNew);

private:
  using Key = std::pair<CUfunction, CUcontext>;

  const std::shared_ptr<CudaKernel> *lookUp(const hook::Attempt &attempt, CUcontext context,
                                            bool &isNew);
  std::shared_ptr<CudaKernel> identify(const hook::Attempt &attempt, CUcontext context);

  const bool exemptVendors;
  const bool allowsUntested;
  std::atomic<std::uint64_t> epoch = 1; ///< Ends when a module is unloaded.
  std::mutex mutex;                     ///< Never held in a call of the driver.
  /// Null for a module that a vendor's library loaded, if those are exempt.
  std::map<CUmodule, std::shared_ptr<Module>> modules;
  std::map<Key, std::shared_ptr<CudaKernel>> kernels;
};

/// Fills `launch`, reusing its memory. False if the call's arguments are not all there.
bool describeLaunch(const std::shared_ptr<CudaKernel> &kernel, const hook::Attempt &attempt,
                    Launch &launch);

} // namespace dimcheck::probe

#endif
