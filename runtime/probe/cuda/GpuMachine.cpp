#include "probe/cuda/GpuMachine.h"

#include "launch/LimitRules.h"
#include "probe/cuda/Idle.h"

#include <cstddef>

namespace dimcheck::probe {
namespace {

using namespace device;

static_assert(hurriedRounds <= Loops::maxRounds);

/// Step limits keep each run far below these.
constexpr std::chrono::seconds runPatience(10);
constexpr std::chrono::seconds lifetime(5);
/// How many pointers deep a kernel's data may lie.
constexpr int maxRounds = 12;
/// Even threads that end at once take time.
constexpr double maxGridThreads = 1U << 30;

/// Of each thread. A launch that needs more raises it.
std::size_t stackBytes() {
  std::size_t bytes = 0;
  DIMCHECK_OR_SKIP(cuCtxGetLimit, &bytes, CU_LIMIT_STACK_SIZE);
  return bytes;
}

std::size_t threadsInBlock(const Launch &launch) {
  return static_cast<std::size_t>(volume(launch.shape.block));
}

void addWitness(U64 witness, Accesses &accesses) {
  if (witness != 0)
    accesses[witness % (U64{1} << witnessSizeBit)] = witness >> witnessSizeBit;
}

} // namespace

GpuMachine::GpuMachine(CUcontext context, CUstream stream)
    : stream(stream), station(awaitIdle(context, stream)) {
  station.prepare();
}

Orders &GpuMachine::newOrders(Task task, std::uint32_t steps) {
  Orders &orders = station.mirror->orders;
  orders.task = task;
  orders.steps = steps;
  orders.stopAt = orders.watchedCount = orders.enoughHits = 0;
  return orders;
}

Trace GpuMachine::baseline(const Launch &launch, Dim3 block, std::uint32_t steps) {
  newOrders(Task::Baseline, steps);
  return run(launch, block);
}

Trace GpuMachine::compare(const Launch &launch, Dim3 block, std::uint32_t steps,
                          std::uint32_t stopAt) {
  newOrders(Task::Compare, steps).stopAt = stopAt;
  Trace trace = run(launch, block);
  for (std::size_t i = 0; trace.has(Guarded) && i < threadsInBlock(launch); ++i) {
    const Witnesses &witnesses = station.mirror->witnesses[i];
    addWitness(witnesses.firstLoad, trace.loads);
    addWitness(witnesses.firstWrite, trace.writes);
    // A block that strides here is a round behind, and in a hurry would stop short of the last.
    if (launch.manner != Manner::Hurried)
      addWitness(witnesses.lastWrite, trace.writes);
  }
  return trace;
}

Trace GpuMachine::watch(const Launch &launch, std::optional<Dim3> block, std::uint32_t steps,
                        const Watch &watch) {
  if (!block && launch.threads() > maxGridThreads)
    return {OutOfSteps, 0, 0, {}, {}, {}};
  Orders &orders = newOrders(watch.writes ? Task::WatchWrites : Task::WatchLoads, steps);
  orders.watchedCount = std::min<std::size_t>(watch.addresses.size(), maxWatched);
  orders.enoughHits = watch.enoughHits;
  std::copy_n(watch.addresses.begin(), orders.watchedCount, orders.watched);
  Trace trace = run(launch, block);
  for (U32 i = 0; i < orders.watchedCount; ++i)
    if (station.mirror->answer.hit[i] != 0)
      trace.hits.insert(orders.watched[i]);
  return trace;
}

Trace GpuMachine::run(const Launch &launch, std::optional<Dim3> block) {
  const LoadedKernel &kernel = prepare(launch, block ? Indexing::Steered : Indexing::Native);
  if (std::chrono::steady_clock::now() > start + lifetime)
    throw Skip("its probe took too long");
  const Answer &answer = station.mirror->answer;
  for (int round = 0; round < maxRounds; ++round) {
    runOnce(launch, kernel, block);
    bool admitted = stackBytes() > station.mirror->orders.stackBytes;
    for (const U64 address : answer.unknown)
      admitted |= address != 0 && readable.admit(address);
    if (!admitted)
      break;
  }
  return {answer.events, answer.loadHash, answer.writeHash, {}, {}, {}};
}

const LoadedKernel &GpuMachine::prepare(const Launch &launch, Indexing indexing) {
  const auto &original = static_cast<const CudaKernel &>(*launch.kernel);
  const LoadedKernel &kernel = station.load(original, {indexing, launch.manner});
  if (preparedKernel == &kernel && preparedLaunch == launch)
    return kernel;
  preparedKernel = nullptr;

  if (launch.shape.cluster != Dim3{})
    throw Skip("it runs in clusters");
  constexpr auto dynamicLimit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  int limit = 0;
  DIMCHECK_OR_SKIP(cuFuncGetAttribute, &limit, dynamicLimit, original.function);
  hook::Limits limits;
  limits.dynamicSharedBytes = limit;
  if (!launch::findViolations(launch.shape, limits).empty())
    throw Refused();
  DIMCHECK_OR_SKIP(cuFuncSetAttribute, kernel.function, dynamicLimit, limit);
  if (copiedVariables.insert(kernel.variables).second)
    for (const Variable &variable : *kernel.variables) {
      if (variable.copy != variable.original)
        DIMCHECK_OR_SKIP(cuMemcpyDtoDAsync, variable.copy, variable.original, variable.bytes,
                         stream);
      readable.admit(variable);
    }
  for (const std::uint64_t pointer : launch.pointers())
    readable.admit(pointer);

  Control &mirror = *station.mirror;
  const U32 sharedBytes = kernel.staticSharedBytes + launch.shape.sharedBytes;
  mirror.orders.sharedBytes = sharedBytes != 0 ? sharedBytes + station.reservedSharedBytes : 0;
  mirror.orders.markCount = kernel.marks.size();
  std::copy(kernel.marks.begin(), kernel.marks.end(), mirror.orders.marks);
  preparedKernel = &kernel;
  preparedLaunch = launch;
  return kernel;
}

void GpuMachine::runOnce(const Launch &launch, const LoadedKernel &kernel,
                         std::optional<Dim3> block) {
  Control &mirror = *station.mirror;
  Orders &orders = mirror.orders;
  orders.stackBytes = stackBytes();
  orders.rounds = launch.manner == Manner::Hurried ? hurriedRounds : 0;
  orders.rangeCount = readable.ranges().size();
  std::copy(readable.ranges().begin(), readable.ranges().end(), orders.ranges);
  DIMCHECK_OR_SKIP(cuMemcpyHtoDAsync, station.control, &orders,
                   offsetof(Orders, marks) + orders.markCount * sizeof(Mark), stream);
  const std::size_t clearFrom =
      orders.task == Task::Baseline ? offsetof(Control, baseline) : offsetof(Control, answer);
  const std::size_t clearTo =
      orders.rounds != 0 ? sizeof(Memory)
                         : offsetof(Memory, steps) + sizeof(U32) * (block ? maxThreads : stepSlots);
  DIMCHECK_OR_SKIP(cuMemsetD8Async, station.control + clearFrom, 0, clearTo - clearFrom, stream);

  ReplicaParameter parameter = {};
  launch.arguments.copy(parameter.arguments.data(), parameter.arguments.size());
  if (block)
    parameter.blockIndex = {block->x, block->y, block->z};
  const hook::Shape &shape = launch.shape;
  parameter.extents = {shape.block.x, shape.block.y, shape.block.z,
                       shape.grid.x,  shape.grid.y,  shape.grid.z};
  const Dim3 grid = block ? Dim3{} : shape.grid;
  void *argument = &parameter;
  DIMCHECK_OR_SKIP(cuLaunchKernel, kernel.function, grid.x, grid.y, grid.z, shape.block.x,
                   shape.block.y, shape.block.z, shape.sharedBytes, stream, &argument, nullptr);

  const auto finish = [&] {
    station.isStuck = !drains(stream, runPatience);
    if (station.isStuck)
      throw Skip("its probe did not end");
  };
  finish(); // A copy to pageable memory may block until the stream is empty.
  const std::size_t witnesses = orders.task == Task::Compare ? threadsInBlock(launch) : 0;
  DIMCHECK_OR_SKIP(cuMemcpyDtoHAsync, &mirror.answer, station.control + offsetof(Control, answer),
                   sizeof(Answer) + witnesses * sizeof(Witnesses), stream);
  finish();
}

} // namespace dimcheck::probe
