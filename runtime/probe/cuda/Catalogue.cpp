#include "probe/cuda/Catalogue.h"

#include "hook/Driver.h"
#include "hook/LimitQuery.h"
#include "launch/Vendor.h"
#include "report/Demangle.h"
#include "report/Stack.h"
#include "support/Strings.h"

#include <cstring>

namespace dimcheck::probe {
namespace {

using hook::succeeds;

struct CacheEntry {
  std::uint64_t epoch;
  CUfunction handle;
  CUcontext context;
  const std::shared_ptr<CudaKernel> *kernel;
};

/// Saves nearly every launch the lock and the map.
thread_local std::array<CacheEntry, 61> cache;

std::string problemOf(CudaKernel &kernel, bool allowsUntested) {
  if (kernel.module == nullptr)
    return "its module was loaded before dimcheck started";
  const launch::CubinScan &scan = kernel.module->scan();
  const auto code = scan.kernels.find(kernel.mangledName);
  if (code == scan.kernels.end())
    return scan.problem.empty() ? "it is not in its cubin" : scan.problem;
  kernel.features = code->second.certain;
  using namespace launch;
  kernel.isIgnored = !hasAny(code->second.possible, Store | Accumulate | GlobalCounter |
                                                        TensorStore | BulkCopy | ChildLaunch);
  if (kernel.isIgnored)
    return "it stores nothing";

  int clusterWidth = 0;
  succeeds(DIMCHECK_DRIVER(cuFuncGetAttribute), &clusterWidth,
           CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, kernel.function);
  if (clusterWidth != 0)
    return "it runs in clusters";
  const Replica &replica = kernel.module->replica({});
  const auto copy = replica.kernels.find(kernel.mangledName);
  if (copy == replica.kernels.end())
    return replica.problem.empty() ? "it is not in its cubin" : replica.problem;
  if (replica.architecture != testedArchitecture && !allowsUntested)
    return concat("sm_", replica.architecture, " needs probe_untested_gpus=1");
  return copy->second.problem;
}

} // namespace

void Catalogue::addModule(const hook::ModuleEvent &event) {
  const bool exempt = exemptVendors && launch::isVendorLibrary(report::callerOfCuda());
  auto module = exempt ? nullptr : std::make_shared<Module>(event.module, event.cubin);
  const std::lock_guard lock(mutex);
  modules[event.module] = std::move(module);
}

void Catalogue::removeModule(CUmodule module) {
  const std::lock_guard lock(mutex);
  const auto found = modules.find(module);
  if (found != modules.end() && found->second != nullptr)
    found->second->isUnloaded = true;
  modules.erase(module);
  ++epoch;
  for (auto entry = kernels.begin(); entry != kernels.end();)
    entry = entry->second->moduleHandle == module ? kernels.erase(entry) : std::next(entry);
}

const std::shared_ptr<CudaKernel> *Catalogue::find(const hook::Attempt &attempt, CUcontext context,
                                                   bool &isNew) {
  CacheEntry &entry = cache[reinterpret_cast<std::uintptr_t>(attempt.function) % cache.size()];
  const std::uint64_t now = epoch;
  if (entry.epoch == now && entry.handle == attempt.function && entry.context == context)
    return entry.kernel;
  const std::shared_ptr<CudaKernel> *kernel = lookUp(attempt, context, isNew);
  if (kernel != nullptr)
    entry = {now, attempt.function, context, (*kernel)->isIgnored ? nullptr : kernel};
  return kernel;
}

const std::shared_ptr<CudaKernel> *Catalogue::lookUp(const hook::Attempt &attempt,
                                                     CUcontext context, bool &isNew) {
  const Key key = {attempt.function, context};
  std::unique_lock lock(mutex);
  if (const auto found = kernels.find(key); found != kernels.end())
    return &found->second;
  lock.unlock();
  std::shared_ptr<CudaKernel> kernel = identify(attempt, context);
  if (kernel == nullptr)
    return nullptr;
  lock.lock();
  const auto [entry, added] = kernels.try_emplace(key, std::move(kernel));
  isNew = added;
  return &entry->second;
}

std::shared_ptr<CudaKernel> Catalogue::identify(const hook::Attempt &attempt, CUcontext context) {
  auto kernel = std::make_shared<CudaKernel>();
  kernel->context = context;
  kernel->function = hook::asFunction(attempt.function);
  const char *name = nullptr;
  if (!succeeds(DIMCHECK_DRIVER(cuFuncGetModule), &kernel->moduleHandle, kernel->function) ||
      !succeeds(DIMCHECK_DRIVER(cuFuncGetName), &name, kernel->function))
    return nullptr;
  kernel->mangledName = name;
  kernel->signature = report::demangle(name);

  bool loadedByVendor = false;
  {
    const std::lock_guard lock(mutex);
    if (const auto found = modules.find(kernel->moduleHandle); found != modules.end()) {
      kernel->module = found->second;
      loadedByVendor = found->second == nullptr;
    }
  }
  if (loadedByVendor ||
      (exemptVendors && (launch::isVendorKernel(kernel->signature) ||
                         (!attempt.inGraph && launch::isVendorLibrary(report::callerOfCuda()))))) {
    kernel->problem = "it is a vendor's";
    kernel->isIgnored = true;
    return kernel;
  }

  for (CudaKernel::Parameter parameter;
       succeeds(DIMCHECK_DRIVER(cuFuncGetParamInfo), kernel->function, kernel->parameters.size(),
                &parameter.offset, &parameter.bytes);)
    kernel->parameters.push_back(parameter);
  kernel->problem = problemOf(*kernel, allowsUntested);
  return kernel;
}

bool describeLaunch(const std::shared_ptr<CudaKernel> &kernel, const hook::Attempt &attempt,
                    Launch &launch) {
  if (launch.kernel != kernel)
    launch.kernel = kernel;
  launch.shape = attempt.shape;
  launch.inGraph = attempt.inGraph;
  const auto &parameters = kernel->parameters;
  const std::size_t bytes =
      parameters.empty() ? 0 : parameters.back().offset + parameters.back().bytes;
  launch.arguments.assign(bytes, '\0');
  if (attempt.arguments != nullptr) {
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (attempt.arguments[i] == nullptr || parameters[i].offset + parameters[i].bytes > bytes)
        return false;
      std::memcpy(&launch.arguments[parameters[i].offset], attempt.arguments[i],
                  parameters[i].bytes);
    }
    return true;
  }

  const void *buffer = nullptr;
  const std::size_t *bufferBytes = nullptr;
  for (void **entry = attempt.extra; entry != nullptr && *entry != CU_LAUNCH_PARAM_END;
       entry += 2) {
    if (*entry == CU_LAUNCH_PARAM_BUFFER_POINTER)
      buffer = entry[1];
    else if (*entry == CU_LAUNCH_PARAM_BUFFER_SIZE)
      bufferBytes = static_cast<const std::size_t *>(entry[1]);
    else
      return false;
  }
  if (buffer == nullptr || bufferBytes == nullptr || *bufferBytes < bytes)
    return bytes == 0;
  std::memcpy(launch.arguments.data(), buffer, bytes);
  return true;
}

} // namespace dimcheck::probe
