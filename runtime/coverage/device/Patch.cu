// The Sanitizer API calls these from inside the user's kernels. They are embedded as a fatbin.
#include "coverage/device/Patch.h"

#include <sanitizer_patching.h>

using namespace dimcheck;
using namespace dimcheck::coverage;

namespace {

template <class T> __device__ __forceinline__ T *global(T *pointer) {
  __builtin_assume(__isGlobal(pointer));
  return pointer;
}

/// Exact below 2^63.
__device__ __forceinline__ U64 divide(U64 number, Divisor by) {
  const U64 quotient = __umul64hi(number, by.reciprocal);
  return quotient + (number - quotient * by.value >= by.value);
}

__device__ __forceinline__ U32 threadNumber() {
  const U64 block = static_cast<U64>(blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const U32 thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const U64 number = block * (blockDim.x * blockDim.y * blockDim.z) + thread;
  return static_cast<U32>(number - divide(number, divisor(kThreadNumbers)) * kThreadNumbers);
}

/// Makes this thread the last writer of some bytes. True if it follows another of this launch.
__device__ __forceinline__ bool takeBytes(const TracedLaunch &launch, U64 first, U32 count) {
  const U32 firstWriter = launch.firstWriter, writers = launch.writers;
  const U32 self = firstWriter + threadNumber();
  const auto isRival = [&](U32 writer) { return writer != self && writer - firstWriter < writers; };
  bool repeated = false;
#pragma unroll 1
  for (U32 *writer = launch.lastWriter + first; count != 0;) {
    if (reinterpret_cast<U64>(writer) % sizeof(U64) == 0 && count >= 2) {
      const U64 pair = atomicExch(global(reinterpret_cast<U64 *>(writer)), self * 0x100000001ULL);
      repeated |= isRival(static_cast<U32>(pair)) || isRival(static_cast<U32>(pair >> 32));
      writer += 2;
      count -= 2;
    } else {
      repeated |= isRival(atomicExch(global(writer++), self));
      --count;
    }
  }
  return repeated;
}

__device__ __forceinline__ void mark(const TracedBuffer &buffer, detail::Plane plane, U64 element) {
  atomicOr(global(buffer.planes + plane * buffer.planeWords + detail::scatter(element / 32)),
           1U << element % 32);
}

/// Records the part of a store that falls in one element, and returns its length.
__device__ __forceinline__ U32 recordPart(const TracedLaunch &launch, U64 byte, U32 count,
                                          bool atomic) {
  const TracedBuffer &buffer = launch.buffer;
  const U64 row = divide(byte, buffer.pitch);
  const U64 inRow = byte - row * buffer.pitch.value;
  const U64 column = divide(inRow, buffer.elementBytes);
  const U64 element = row * buffer.columns + column;
  const U64 elementEnd = min((column + 1) * buffer.elementBytes.value, buffer.pitch.value);
  count = static_cast<U32>(min(elementEnd - inRow, static_cast<U64>(count)));

  const U32 lastLaunch = atomicExch(global(buffer.lastLaunch + element), launch.number);
  if (atomic)
    mark(buffer, detail::kAtomic, element);
  else if (takeBytes(launch, byte, count))
    mark(buffer, detail::kRepeated, element);
  if (lastLaunch != 0 && lastLaunch != launch.number)
    mark(buffer, detail::kAcross, element);
  return count;
}

// A patch has few registers and saves them on entry. Out of line, this costs loads nothing.
__device__ __noinline__ SanitizerPatchResult recordStore(const void *userdata, U64 address,
                                                         U32 bytes, bool atomic) {
  const TracedLaunch &launch = *global(static_cast<const TracedLaunch *>(userdata));
  const U64 begin = max(address, launch.buffer.address);
  const U64 end = min(address + bytes, launch.buffer.address + launch.buffer.bytes);
  U64 byte = begin - launch.buffer.address;
  // A vector store spans elements, and a store to a field is a part of one.
#pragma unroll 1
  for (U32 left = begin < end ? static_cast<U32>(end - begin) : 0; left != 0;) {
    const U32 done = recordPart(launch, byte, left, atomic);
    byte += done;
    left -= done;
  }
  return SANITIZER_PATCH_SUCCESS;
}

/// From CUDA 13.3, the upper half of a bulk copy's count of 16-byte blocks holds a mask.
__device__ __forceinline__ U32 bulkBytes(U32 blocks) { return (blocks & 0xffff) * 16; }

} // namespace

extern "C" __device__ __noinline__ SanitizerPatchResult dimcheckGlobalAccess(
    void *userdata, uint64_t, void *address, uint32_t bytes, uint32_t flags, const void *value) {
  if ((flags & SANITIZER_MEMORY_DEVICE_FLAG_WRITE) == 0 || userdata == nullptr)
    return SANITIZER_PATCH_SUCCESS;
  const bool atomic = (flags & SANITIZER_MEMORY_DEVICE_FLAG_READ) != 0 || value == nullptr;
  return recordStore(userdata, reinterpret_cast<U64>(address), bytes, atomic);
}

extern "C" __device__ __noinline__ SanitizerPatchResult dimcheckBulkCopy(void *userdata, uint64_t,
                                                                         uint64_t address, uint32_t,
                                                                         uint32_t blocks) {
  return userdata == nullptr ? SANITIZER_PATCH_SUCCESS
                             : recordStore(userdata, address, bulkBytes(blocks), false);
}

extern "C" __device__ __noinline__ SanitizerPatchResult
dimcheckBulkReduction(void *userdata, uint64_t, uint64_t address, uint32_t, uint32_t blocks) {
  return userdata == nullptr ? SANITIZER_PATCH_SUCCESS
                             : recordStore(userdata, address, bulkBytes(blocks), true);
}
