// The code behind DIMCHECK_VISIT; marks.h explains the method. Not for direct use.
#ifndef DIMCHECK_DETAIL_VISIT_H
#define DIMCHECK_DETAIL_VISIT_H

#include <dimcheck/detail/marks.h>

#include <cuda_runtime.h>

namespace dimcheck::detail {

/// Sets one bit of `word`. A run of lanes shares one atomic: `adjacent` says that the lane to the
/// left, if it is among `active`, has the element before this lane's.
__device__ __forceinline__ void setBit(U32 *word, U32 bit, U32 active, bool adjacent) {
  U32 lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  const U32 followers = (__ballot_sync(active, adjacent && bit != 0) & active << 1) >> lane;
  const U32 run = followers & ~(followers + 2);
  asm volatile("{ .reg .pred leads; setp.eq.u32 leads, %2, 0; @leads red.global.or.b32 [%0], %1; }"
               :
               : "l"(__cvta_generic_to_global(word)), "r"((run | 1) << bit), "r"(followers & 1));
}

/// CUDA numbers the launches of a context in order.
__device__ __forceinline__ U32 launchId() {
  U64 id;
  asm("mov.u64 %0, %%gridid;" : "=l"(id));
  return static_cast<U32>(id);
}

/// The launch and this thread on one axis.
struct Axis {
  U32 blocks, blockSize, block, thread;
};

// Volatile, so that the rare paths read these afresh. Were the compiler to share them with the
// kernel, they would hold registers throughout, and the kernel would lose occupancy.
#define DIMCHECK_READ_AXIS(function, name)                                                         \
  __device__ __forceinline__ Axis function() {                                                     \
    Axis a;                                                                                        \
    asm volatile("mov.u32 %0, %%nctaid." name "; mov.u32 %1, %%ntid." name                         \
                 "; mov.u32 %2, %%ctaid." name "; mov.u32 %3, %%tid." name ";"                     \
                 : "=r"(a.blocks), "=r"(a.blockSize), "=r"(a.block), "=r"(a.thread));              \
    return a;                                                                                      \
  }
DIMCHECK_READ_AXIS(axisX, "x")
DIMCHECK_READ_AXIS(axisY, "y")
DIMCHECK_READ_AXIS(axisZ, "z")
#undef DIMCHECK_READ_AXIS

/// How far `coordinate` lies beyond this thread's position in the grid.
__device__ __forceinline__ U64 distanceTo(U64 coordinate, Axis axis) {
  return coordinate - (static_cast<U64>(axis.block) * axis.blockSize + axis.thread);
}

/// Whether this thread reaches `coordinate` at once, or by a grid-stride loop.
__device__ __forceinline__ bool isHome(U64 coordinate, Axis axis) {
  const U64 distance = distanceTo(coordinate, axis);
  const U64 span = static_cast<U64>(axis.blocks) * axis.blockSize;
  return distance == 0 ||
         ((distance | span) >> 32 == 0 && static_cast<U32>(distance) % static_cast<U32>(span) == 0);
}

/// Adds an axis to a thread's number.
__device__ __forceinline__ U64 numberWith(U64 number, Axis axis) {
  return (number * axis.blocks + axis.block) * axis.blockSize + axis.thread;
}

/// Compares this thread with the element's last visitor, and marks what follows from that.
__device__ __forceinline__ void visitAway(const ProbeState &state, U64 element, bool hasSlot) {
  constexpr int kThreadBits = 40;
  const U64 number = numberWith(numberWith(numberWith(0, axisZ()), axisY()), axisX());
  const U64 self = (static_cast<U64>(launchId()) << 1 | 1) << kThreadBits |
                   (number & ((1ULL << kThreadBits) - 1));

  const U64 last = atomicExch(&state.lastVisitor[element], self);
  if (__ldca(&state.ledger->irregular) == 0)
    state.ledger->irregular = 1;
  U32 *word = state.planes + scatter(element / 32);
  const U32 bit = 1U << element % 32;
  if ((last ^ self) >> kThreadBits == 0) {
    if (last != self)
      atomicOr(word + kRepeated * state.planeWords, bit);
  } else if (!hasSlot && last != 0) {
    atomicOr(word + kAcross * state.planeWords, bit);
  }
}

/// Any visit.
__device__ __forceinline__ void visitAnywhere(const ProbeState &state, U64 x, U64 y, U64 z) {
  if (x >= state.extent.x || y >= state.extent.y || z >= state.extent.z) {
    atomicAdd(&state.ledger->visitsBeyondExtent, 1ULL);
    return;
  }
  const Triple<U32> &shift = state.shift;
  const U32 slot = launchId() - state.firstLaunch;
  U32 plane = kAway + slot;
  if (slot >= kSlots)
    plane = kCovered;
  else if ((shift.x | shift.y | shift.z) != 0 && distanceTo(x, axisX()) == shift.x &&
           distanceTo(y, axisY()) == shift.y && distanceTo(z, axisZ()) == shift.z)
    plane = kShifted + 2 * slot;
  else if (isHome(x, axisX()) && isHome(y, axisY()) && isHome(z, axisZ()))
    plane = kHome + 2 * slot;

  const U64 element = (z * state.extent.y + y) * state.extent.x + x;
  if (plane >= kAway)
    visitAway(state, element, plane != kCovered);
  const U64 bit = plane * state.planeWords * 32 + element;
  const U32 active = __activemask();
  setBit(state.planes + scatter(bit / 32), bit % 32, active,
         __shfl_up_sync(active, bit, 1) + 1 == bit);
}

/// Takes the common visit by a short way: 32-bit arithmetic, most of which folds into the kernel's
/// own, and no load, which would queue behind the loads of other warps. `Rank` coordinates were
/// given; on the other axes it is cheaper to check that the launch is flat than to read indices.
template <int Rank>
__device__ __forceinline__ void recordVisit(const ProbeState &state, U64 x, U64 y, U64 z,
                                            bool fitIn32Bits) {
  const U32 x32 = static_cast<U32>(x), y32 = static_cast<U32>(y), z32 = static_cast<U32>(z);
  const U32 dx = x32 - (blockIdx.x * blockDim.x + threadIdx.x);
  const U32 dy = Rank < 2 ? 0 : y32 - (blockIdx.y * blockDim.y + threadIdx.y);
  const U32 dz = Rank < 3 ? 0 : z32 - (blockIdx.z * blockDim.z + threadIdx.z);
  const U32 otherAxes =
      (Rank < 2 ? gridDim.y | blockDim.y : 1) | (Rank < 3 ? gridDim.z | blockDim.z : 1);
  const bool home = (dx | dy | dz) == 0;
  const bool shifted = (dx == state.shift.x) & (dy == state.shift.y) & (dz == state.shift.z);
  const U32 slot = launchId() - state.firstLaunch;
  const Triple<U32> &extent = state.smallExtent;
  constexpr U32 kMaxBlocks = 1U << 21; // So that positions stay below 2^31.

  if (__builtin_expect(fitIn32Bits & (home | shifted) & (otherAxes == 1) &
                           (gridDim.x <= kMaxBlocks) & (slot < kSlots) & (x32 < extent.x) &
                           (Rank < 2 || y32 < extent.y) & (Rank < 3 || z32 < extent.z),
                       1)) {
    const U32 element = (z32 * extent.y + y32) * extent.x + x32;
    const U32 word =
        ((home ? kHome : kShifted) + 2 * slot) * static_cast<U32>(state.planeWords) + element / 32;
    setBit(state.planes + scatter(word), element % 32, __activemask(), threadIdx.x != 0);
  } else if (state.ledger != nullptr) {
    visitAnywhere(state, x, y, z);
  }
}

/// True too for a negative int, whose 32 bits are then beyond any small extent.
template <class T> __device__ __forceinline__ bool fitsIn32Bits(T coordinate) {
  return sizeof(T) <= sizeof(U32) || static_cast<U64>(coordinate) >> 32 == 0;
}

// Without -rdc no device variable can be shared between files, so each file has a state of its
// own. These are templates so that only a file that really uses the macro has and registers one.
namespace {

template <class Tag> struct FileProbe {
  ProbeState state;

  static const char *locate(void **address);
  static ProbeRegistration registration;
  // Naming its address here instantiates the registration together with the class.
  template <ProbeRegistration *> struct Anchor {};
  using Registered = Anchor<&registration>;
};

template <class Tag> __constant__ FileProbe<Tag> fileProbe;

template <class Tag> ProbeRegistration FileProbe<Tag>::registration(&locate);

template <class Tag> const char *FileProbe<Tag>::locate(void **address) {
  const bool errorWasPending = cudaPeekAtLastError() != cudaSuccess;
  const cudaError_t status = cudaGetSymbolAddress(address, fileProbe<Tag>);
  if (status == cudaSuccess)
    return nullptr;
  if (!errorWasPending)
    static_cast<void>(cudaGetLastError());
  *address = nullptr;
  return status == cudaErrorNoKernelImageForDevice ? nullptr : cudaGetErrorString(status);
}

/// A negative coordinate becomes a huge one, beyond any extent. On the host nothing is recorded.
template <class Tag = void, class... Coordinates>
__host__ __device__ __forceinline__ void visit(Coordinates... coordinates) {
  constexpr int kRank = sizeof...(Coordinates);
  static_assert(kRank >= 1 && kRank <= 3 && sizeof((... + (coordinates % 2))) != 0,
                "DIMCHECK_VISIT takes one to three integers");
  static_assert(sizeof(fileProbe<Tag>) != 0, "the host pass must see the variable too");
#ifdef __CUDA_ARCH__
  const U64 at[3] = {static_cast<U64>(coordinates)...};
  recordVisit<kRank>(fileProbe<Tag>.state, at[0], at[1], at[2], (... & fitsIn32Bits(coordinates)));
#endif
}

} // namespace
} // namespace dimcheck::detail

#endif
