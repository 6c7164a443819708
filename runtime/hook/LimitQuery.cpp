#include "hook/LimitQuery.h"

#include "hook/Driver.h"

#include <chrono>
#include <future>
#include <thread>

namespace dimcheck::hook {
namespace {

constexpr std::chrono::seconds patience(2);

std::optional<std::uint32_t> attribute(CUfunction function, CUfunction_attribute which) {
  int value = 0;
  if (!succeeds(DIMCHECK_DRIVER(cuFuncGetAttribute), &value, which, function))
    return std::nullopt;
  return value;
}

std::uint32_t deviceAttribute(CUdevice_attribute which) {
  CUdevice device = 0;
  int value = 0;
  if (succeeds(DIMCHECK_DRIVER(cuCtxGetDevice), &device))
    succeeds(DIMCHECK_DRIVER(cuDeviceGetAttribute), &value, which, device);
  return value;
}

void addClusterLimits(CUfunction function, Limits &limits) {
  const Dim3 required = {attribute(function, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH).value_or(0),
                         attribute(function, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT).value_or(0),
                         attribute(function, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH).value_or(0)};
  if (required.x != 0)
    limits.kernelCluster = required;
  constexpr std::uint32_t nonPortableClusterBlocks = 16;
  if (attribute(function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED).value_or(0) != 0)
    limits.clusterBlocks = nonPortableClusterBlocks;
}

std::optional<std::uint64_t> residentBlocks(CUfunction function, const Shape &shape) {
  const auto threads = static_cast<int>(shape.block.x * shape.block.y * shape.block.z);
  int blocks = 0;
  if (!succeeds(DIMCHECK_DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor), &blocks, function,
                threads, shape.sharedBytes) ||
      blocks == 0)
    return std::nullopt;
  return std::uint64_t{deviceAttribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)} * blocks;
}

KernelFacts askDriver(const Attempt &attempt, CUcontext context) {
  KernelFacts facts;
  if (!succeeds(DIMCHECK_DRIVER(cuCtxSetCurrent), context))
    return facts;
  CUfunction function = asFunction(attempt.function);
  const char *name = nullptr;
  if (succeeds(DIMCHECK_DRIVER(cuFuncGetName), &name, function))
    facts.mangledName = name;

  Limits &limits = facts.limits;
  limits.kernelThreads =
      attribute(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK).value_or(limits.threads);
  limits.registers = attribute(function, CU_FUNC_ATTRIBUTE_NUM_REGS).value_or(0);
  limits.staticSharedBytes = attribute(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES).value_or(0);
  limits.dynamicSharedBytes = attribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
  limits.deviceSharedBytes = deviceAttribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  addClusterLimits(function, limits);
  if (attempt.cooperative)
    limits.residentBlocks = residentBlocks(function, attempt.shape);
  return facts;
}

} // namespace

CUfunction asFunction(CUfunction handle) {
  CUfunction function = handle;
  if (!attribute(handle, CU_FUNC_ATTRIBUTE_NUM_REGS))
    succeeds(DIMCHECK_DRIVER(cuKernelGetFunction), &function, reinterpret_cast<CUkernel>(handle));
  return function;
}

KernelFacts queryKernel(const Attempt &attempt, CUcontext context) {
  std::packaged_task<KernelFacts()> task([=] { return askDriver(attempt, context); });
  std::future<KernelFacts> answer = task.get_future();
  std::thread(std::move(task)).detach();
  return answer.wait_for(patience) == std::future_status::ready ? answer.get() : KernelFacts{};
}

} // namespace dimcheck::hook
