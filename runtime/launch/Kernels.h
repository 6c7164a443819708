// The kernels that a process has loaded, and how each was launched.
#ifndef DIMCHECK_LAUNCH_KERNELS_H
#define DIMCHECK_LAUNCH_KERNELS_H

#include "hook/RepeatCache.h"
#include "launch/Cubin.h"
#include "report/Stack.h"
#include "report/Summary.h"

#include <array>
#include <map>
#include <tuple>
#include <unordered_map>

namespace dimcheck::launch {

/// One kernel, however many times and on however many devices its module was loaded.
class Kernel {
public:
  /// Grids follow the data and so have no bound; later shapes are only counted.
  static constexpr std::size_t maxShapes = 64;

  std::string signature;
  KernelCode code;
  report::KernelStatus status = report::KernelStatus::Checked;
  std::string problem; ///< Why it is unchecked.

  /// Lives as long as the kernel, and may be added to without a lock.
  hook::LaunchCounter &counterFor(const hook::Shape &shape);
  report::KernelRow row() const;

private:
  using ShapeKey = std::array<std::uint32_t, 7>;
  /// No launch has these extents.
  static constexpr ShapeKey otherShapes = {};

  std::map<ShapeKey, hook::LaunchCounter> launchesByShape;
};

/// Not thread-safe.
class Kernels {
public:
  explicit Kernels(bool exemptVendors) : exemptVendors(exemptVendors) {}

  /// `loadedBy` is the library that had the module loaded.
  void addModule(const CUmod_st *module, CubinScan scan, std::string_view loadedBy);
  void removeModule(const CUmod_st *module) { modules.erase(module); }

  /// Call on the launching thread. The result lives as long as this object.
  Kernel &find(const hook::LaunchEvent &launch);

  /// Null if the scan did not find the kernel.
  const KernelCode *codeOf(const hook::LaunchEvent &launch) const;

  std::vector<report::KernelRow> rows() const;

private:
  struct Module {
    CubinScan scan = {{}, "its module was loaded before dimcheck started"};
    bool loadedByVendor = false;
    std::unordered_map<const CUfunc_st *, Kernel *> launched;
  };

  Kernel &identify(const Module &module, const hook::LaunchEvent &launch);

  bool exemptVendors;
  std::unordered_map<const CUmod_st *, Module> modules;
  /// Static and JIT-compiled kernels can share a name, so their code is part of the key.
  std::map<std::tuple<std::string, Features, Features, report::KernelStatus>, Kernel> kernels;
};

} // namespace dimcheck::launch

#endif
