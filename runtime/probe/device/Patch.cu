// The Sanitizer API calls these before each memory access of a replica. An error ends the thread,
// in silence and before the access.
#include "probe/device/Control.h"

#include <sanitizer_patching.h>

using namespace dimcheck::probe::device;

namespace {

constexpr SanitizerPatchResult proceed = SANITIZER_PATCH_SUCCESS;
constexpr SanitizerPatchResult endThread = SANITIZER_PATCH_ERROR;

template <class T> __device__ __forceinline__ T &global(T *pointer) {
  __builtin_assume(__isGlobal(pointer));
  return *pointer;
}

__device__ __forceinline__ Control &controlOf(void *userdata) {
  return global(static_cast<Control *>(userdata));
}

__device__ __forceinline__ U32 threadInBlock() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

__device__ __forceinline__ U32 threadInGrid() {
  const U32 block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  return block * (blockDim.x * blockDim.y * blockDim.z) + threadInBlock();
}

__device__ __forceinline__ Memory &memoryOf(Control &control) {
  return reinterpret_cast<Memory &>(control);
}

__device__ __forceinline__ Site &siteOf(Control &control, U64 pc) {
  return control.baseline[pc / 16 % siteSlots];
}

__device__ __forceinline__ void note(Control &control, U32 events) {
  if ((control.answer.events & events) != events)
    atomicOr(&control.answer.events, events);
}

__device__ __forceinline__ SanitizerPatchResult endWith(Control &control, Event event) {
  note(control, event);
  return endThread;
}

/// Threads of a large grid share counters, so the whole grid has a bound too.
__device__ __forceinline__ SanitizerPatchResult takeStep(Control &control) {
  const U32 taken = memoryOf(control).steps[threadInGrid() % stepSlots]++;
  if (taken >= control.orders.steps)
    return endWith(control, OutOfSteps);
  if (control.orders.enoughHits == 0 || taken % 16 != 0)
    return proceed;
  const volatile Answer &answer = control.answer;
  return answer.hits >= control.orders.enoughHits ? endThread : proceed;
}

/// The number of leading items for which `holds` is true.
template <class Holds> __device__ __forceinline__ U32 countWhile(U32 count, Holds holds) {
  U32 low = 0;
#pragma unroll 1
  while (low < count) {
    const U32 middle = (low + count) / 2;
    if (holds(middle))
      low = middle + 1;
    else
      count = middle;
  }
  return low;
}

__device__ __forceinline__ const Mark *markAt(const Orders &orders, U64 pc) {
  const U32 i = countWhile(orders.markCount, [&](U32 k) { return orders.marks[k].pc < pc; });
  return i < orders.markCount && orders.marks[i].pc == pc ? &orders.marks[i] : nullptr;
}

/// Counts a round of the loop that closes at `pc`. A loop closes after those inside it, which then
/// start anew. A thread that shares its slot only goes round more often.
__device__ __forceinline__ bool endsLoop(Control &control, U64 pc) {
  Loops &slot = memoryOf(control).loops[threadInGrid() % stepSlots];
  Loops own = slot;
  if (own.thread != threadInGrid())
    own = {threadInGrid(), 0, 0, 0};
  const auto leave = [&] { own = {own.thread, own.middle, own.outer, 0}; };
  const U32 place = pc; // A multiple of 16.
  while (own.inner != 0 && own.inner < place)
    leave();
  if (own.inner - place > Loops::maxRounds)
    own = {own.thread, place, own.inner, own.middle};
  const bool ends = ++own.inner - place >= control.orders.rounds;
  if (ends)
    leave();
  slot = own;
  return ends;
}

__device__ __forceinline__ void watch(Control &control, U64 address, U32 bytes) {
  const Orders &orders = control.orders;
  U32 i = countWhile(orders.watchedCount, [&](U32 k) { return orders.watched[k] < address; });
#pragma unroll 1
  for (; i < orders.watchedCount && orders.watched[i] < address + bytes; ++i)
    if (control.answer.hit[i] == 0 && atomicExch(&control.answer.hit[i], 1) == 0)
      atomicAdd(&control.answer.hits, 1);
}

/// `guardedEvent` says what kind of access this is.
__device__ __forceinline__ SanitizerPatchResult record(Control &control, U64 pc, U64 address,
                                                       U32 bytes, Event guardedEvent) {
  const bool writes = guardedEvent != GuardedLoad;
  const Task task = control.orders.task;
  U32 events = writes ? Write : Load;
  Site &site = siteOf(control, pc);
  if (task == Task::Baseline) {
    if (site == Site::Unreached)
      site = Site::Reached;
    const U64 mixed = address * 0x9e3779b97f4a7c15;
    atomicAdd(writes ? &control.answer.writeHash : &control.answer.loadHash, mixed ^ mixed >> 32);
  } else if (task == Task::Compare && site == Site::Unreached) {
    events |= guardedEvent;
    Witnesses &witnesses = control.witnesses[threadInBlock()];
    const U64 witness = address | U64{bytes} << witnessSizeBit;
    if (U64 &first = writes ? witnesses.firstWrite : witnesses.firstLoad; first == 0)
      first = witness;
    if (writes)
      witnesses.lastWrite = witness;
  } else if (task == (writes ? Task::WatchWrites : Task::WatchLoads)) {
    watch(control, address, bytes);
  }
  note(control, events);
  return (events & control.orders.stopAt) != 0 ? endThread : takeStep(control);
}

__device__ __noinline__ SanitizerPatchResult load(void *userdata, U64 pc, U64 address, U32 bytes) {
  Control &control = controlOf(userdata);
  const Orders &orders = control.orders;
  const Mark *mark = markAt(orders, pc);
  const bool writes = mark != nullptr;
  const Event event = !writes ? GuardedLoad : mark->isAtomic ? GuardedAtomic : GuardedStore;

  // The baseline ended here, so whether anything after this is guarded cannot be told.
  if (writes && orders.task == Task::Compare && siteOf(control, pc) == Site::Strayed)
    return endWith(control, Write);

  const U32 range =
      countWhile(orders.rangeCount, [&](U32 k) { return orders.ranges[k].end <= address; });
  if (range == orders.rangeCount || address < orders.ranges[range].begin ||
      address + bytes > orders.ranges[range].end || (address & (bytes - 1)) != 0) {
    control.answer.unknown[(address >> 21) % unknownSlots] = address;
    if (orders.task == Task::Baseline)
      siteOf(control, pc) = Site::Strayed;
    return endWith(control, writes ? StrayWrite : StrayLoad);
  }
  return record(control, pc, address + orders.ranges[range].shift, writes ? mark->bytes : bytes,
                event);
}

__device__ __forceinline__ bool fits(U64 offset, U32 bytes, U64 begin, U64 end) {
  return offset >= begin && offset < end && offset + bytes <= end && (offset & (bytes - 1)) == 0;
}

} // namespace

#define DIMCHECK_PATCH extern "C" __device__ __noinline__ SanitizerPatchResult

DIMCHECK_PATCH dimcheckProbeGlobal(void *userdata, uint64_t pc, void *address, uint32_t bytes,
                                   uint32_t flags, const void *) {
  if (userdata == nullptr)
    return endThread;
  if ((flags & SANITIZER_MEMORY_DEVICE_FLAG_WRITE) != 0)
    return endWith(controlOf(userdata), Halted);
  return load(userdata, pc, reinterpret_cast<U64>(address), bytes);
}

DIMCHECK_PATCH dimcheckProbeShared(void *userdata, uint64_t, void *offset, uint32_t bytes, uint32_t,
                                   const void *) {
  if (userdata == nullptr)
    return endThread;
  Control &control = controlOf(userdata);
  return fits(reinterpret_cast<U64>(offset), bytes, 0, control.orders.sharedBytes)
             ? takeStep(control)
             : endWith(control, StrayLoad);
}

DIMCHECK_PATCH dimcheckProbeLocal(void *userdata, uint64_t pc, void *offset, uint32_t bytes,
                                  uint32_t, const void *) {
  if (userdata == nullptr)
    return endThread;
  Control &control = controlOf(userdata);
  // A patch has the top of the thread's stack to itself, and the kernel's frames lie below.
  volatile U64 here = 0;
  const U64 top = __cvta_generic_to_local(const_cast<U64 *>(&here)) + sizeof here;
  const U64 address = reinterpret_cast<U64>(offset);
  if (!fits(address, bytes, top - control.orders.stackBytes, top))
    return endWith(control, offset == nullptr ? Halted : StrayLoad);
  if (control.orders.rounds != 0 && markAt(control.orders, pc) != nullptr)
    *static_cast<volatile U32 *>(__cvta_local_to_generic(address)) = endsLoop(control, pc);
  return takeStep(control);
}

DIMCHECK_PATCH dimcheckProbeAsyncCopy(void *userdata, uint64_t pc, void *source,
                                      uint32_t destination, uint32_t bytes) {
  if (userdata == nullptr)
    return endThread;
  Control &control = controlOf(userdata);
  if (!fits(destination, bytes, 0, control.orders.sharedBytes))
    return endWith(control, StrayLoad);
  return source != nullptr ? load(userdata, pc, reinterpret_cast<U64>(source), bytes) : proceed;
}

DIMCHECK_PATCH dimcheckProbeRemoteShared(void *userdata, uint64_t, void *, uint32_t, uint32_t,
                                         const void *) {
  return userdata != nullptr ? endWith(controlOf(userdata), StrayLoad) : endThread;
}
