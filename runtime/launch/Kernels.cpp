#include "launch/Kernels.h"

#include "launch/AxisRules.h"
#include "launch/Vendor.h"
#include "report/Demangle.h"

namespace dimcheck::launch {

hook::LaunchCounter &Kernel::counterFor(const hook::Shape &shape) {
  const ShapeKey key = {shape.block.x, shape.block.y, shape.block.z,    shape.grid.x,
                        shape.grid.y,  shape.grid.z,  shape.sharedBytes};
  const bool listed = launchesByShape.size() < maxShapes || launchesByShape.count(key) != 0;
  return launchesByShape.try_emplace(listed ? key : otherShapes, 0).first->second;
}

report::KernelRow Kernel::row() const {
  report::KernelRow row{signature, status, problem, registerNames(code.certain), 0, {}};
  for (const auto &[key, counter] : launchesByShape) {
    const std::uint64_t count = counter;
    row.launches += count;
    if (key != otherShapes)
      row.shapes.push_back({{key[3], key[4], key[5]}, {key[0], key[1], key[2]}, key[6], count});
  }
  return row;
}

void Kernels::addModule(const CUmod_st *module, CubinScan scan, std::string_view loadedBy) {
  modules[module] = {std::move(scan), isVendorLibrary(loadedBy), {}};
}

Kernel &Kernels::find(const hook::LaunchEvent &launch) {
  Module &module = modules[launch.module];
  Kernel *&kernel = module.launched[launch.function];
  if (kernel == nullptr)
    kernel = &identify(module, launch);
  return *kernel;
}

const KernelCode *Kernels::codeOf(const hook::LaunchEvent &launch) const {
  const auto module = modules.find(launch.module);
  if (module == modules.end())
    return nullptr;
  const auto &scanned = module->second.scan.kernels;
  const auto kernel = scanned.find(launch.mangledName);
  return kernel != scanned.end() ? &kernel->second : nullptr;
}

Kernel &Kernels::identify(const Module &module, const hook::LaunchEvent &launch) {
  Kernel kernel;
  kernel.signature = report::demangle(launch.mangledName);

  if (const KernelCode *code = codeOf(launch)) {
    kernel.code = *code;
  } else {
    kernel.status = report::KernelStatus::Unchecked;
    kernel.problem = module.scan.problem.empty() ? "it is not in its cubin" : module.scan.problem;
  }

  // Whoever launches a graph need not have written its kernels.
  const bool fromVendor =
      launch.graphExec != nullptr ? module.loadedByVendor : isVendorLibrary(report::callerOfCuda());
  if (exemptVendors && (fromVendor || isVendorKernel(kernel.signature)))
    kernel.status = report::KernelStatus::Vendor;

  auto key =
      std::make_tuple(kernel.signature, kernel.code.certain, kernel.code.possible, kernel.status);
  return kernels.try_emplace(std::move(key), std::move(kernel)).first->second;
}

std::vector<report::KernelRow> Kernels::rows() const {
  std::vector<report::KernelRow> rows;
  rows.reserve(kernels.size());
  for (const auto &[key, kernel] : kernels)
    rows.push_back(kernel.row());
  return rows;
}

} // namespace dimcheck::launch
