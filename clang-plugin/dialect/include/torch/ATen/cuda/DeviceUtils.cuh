// Apart from the rest, because many extensions define these names themselves.
#pragma once
#pragma clang system_header
#include <dimcheck/torch.h>

#define DIMCHECK_SHUFFLE(Name, intrinsic)                                                          \
  template <class T> __device__ T Name(T value, int lane, int width = 32, unsigned mask = ~0U) {   \
    return intrinsic(mask, +value, lane, width);                                                   \
  }
DIMCHECK_SHUFFLE(WARP_SHFL, __shfl_sync)
DIMCHECK_SHUFFLE(WARP_SHFL_DOWN, __shfl_down_sync)
DIMCHECK_SHUFFLE(WARP_SHFL_UP, __shfl_up_sync)
DIMCHECK_SHUFFLE(WARP_SHFL_XOR, __shfl_xor_sync)
#undef DIMCHECK_SHUFFLE

__device__ inline unsigned ACTIVE_MASK() { return __activemask(); }
__device__ inline void WARP_SYNC(unsigned mask = ~0U) { __syncwarp(mask); }
__device__ inline unsigned WARP_BALLOT(int predicate, unsigned mask = ~0U) {
  return __ballot_sync(mask, predicate);
}
template <class T> __device__ T doLdg(const T *p) { return *p; }
