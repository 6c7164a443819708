// What nvcc declares in every CUDA file, for machines with no toolkit. Clang's own headers supply
// the built-in variables, the mathematical functions and most intrinsics.
#ifndef DIMCHECK_PRELUDE_H
#define DIMCHECK_PRELUDE_H
#pragma clang system_header

#define __CUDACC__ 1
#define __NVCC__ 1
#include "vector_types.h"

// This has to come before the standard library.
#include <__clang_cuda_math_forward_declares.h>

#include <climits>
#include <cmath>
#include <cstdlib>
#include <stdlib.h>
#include <string.h>

#include "cuda_runtime.h"

#include <__clang_cuda_builtin_vars.h>
#include <__clang_cuda_libdevice_declares.h>

#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>

#include <__clang_cuda_cmath.h>

extern "C" {
__device__ int printf(const char *, ...);
__device__ void *malloc(size_t) __attribute__((nothrow));
__device__ void free(void *) __attribute__((nothrow));
__device__ void __assert_fail(const char *, const char *, unsigned, const char *)
    __attribute__((noreturn));
__device__ int cudaLaunchDevice(void *func, void *parameters, dim3 gridDim, dim3 blockDim,
                                unsigned sharedMem = 0, cudaStream_t stream = 0);
__device__ void *cudaGetParameterBuffer(size_t alignment, size_t size);
}

#define DIMCHECK_ATOMIC(NAME)                                                                      \
  template <class __T, class... __Operands> __device__ __T NAME(__T *address, __Operands...);      \
  template <class __T, class... __Operands> __device__ __T NAME##_block(__T *address, __Operands...); \
  template <class __T, class... __Operands> __device__ __T NAME##_system(__T *address, __Operands...);
DIMCHECK_ATOMIC(atomicAdd) DIMCHECK_ATOMIC(atomicAnd) DIMCHECK_ATOMIC(atomicCAS)
DIMCHECK_ATOMIC(atomicDec) DIMCHECK_ATOMIC(atomicExch) DIMCHECK_ATOMIC(atomicInc)
DIMCHECK_ATOMIC(atomicMax) DIMCHECK_ATOMIC(atomicMin) DIMCHECK_ATOMIC(atomicOr)
DIMCHECK_ATOMIC(atomicSub) DIMCHECK_ATOMIC(atomicXor)
#undef DIMCHECK_ATOMIC

#define DIMCHECK_SHUFFLE(NAME)                                                                     \
  template <class __T> __device__ __T NAME(__T value, int lane, int width = 32);                   \
  template <class __T> __device__ __T NAME##_sync(unsigned mask, __T value, int lane, int width = 32);
DIMCHECK_SHUFFLE(__shfl) DIMCHECK_SHUFFLE(__shfl_down) DIMCHECK_SHUFFLE(__shfl_up)
DIMCHECK_SHUFFLE(__shfl_xor)
#undef DIMCHECK_SHUFFLE

__device__ void __syncwarp(unsigned mask = ~0U);
__device__ void __nanosleep(unsigned nanoseconds);
__device__ void cudaGridDependencySynchronize();
__device__ void cudaTriggerProgrammaticLaunchCompletion();
__device__ unsigned __activemask();
__device__ unsigned __ballot_sync(unsigned mask, int predicate);
__device__ int __all_sync(unsigned mask, int predicate);
__device__ int __any_sync(unsigned mask, int predicate);
__device__ unsigned __isGlobal(const void *address), __isShared(const void *address);
__device__ size_t __cvta_generic_to_shared(const void *address), __cvta_generic_to_global(const void *address);
__device__ unsigned __funnelshift_l(unsigned, unsigned, unsigned), __funnelshift_lc(unsigned, unsigned, unsigned),
    __funnelshift_r(unsigned, unsigned, unsigned), __funnelshift_rc(unsigned, unsigned, unsigned);
template <class __T> __device__ __T __ldg(const __T *address);
template <class __T, class... __At> __device__ __T tex1Dfetch(cudaTextureObject_t, __At...);
template <class __T, class... __At> __device__ __T tex1D(cudaTextureObject_t, __At...);
template <class __T, class... __At> __device__ __T tex2D(cudaTextureObject_t, __At...);
template <class __T, class... __At> __device__ __T tex3D(cudaTextureObject_t, __At...);

// The overloads that the toolkit adds to clang's, which take int alone.
#define DIMCHECK_MIN_MAX(R, __A, __B)                                                              \
  __device__ R min(__A, __B);                                                                      \
  __device__ R max(__A, __B);
#define DIMCHECK_MIXED_MIN_MAX(R, __A)                                                             \
  DIMCHECK_MIN_MAX(R, R, R) DIMCHECK_MIN_MAX(R, R, __A) DIMCHECK_MIN_MAX(R, __A, R)
DIMCHECK_MIXED_MIN_MAX(unsigned, int)
DIMCHECK_MIXED_MIN_MAX(unsigned long, long)
DIMCHECK_MIXED_MIN_MAX(unsigned long long, long long)
DIMCHECK_MIXED_MIN_MAX(double, float)
DIMCHECK_MIN_MAX(long, long, long)
DIMCHECK_MIN_MAX(long long, long long, long long)
DIMCHECK_MIN_MAX(float, float, float)
#undef DIMCHECK_MIXED_MIN_MAX
#undef DIMCHECK_MIN_MAX

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>

#include "../nvcc/dimcheck_attributes.h"
#include "../nvcc/dimcheck_builtins.h"

#endif
