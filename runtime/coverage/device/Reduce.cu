// The reduction's kernels. They are embedded as a fatbin, and launched with kReduceBlock threads.
#include "coverage/device/Reduce.h"

using namespace dimcheck::coverage;

namespace {

constexpr U32 kWarp = 32;
constexpr U32 kAllLanes = ~0U;

__device__ U64 threadNumber() { return static_cast<U64>(blockIdx.x) * blockDim.x + threadIdx.x; }
__device__ U64 threadCount() { return static_cast<U64>(gridDim.x) * blockDim.x; }

__device__ U32 launchId() {
  U64 id;
  asm("mov.u64 %0, %%gridid;" : "=l"(id));
  return static_cast<U32>(id);
}

/// The sum over this lane and those below it.
__device__ U64 sumUpTo(U64 value) {
  for (U32 step = 1; step < kWarp; step *= 2) {
    const U64 below = __shfl_up_sync(kAllLanes, value, step);
    value += threadIdx.x % kWarp >= step ? below : 0;
  }
  return value;
}

__device__ void addIfAny(U64 *total, U64 value) {
  if (value != 0)
    atomicAdd(total, value);
}

__device__ void addWarp(U64 *total, U64 value) {
  if (__any_sync(kAllLanes, value != 0)) {
    value = sumUpTo(value);
    if (threadIdx.x % kWarp == kWarp - 1)
      atomicAdd(total, value);
  }
}

/// One warp walks one chunk of strips in order, for as long as step(start, corners) is true.
template <class Step> __device__ void walkChunk(const Marks &marks, U64 chunk, Step step) {
  const MarkReader reader(marks);
  const U64 length = ceilDiv(reader.strips(), kCornerChunks);
  const U64 end = min((chunk + 1) * length, reader.strips());
  for (U64 first = chunk * length; first < end; first += kWarp) {
    const U64 strip = first + threadIdx.x % kWarp;
    const Point at = reader.start(strip);
    if (!step(at, strip < end ? reader.corners(at) : 0))
      return;
  }
}

} // namespace

/// Gives the %gridid that the next launch will have.
extern "C" __global__ void dimcheckNextLaunch(U32 *next) {
  if (threadNumber() == 0)
    *next = launchId() + 1;
}

/// Fills the kCovered plane from a table with a word for each element.
extern "C" __global__ void dimcheckMarkNonzero(const U32 *table, U64 elements, U32 *plane) {
  for (U64 i = threadNumber(); i < ceilDiv(elements, kWarp) * kWarp; i += threadCount()) {
    const U32 bits = __ballot_sync(kAllLanes, i < elements && table[i] != 0);
    if (i % kWarp == 0)
      plane[dimcheck::detail::scatter(i / kWarp)] = bits;
  }
}

/// Also finds how many slots were really used: no more than there were launches before this one.
extern "C" __global__ void __launch_bounds__(kReduceBlock, 4)
    dimcheckCount(Marks marks, U32 firstLaunch, Header *header) {
  marks.slots = min(marks.slots, launchId() - firstLaunch);
  if (threadNumber() == 0)
    header->slots = marks.slots;
  const MarkReader reader(marks);
  Tally *total = &header->counts;
  const Tally counts = reader.count(threadNumber(), threadCount());
  addWarp(&total->missed, counts.missed);
  addWarp(&total->repeated, counts.repeated);
  addWarp(&total->across, counts.across);
  addWarp(&total->atomic, counts.atomic);
  addWarp(&total->outside, counts.outside);
  addWarp(&total->padding, counts.padding);
}

extern "C" __global__ void dimcheckDrawTiles(const __grid_constant__ Marks marks, Tiling tiling,
                                             Tile *tiles) {
  const MarkReader reader(marks);
  for (U64 strip = threadNumber(); strip < reader.strips(); strip += threadCount()) {
    reader.addToTiles(reader.start(strip), tiling, [tiles](U64 number, const Tile &part) {
      addIfAny(&tiles[number].missed, part.missed);
      addIfAny(&tiles[number].multiple, part.multiple);
      addIfAny(&tiles[number].outside, part.outside);
    });
  }
}

/// Takes a warp for each chunk.
extern "C" __global__ void dimcheckCountCorners(const __grid_constant__ Marks marks, U64 *counts) {
  const U64 chunk = threadNumber() / kWarp;
  U64 count = 0;
  walkChunk(marks, chunk, [&](Point, U64 corners) {
    count += popCount(corners);
    return true;
  });
  addWarp(&counts[chunk], count);
}

/// Lists the first `capacity` corners. `starts` has the number of corners before each chunk, and
/// then the total.
extern "C" __global__ void dimcheckListCorners(const __grid_constant__ Marks marks,
                                               const U64 *starts, U64 capacity, Point *list) {
  const U64 chunk = threadNumber() / kWarp;
  const U64 end = min(starts[chunk + 1], capacity);
  U64 next = starts[chunk];
  walkChunk(marks, chunk, [&](Point at, U64 corners) {
    const U64 upTo = sumUpTo(popCount(corners));
    for (U64 out = next + upTo - popCount(corners); corners != 0 && out < end; ++out) {
      list[out] = {at.x + __ffsll(static_cast<long long>(corners)) - 1, at.y, at.z};
      corners &= corners - 1;
    }
    next += __shfl_sync(kAllLanes, upTo, kWarp - 1);
    return next < end;
  });
}
