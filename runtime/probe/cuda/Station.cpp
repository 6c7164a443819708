#include "probe/cuda/Station.h"

#include "support/Strings.h"

#include <sanitizer.h>

#include <utility>

/// The fatbin of device/Patch.cu, which the build embeds.
extern "C" unsigned long long dimcheckProbePatchImage[];

namespace dimcheck::probe {
namespace {

using hook::succeeds;

#define DIMCHECK_SANITIZER_OR_SKIP(function, ...)                                                  \
  require(function(__VA_ARGS__) == SANITIZER_SUCCESS, #function)

/// The program's own allocations must not fail because of the probe's.
void requireSpareMemory() {
  constexpr std::size_t margin = 4 * maxVariableBytes;
  std::size_t free = 0;
  std::size_t total = 0;
  DIMCHECK_OR_SKIP(cuMemGetInfo, &free, &total);
  if (free < margin)
    throw Skip(concat("less than ", margin >> 30, " GiB of device memory is free"));
}

int deviceAttribute(CUdevice_attribute which) {
  CUdevice device = 0;
  int value = 0;
  DIMCHECK_OR_SKIP(cuCtxGetDevice, &device);
  DIMCHECK_OR_SKIP(cuDeviceGetAttribute, &value, which, device);
  return value;
}

void patch(CUmodule module, int major) {
  const auto route = [module](Sanitizer_InstructionId instruction, const char *callback) {
    DIMCHECK_SANITIZER_OR_SKIP(sanitizerPatchInstructions, instruction, module, callback);
  };
  route(SANITIZER_INSTRUCTION_GLOBAL_MEMORY_ACCESS, "dimcheckProbeGlobal");
  route(SANITIZER_INSTRUCTION_SHARED_MEMORY_ACCESS, "dimcheckProbeShared");
  route(SANITIZER_INSTRUCTION_LOCAL_MEMORY_ACCESS, "dimcheckProbeLocal");
  if (major >= 8)
    route(SANITIZER_INSTRUCTION_MEMCPY_ASYNC, "dimcheckProbeAsyncCopy");
  if (major >= 9)
    route(SANITIZER_INSTRUCTION_REMOTE_SHARED_MEMORY_ACCESS, "dimcheckProbeRemoteShared");
  DIMCHECK_SANITIZER_OR_SKIP(sanitizerPatchModule, module);
}

std::vector<device::Mark> marksOf(CUmodule module, const Replica &replica,
                                  const std::string &name) {
  std::vector<device::Mark> marks;
  for (const std::string &function : replica.kernels.at(name).functions) {
    const std::vector<WriteSite> &writes = replica.writes.at(function);
    const std::vector<std::uint32_t> &loops = replica.loops.at(function);
    std::uint64_t pc = 0;
    std::uint64_t size = 0;
    if (!writes.empty() || !loops.empty())
      DIMCHECK_SANITIZER_OR_SKIP(sanitizerGetFunctionPcAndSize, module, function.c_str(), &pc,
                                 &size);
    for (const WriteSite &write : writes)
      marks.push_back({pc + write.offset, write.bytes, write.isAtomic});
    for (const std::uint32_t offset : loops)
      marks.push_back({pc + offset, 0, 0});
  }
  if (marks.size() > device::maxMarks)
    throw Skip(concat("it has over ", device::maxMarks, " stores"));
  std::sort(marks.begin(), marks.end(), [](const auto &a, const auto &b) { return a.pc < b.pc; });
  return marks;
}

} // namespace

void require(bool succeeded, const char *call) {
  if (!succeeded)
    throw Skip(concat(call, " failed"));
}

Station &Station::of(CUcontext context) {
  // Never destroyed: a thread may launch while the process exits.
  static auto &stations = *new std::map<CUcontext, std::pair<unsigned long long, Station>>;
  unsigned long long id = 0;
  DIMCHECK_OR_SKIP(cuCtxGetId, context, &id);
  auto &[knownId, station] = stations[context];
  // A reset keeps the handle, and frees all that was in the context.
  if (std::exchange(knownId, id) != id)
    station = {};
  station.context = context;
  if (station.allWork == nullptr)
    DIMCHECK_OR_SKIP(cuEventCreate, &station.allWork, CU_EVENT_DISABLE_TIMING);
  return station;
}

void Station::prepare() {
  if (!hasPatch) {
    requireSpareMemory();
    major = deviceAttribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
    reservedSharedBytes = deviceAttribute(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK);
    // Pages of its own leave the program's small allocations where they would have been.
    constexpr std::size_t pageBytes = 2 << 20;
    if (control == 0)
      DIMCHECK_OR_SKIP(cuMemAlloc, &control, (sizeof(device::Memory) / pageBytes + 1) * pageBytes);
    DIMCHECK_SANITIZER_OR_SKIP(sanitizerAddPatches, dimcheckProbePatchImage, context);
    hasPatch = true;
  }
  for (auto entry = replicas.begin(); entry != replicas.end();) {
    const bool isStale = entry->second.original->isUnloaded;
    if (isStale)
      succeeds(DIMCHECK_DRIVER(cuModuleUnload), entry->second.handle);
    entry = isStale ? replicas.erase(entry) : std::next(entry);
  }
}

Station::LoadedReplica Station::loadReplica(const std::shared_ptr<Module> &module,
                                            Variant variant) const {
  requireSpareMemory();
  const Replica &replica = module->replica(variant);
  LoadedReplica loaded = {module, nullptr, {}, {}};
  DIMCHECK_OR_SKIP(cuModuleLoadData, &loaded.handle, replica.image.data());
  try {
    patch(loaded.handle, major);
  } catch (const Skip &) {
    succeeds(DIMCHECK_DRIVER(cuModuleUnload), loaded.handle);
    throw;
  }
  const auto find = DIMCHECK_DRIVER(cuModuleGetGlobal);
  for (const std::string &name : replica.variables)
    if (Variable variable;
        !startsWith(name, "$") && // A string literal.
        succeeds(find, &variable.original, &variable.bytes, module->handle, name.c_str()) &&
        succeeds(find, &variable.copy, nullptr, loaded.handle, name.c_str()))
      loaded.variables.push_back(variable);
  return loaded;
}

const LoadedKernel &Station::load(const CudaKernel &kernel, Variant variant) {
  if (kernel.module->isUnloaded)
    throw Skip("its module was unloaded");
  const std::pair<const Module *, Variant> key = {kernel.module.get(), variant};
  auto entry = replicas.find(key);
  if (entry == replicas.end())
    entry = replicas.emplace(key, loadReplica(kernel.module, variant)).first;
  LoadedReplica &replica = entry->second;
  if (const auto found = replica.kernels.find(kernel.mangledName); found != replica.kernels.end())
    return found->second;

  LoadedKernel loaded;
  loaded.variables = &replica.variables;
  DIMCHECK_OR_SKIP(cuModuleGetFunction, &loaded.function, replica.handle,
                   kernel.mangledName.c_str());
  DIMCHECK_OR_SKIP(cuFuncLoad, loaded.function);
  int sharedBytes = 0;
  DIMCHECK_OR_SKIP(cuFuncGetAttribute, &sharedBytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
                   loaded.function);
  loaded.staticSharedBytes = sharedBytes;
  loaded.marks = marksOf(replica.handle, kernel.module->replica(variant), kernel.mangledName);
  DIMCHECK_SANITIZER_OR_SKIP(sanitizerSetCallbackData, loaded.function,
                             reinterpret_cast<void *>(control));
  return replica.kernels[kernel.mangledName] = std::move(loaded);
}

} // namespace dimcheck::probe
