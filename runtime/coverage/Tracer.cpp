#include "coverage/Tracer.h"

#include "coverage/Images.h"
#include "hook/LimitQuery.h"
#include "report/Demangle.h"
#include "session/Session.h"

#include <sanitizer.h>

#include <algorithm>
#include <limits>

namespace dimcheck::coverage {
namespace {

// The headers of CUDA 12 lack these instructions, or have other names for them.
constexpr bool canPatchBulkCopies = CUDA_VERSION >= 12090;
constexpr int bulkCopyToGlobal = 35;
constexpr int bulkReductionToGlobal = 37;

void require(SanitizerResult result, const char *what) {
  if (result == SANITIZER_SUCCESS)
    return;
  const char *name = "an unknown error";
  sanitizerGetResultString(result, &name);
  throw Error(std::string("the Sanitizer API could not ") + what + " (" + name + ')');
}

CUmodule moduleOf(CUfunction handle) {
  CUmodule module = nullptr;
  if (DIMCHECK_DRIVER(cuFuncGetModule)(&module, hook::asFunction(handle)) != CUDA_SUCCESS)
    throw Error("its module could not be found");
  return module;
}

U32 writerCount(const hook::Shape &shape) {
  U64 threads = 1;
  for (U32 size :
       {shape.grid.x, shape.grid.y, shape.grid.z, shape.block.x, shape.block.y, shape.block.z})
    threads = std::min<U64>(threads * size, kThreadNumbers);
  return static_cast<U32>(threads);
}

} // namespace

Tracer::Tracer(Gpu &gpu, TraceTables memory)
    : gpu(gpu), tables(std::move(memory)),
      hasBulkCopies(gpu.attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) >= 9),
      lastWriterNumber(tables.writers.size()) {
  observing.emplace(static_cast<hook::Observer &>(*this));
}

Tracer::~Tracer() {
  observing.reset();
  if (gpu.alive())
    unpatchAll();
}

U32 Tracer::finish() {
  observing.reset();
  if (!failure.empty())
    throw Error(failure);
  return launches;
}

// Patching waits for every stream, so the launch itself, which locks one, is too late for it.
void Tracer::onLaunchCall(const hook::LaunchCallEvent &event) {
  if (event.context != nullptr && event.context != gpu.context())
    return;
  const std::lock_guard changing(patchMutex);
  std::unique_lock lock(mutex);
  if (!failure.empty() || captures > 0)
    return;
  lock.unlock();
  try {
    patch(moduleOf(event.function));
  } catch (const Error &error) {
    lock.lock();
    patchFailure = error.what();
  }
}

void Tracer::onLaunchBegin(const hook::LaunchEvent &event) {
  const std::lock_guard lock(mutex);
  try {
    if (failure.empty())
      trace(event);
  } catch (const std::exception &error) {
    failure = "dimcheck: traceWrites cannot trace " + report::demangle(event.mangledName) + ": " +
              error.what();
  }
  // The record of an earlier launch must not be used again.
  if (!failure.empty() && event.graphExec == nullptr && patched.count(event.module) != 0)
    sanitizerSetLaunchCallbackData(event.launchHandle, event.function, event.streamHandle, nullptr);
}

void Tracer::trace(const hook::LaunchEvent &event) {
  if (event.graphExec != nullptr)
    throw Error("it runs in a CUDA graph; launch it directly, or use countVisits");
  if (event.context != gpu.context())
    throw Error("it runs on another device or context than the one that was current at the call");
  const launch::Features features = session::current().checker.featuresOf(event);
  if (launch::hasAny(features, launch::ChildLaunch))
    throw Error("it launches kernels from device code; use countVisits");
  if (launch::hasAny(features, launch::TensorStore))
    throw Error("it stores through a tensor map, which cannot be patched; use countVisits");
  if (!canPatchBulkCopies && launch::hasAny(features, launch::BulkCopy))
    throw Error("it makes bulk copies, which need CUDA 12.9 to be patched; use countVisits");
  if (launches == kMaxTracedLaunches)
    throw Error("the call has more than " + std::to_string(kMaxTracedLaunches) + " launches");
  if (patched.count(event.module) == 0)
    throw Error(captures > 0 ? "it runs while another stream is being captured" : patchFailure);

  auto *onDevice = devicePointer<TracedLaunch>(tables.launches) + launches;
  TracedLaunch record = nextRecord(event);
  require(sanitizerMemcpyHostToDeviceAsync(onDevice, &record, sizeof(record), event.streamHandle),
          "describe the launch");
  require(sanitizerSetLaunchCallbackData(event.launchHandle, event.function, event.streamHandle,
                                         onDevice),
          "describe the launch");
}

void Tracer::patch(CUmodule module) {
  if (const std::lock_guard lock(mutex); patched.count(module) != 0)
    return;
  if (!gpu.state().patchesLoaded) {
    require(sanitizerAddPatches(dimcheckPatchImage, gpu.context()), "load the patch for this GPU");
    gpu.state().patchesLoaded = true;
  }
  const auto route = [module](Sanitizer_InstructionId instruction, const char *callback) {
    require(sanitizerPatchInstructions(instruction, module, callback), "patch its stores");
  };
  route(SANITIZER_INSTRUCTION_GLOBAL_MEMORY_ACCESS, "dimcheckGlobalAccess");
  if (hasBulkCopies && canPatchBulkCopies) {
    route(static_cast<Sanitizer_InstructionId>(bulkCopyToGlobal), "dimcheckBulkCopy");
    route(static_cast<Sanitizer_InstructionId>(bulkReductionToGlobal), "dimcheckBulkReduction");
  }
  require(sanitizerPatchModule(module), "patch its module");
  const std::lock_guard lock(mutex);
  patched.insert(module);
}

TracedLaunch Tracer::nextRecord(const hook::LaunchEvent &event) {
  const std::size_t table =
      tableOfStream.try_emplace(event.streamHandle, tableOfStream.size() % tables.writers.size())
          .first->second;
  auto *lastWriter = devicePointer<U32>(tables.writers[table]);
  const U32 writers = writerCount(event.shape);
  U64 &lastNumber = lastWriterNumber[table];
  if (lastNumber + writers > std::numeric_limits<U32>::max()) {
    require(sanitizerMemset(lastWriter, 0, tables.writerBytes, event.streamHandle),
            "clear a table");
    lastNumber = 0;
  }
  const auto firstWriter = static_cast<U32>(lastNumber + 1);
  lastNumber += writers;
  return {tables.buffer, lastWriter, firstWriter, writers, ++launches};
}

void Tracer::onModuleUnload(const hook::ModuleEvent &event) {
  const std::lock_guard lock(mutex);
  patched.erase(event.module);
}

// A graph faults if its modules are not in the state, patched or not, that it was instantiated in.
// So graphs only ever meet unpatched modules, and the next direct launch patches again.
void Tracer::onGraphCall(const hook::GraphEvent &event) {
  const std::lock_guard changing(patchMutex);
  if (event != hook::GraphEvent::CaptureEnd)
    unpatchAll();
  const std::lock_guard lock(mutex);
  if (event != hook::GraphEvent::Use)
    captures = std::max(captures + (event == hook::GraphEvent::CaptureBegin ? 1 : -1), 0);
}

void Tracer::unpatchAll() {
  std::set<CUmodule> modules;
  {
    const std::lock_guard lock(mutex);
    modules.swap(patched);
  }
  if (!modules.empty() && DIMCHECK_DRIVER(cuCtxPushCurrent)(gpu.context()) == CUDA_SUCCESS) {
    DIMCHECK_DRIVER(cuCtxSynchronize)();
    DIMCHECK_DRIVER(cuCtxPopCurrent)(nullptr);
  }
  for (CUmodule module : modules)
    sanitizerUnpatchModule(module);
}

} // namespace dimcheck::coverage
