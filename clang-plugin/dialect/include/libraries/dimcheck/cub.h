// The commonly used part of CUB, of this version and of earlier ones. The analysis knows the
// classes and their template parameters by name. A TempStorage is never larger than the real one.
#pragma once
#pragma clang system_header

#include <cstdint>
#include <cstdio>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <limits>
#include <type_traits>

#if __has_include(<cub/version.cuh>)
#include <cub/version.cuh>
#else
#define CUB_VERSION 300000
#endif

#define CUB_WARP_THREADS(architecture) 32
#define CUB_PTX_WARP_THREADS 32
#define CUB_MIN(a, b) ((b) < (a) ? (b) : (a))
#define CUB_MAX(a, b) ((b) > (a) ? (b) : (a))
#define CUB_RUNTIME_FUNCTION __host__
#define CubDebug(...) ((cudaError_t)(__VA_ARGS__))
#define CubDebugExit(...) do { if (CubDebug(__VA_ARGS__)) __builtin_trap(); } while (0)

#ifdef CUB_WRAPPED_NAMESPACE
namespace CUB_WRAPPED_NAMESPACE {
#elif defined(CUB_NS_PREFIX)
CUB_NS_PREFIX
#endif
namespace cub {

struct NullType {};
template <class __K, class __V> struct KeyValuePair {
  using Key = __K;
  using Value = __V;
  __K key;
  __V value;
  __host__ __device__ KeyValuePair() {}
  __host__ __device__ KeyValuePair(const __K &__key, const __V &__value);
};
template <class __T> struct DoubleBuffer {
  __T *d_buffers[2];
  int selector;
  __host__ __device__ DoubleBuffer();
  __host__ __device__ DoubleBuffer(__T *__current, __T *__alternate);
  __host__ __device__ __T *Current();
  __host__ __device__ __T *Alternate();
};
template <class __T> struct Uninitialized {
  alignas(__T) char __bytes[sizeof(__T)];
  __host__ __device__ __T &Alias();
};
template <int __N> struct Log2 {
  static constexpr int VALUE = __N > 1 ? 32 - __builtin_clz(__N - 1) : 0;
};
template <int __N> struct PowerOfTwo {
  static constexpr bool VALUE = (__N & (__N - 1)) == 0;
};

struct CachingDeviceAllocator {
  template <class... __A> CachingDeviceAllocator(__A...);
  template <class... __A> cudaError_t DeviceAllocate(void **, size_t, __A...);
  cudaError_t DeviceFree(void *);
  cudaError_t FreeAllCached();
};

enum CacheLoadModifier { LOAD_DEFAULT, LOAD_CA, LOAD_CG, LOAD_CS, LOAD_CV, LOAD_LDG, LOAD_VOLATILE };
enum CacheStoreModifier { STORE_DEFAULT, STORE_WB, STORE_CG, STORE_CS, STORE_WT, STORE_VOLATILE };
template <CacheLoadModifier, class __T>
__device__ typename std::remove_cv<__T>::type ThreadLoad(__T *);
template <CacheStoreModifier, class __T, class __U> __device__ void ThreadStore(__T *, __U);

#define __DIMCHECK_OPERATION(__name, __result)                                                     \
  struct __name {                                                                                  \
    template <class __T, class __U>                                                                \
    __host__ __device__ __result operator()(const __T &, const __U &) const;                       \
  };
__DIMCHECK_OPERATION(Sum, __T) __DIMCHECK_OPERATION(Max, __T) __DIMCHECK_OPERATION(Min, __T)
__DIMCHECK_OPERATION(ArgMax, __T) __DIMCHECK_OPERATION(ArgMin, __T)
__DIMCHECK_OPERATION(Equality, bool) __DIMCHECK_OPERATION(Inequality, bool)
#undef __DIMCHECK_OPERATION

// Algorithms of the whole device. The first two arguments are the scratch memory and its size.
#define __DIMCHECK_ALGORITHM(__name)                                                               \
  template <class... __Given, class... __A>                                                        \
  __host__ __device__ static cudaError_t __name(void *, size_t &, __A...);
#define __DIMCHECK_SORTS                                                                           \
  __DIMCHECK_ALGORITHM(SortKeys) __DIMCHECK_ALGORITHM(SortKeysDescending)                          \
  __DIMCHECK_ALGORITHM(SortPairs) __DIMCHECK_ALGORITHM(SortPairsDescending)                        \
  __DIMCHECK_ALGORITHM(StableSortKeys) __DIMCHECK_ALGORITHM(StableSortPairs)
#define __DIMCHECK_REDUCTIONS                                                                      \
  __DIMCHECK_ALGORITHM(Reduce) __DIMCHECK_ALGORITHM(Sum) __DIMCHECK_ALGORITHM(Min)                 \
  __DIMCHECK_ALGORITHM(Max) __DIMCHECK_ALGORITHM(ArgMin) __DIMCHECK_ALGORITHM(ArgMax)
struct DeviceRadixSort { __DIMCHECK_SORTS };
struct DeviceMergeSort { __DIMCHECK_SORTS };
struct DeviceSegmentedSort { __DIMCHECK_SORTS };
struct DeviceSegmentedRadixSort { __DIMCHECK_SORTS };
struct DeviceSegmentedReduce { __DIMCHECK_REDUCTIONS };
struct DeviceReduce { __DIMCHECK_REDUCTIONS __DIMCHECK_ALGORITHM(ReduceByKey) };
struct DeviceScan {
  __DIMCHECK_ALGORITHM(ExclusiveSum) __DIMCHECK_ALGORITHM(ExclusiveScan)
  __DIMCHECK_ALGORITHM(InclusiveSum) __DIMCHECK_ALGORITHM(InclusiveScan)
  __DIMCHECK_ALGORITHM(ExclusiveSumByKey) __DIMCHECK_ALGORITHM(ExclusiveScanByKey)
  __DIMCHECK_ALGORITHM(InclusiveSumByKey) __DIMCHECK_ALGORITHM(InclusiveScanByKey)
};
struct DeviceSelect {
  __DIMCHECK_ALGORITHM(Flagged) __DIMCHECK_ALGORITHM(If) __DIMCHECK_ALGORITHM(Unique)
  __DIMCHECK_ALGORITHM(UniqueByKey)
};
struct DevicePartition { __DIMCHECK_ALGORITHM(Flagged) __DIMCHECK_ALGORITHM(If) };
struct DeviceRunLengthEncode { __DIMCHECK_ALGORITHM(Encode) __DIMCHECK_ALGORITHM(NonTrivialRuns) };
struct DeviceHistogram { __DIMCHECK_ALGORITHM(HistogramEven) __DIMCHECK_ALGORITHM(HistogramRange) };
#undef __DIMCHECK_ALGORITHM
#undef __DIMCHECK_SORTS
#undef __DIMCHECK_REDUCTIONS

#ifdef __CUDA__
#include "cub_collectives.h"
#endif

} // namespace cub
#ifdef CUB_WRAPPED_NAMESPACE
}
#elif defined(CUB_NS_POSTFIX)
CUB_NS_POSTFIX
#endif
