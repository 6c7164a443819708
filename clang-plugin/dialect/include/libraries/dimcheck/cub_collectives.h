// CUB's primitives of a warp and of a block. Part of cub.h, within its namespace.
#pragma clang system_header

enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS
};
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };
enum BlockLoadAlgorithm {
  BLOCK_LOAD_DIRECT, BLOCK_LOAD_STRIPED, BLOCK_LOAD_VECTORIZE, BLOCK_LOAD_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE, BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};
enum BlockStoreAlgorithm {
  BLOCK_STORE_DIRECT, BLOCK_STORE_STRIPED, BLOCK_STORE_VECTORIZE, BLOCK_STORE_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE, BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

template <int __Lanes, class __T> __device__ __T ShuffleUp(__T, int, int, unsigned);
template <int __Lanes, class __T> __device__ __T ShuffleDown(__T, int, int, unsigned);
template <int __Lanes, class __T> __device__ __T ShuffleIndex(__T, int, unsigned);
template <int __Lanes> __device__ unsigned WarpMask(unsigned __warp);
__device__ int RowMajorTid(int, int, int);

/// The items that an exchange between the threads of a block holds at once.
constexpr int __exchanged(int __threads, int __items, bool __sliced) {
  return (__sliced && __threads > 32 ? 32 : __threads) * __items;
}
constexpr int __padded(int __count, int __items) {
  return __items > 4 && (__items & (__items - 1)) == 0 ? __count + __count / 32 : __count;
}
#define __DIMCHECK_THREADS (__BlockDimX * __BlockDimY * __BlockDimZ)
#define __DIMCHECK_EXCHANGE(__sliced)                                                              \
  (sizeof(__T) *                                                                                   \
   __padded(__exchanged(__DIMCHECK_THREADS, __ItemsPerThread, __sliced), __ItemsPerThread))
#define __DIMCHECK_STORAGE(__class, __size)                                                        \
  struct TempStorage { char __bytes[__size]; };                                                    \
  __device__ __class();                                                                            \
  __device__ __class(TempStorage &);
// A scan takes one item or an array; what follows them differs from one form to the next.
#define __DIMCHECK_SCAN(__name)                                                                    \
  __device__ void __name##Sum(__T, __T &);                                                         \
  template <class __R> __device__ void __name##Sum(__T, __T &, __R &);                             \
  template <int __N, class... __R>                                                                 \
  __device__ void __name##Sum(__T(&)[__N], __T(&)[__N], __R &...);                                 \
  __DIMCHECK_SCAN_FORMS(__name##Scan, __T, __T &, )                                                \
  __DIMCHECK_SCAN_FORMS(__name##Scan, __T(&)[__N], __T(&)[__N], , int __N)
#define __DIMCHECK_SCAN_FORMS(__name, __in, __out, ...)                                            \
  template <class __F __VA_ARGS__> __device__ void __name(__in, __out, __F);                       \
  template <class __F, class __R __VA_ARGS__> __device__ void __name(__in, __out, __F, __R &&);    \
  template <class __F __VA_ARGS__> __device__ void __name(__in, __out, __T, __F, __T &);

template <class __T, int __LogicalWarpThreads = 32, int = 0> class WarpReduce {
public:
  __DIMCHECK_STORAGE(WarpReduce, 1)
  __device__ __T Sum(__T);
  __device__ __T Sum(__T, int __valid);
  template <class __F> __device__ __T Reduce(__T, __F);
  template <class __F> __device__ __T Reduce(__T, __F, int __valid);
  template <class __G> __device__ __T HeadSegmentedSum(__T, __G);
  template <class __G> __device__ __T TailSegmentedSum(__T, __G);
  template <class __F, class __G> __device__ __T HeadSegmentedReduce(__T, __G, __F);
  template <class __F, class __G> __device__ __T TailSegmentedReduce(__T, __G, __F);
};

template <class __T, int __LogicalWarpThreads = 32, int = 0> class WarpScan {
public:
  __DIMCHECK_STORAGE(WarpScan, 1)
  __DIMCHECK_SCAN(Inclusive) __DIMCHECK_SCAN(Exclusive)
  __device__ __T Broadcast(__T, unsigned __lane);
};

template <class __T, int __BlockDimX, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS,
          int __BlockDimY = 1, int __BlockDimZ = 1, int = 0>
class BlockReduce {
public:
  __DIMCHECK_STORAGE(BlockReduce, sizeof(__T) * ((__DIMCHECK_THREADS + 31) / 32))
  __device__ __T Sum(__T);
  __device__ __T Sum(__T, int num_valid);
  template <int __N> __device__ __T Sum(__T (&)[__N]);
  template <class __F> __device__ __T Reduce(__T, __F);
  template <class __F> __device__ __T Reduce(__T, __F, int num_valid);
  template <int __N, class __F> __device__ __T Reduce(__T (&)[__N], __F);
};

template <class __T, int __BlockDimX, BlockScanAlgorithm __How = BLOCK_SCAN_RAKING,
          int __BlockDimY = 1, int __BlockDimZ = 1, int = 0>
class BlockScan {
public:
  __DIMCHECK_STORAGE(BlockScan, sizeof(__T) * (__How == BLOCK_SCAN_WARP_SCANS
                                                   ? (__DIMCHECK_THREADS + 31) / 32
                                                   : __DIMCHECK_THREADS))
  __DIMCHECK_SCAN(Inclusive) __DIMCHECK_SCAN(Exclusive)
};

template <class __T, int __BlockDimX, int __ItemsPerThread,
          BlockLoadAlgorithm __How = BLOCK_LOAD_DIRECT, int __BlockDimY = 1, int __BlockDimZ = 1,
          int = 0>
class BlockLoad {
public:
  __DIMCHECK_STORAGE(BlockLoad, __How < BLOCK_LOAD_TRANSPOSE
                                    ? 1
                                    : __DIMCHECK_EXCHANGE(__How > BLOCK_LOAD_WARP_TRANSPOSE))
  template <class __I> __device__ void Load(__I, __T (&)[__ItemsPerThread]);
  template <class __I> __device__ void Load(__I, __T (&)[__ItemsPerThread], int __valid);
  template <class __I, class __D>
  __device__ void Load(__I, __T (&)[__ItemsPerThread], int __valid, __D);
};

template <class __T, int __BlockDimX, int __ItemsPerThread,
          BlockStoreAlgorithm __How = BLOCK_STORE_DIRECT, int __BlockDimY = 1, int __BlockDimZ = 1,
          int = 0>
class BlockStore {
public:
  __DIMCHECK_STORAGE(BlockStore, __How < BLOCK_STORE_TRANSPOSE
                                     ? 1
                                     : __DIMCHECK_EXCHANGE(__How > BLOCK_STORE_WARP_TRANSPOSE))
  template <class __I> __device__ void Store(__I, __T (&)[__ItemsPerThread]);
  template <class __I> __device__ void Store(__I, __T (&)[__ItemsPerThread], int __valid);
};

template <class __T, int __BlockDimX, int __ItemsPerThread, bool __Sliced = false,
          int __BlockDimY = 1, int __BlockDimZ = 1, int = 0>
class BlockExchange {
public:
  __DIMCHECK_STORAGE(BlockExchange, __DIMCHECK_EXCHANGE(__Sliced))
  template <class... __A> __device__ void StripedToBlocked(__A &...);
  template <class... __A> __device__ void BlockedToStriped(__A &...);
  template <class... __A> __device__ void WarpStripedToBlocked(__A &...);
  template <class... __A> __device__ void BlockedToWarpStriped(__A &...);
  template <class... __A> __device__ void ScatterToBlocked(__A &...);
  template <class... __A> __device__ void ScatterToStriped(__A &...);
};

#define __DIMCHECK_SORT(__name)                                                                    \
  __device__ void __name(__T (&)[__ItemsPerThread], int = 0, int = 0);                             \
  __device__ void __name(__T (&)[__ItemsPerThread], __V (&)[__ItemsPerThread], int = 0, int = 0);
template <class __T, int __BlockDimX, int __ItemsPerThread, class __V = NullType, int = 4,
          bool = true, BlockScanAlgorithm = BLOCK_SCAN_WARP_SCANS, int = 1, int __BlockDimY = 1,
          int __BlockDimZ = 1, int = 0>
class BlockRadixSort {
public:
  __DIMCHECK_STORAGE(BlockRadixSort, __DIMCHECK_EXCHANGE(false))
  __DIMCHECK_SORT(Sort) __DIMCHECK_SORT(SortDescending) __DIMCHECK_SORT(SortBlockedToStriped)
  __DIMCHECK_SORT(SortDescendingBlockedToStriped)
};

enum BlockHistogramAlgorithm { BLOCK_HISTO_SORT, BLOCK_HISTO_ATOMIC };
template <class __T, int __BlockDimX, int __ItemsPerThread, int __Bins,
          BlockHistogramAlgorithm = BLOCK_HISTO_SORT, int __BlockDimY = 1, int __BlockDimZ = 1,
          int = 0>
class BlockHistogram {
public:
  __DIMCHECK_STORAGE(BlockHistogram, 1)
  template <class __C> __device__ void InitHistogram(__C *);
  template <class __C> __device__ void Histogram(__T (&)[__ItemsPerThread], __C *);
  template <class __C> __device__ void Composite(__T (&)[__ItemsPerThread], __C *);
};

template <class __T, int __ItemsPerThread, int __LogicalWarpThreads = 32> class WarpExchange {
public:
  __DIMCHECK_STORAGE(WarpExchange, sizeof(__T) * __ItemsPerThread * __LogicalWarpThreads)
  template <class... __A> __device__ void StripedToBlocked(__A &...);
  template <class... __A> __device__ void BlockedToStriped(__A &...);
  template <class... __A> __device__ void ScatterToStriped(__A &...);
};

/// How a block's items are dealt to the threads of one warp.
template <class __T, int __Threads, int = 0> struct BlockRakingLayout {
  static constexpr int SHARED_ELEMENTS = __Threads;
  static constexpr int SEGMENT_LENGTH = (__Threads + 31) / 32;
  static constexpr int RAKING_THREADS = (__Threads + SEGMENT_LENGTH - 1) / SEGMENT_LENGTH;
  static constexpr bool UNGUARDED = __Threads % RAKING_THREADS == 0;
  struct TempStorage { char __bytes[sizeof(__T) * __Threads]; };
  __device__ static __T *PlacementPtr(TempStorage &, unsigned __rank);
  __device__ static __T *RakingPtr(TempStorage &, unsigned __rank);
};

#undef __DIMCHECK_THREADS
#undef __DIMCHECK_EXCHANGE
#undef __DIMCHECK_STORAGE
#undef __DIMCHECK_SCAN
#undef __DIMCHECK_SCAN_FORMS
#undef __DIMCHECK_SORT
