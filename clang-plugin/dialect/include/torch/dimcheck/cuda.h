// Streams, device guards, random numbers, and the helpers of kernels.
#pragma once
#pragma clang system_header

typedef struct cublasContext *cublasHandle_t;

namespace c10::cuda {

class CUDAStream {
public:
  operator cudaStream_t() const;
  cudaStream_t stream() const;
  DeviceIndex device_index() const;
  Device device() const;
  int64_t id() const;
  bool query() const;
  void synchronize() const;
  bool operator==(const CUDAStream &other) const noexcept;
  bool operator!=(const CUDAStream &other) const noexcept;
};
CUDAStream getCurrentCUDAStream(DeviceIndex device_index = -1);
CUDAStream getDefaultCUDAStream(DeviceIndex device_index = -1);
CUDAStream getStreamFromPool(bool isHighPriority = false, DeviceIndex device = -1);
CUDAStream getStreamFromExternal(cudaStream_t ext_stream, DeviceIndex device_index);
void setCurrentCUDAStream(CUDAStream stream);
DeviceIndex current_device();
DeviceIndex device_count() noexcept;
void set_device(DeviceIndex device);
void device_synchronize();
cudaError_t GetDevice(DeviceIndex *device);
cudaError_t SetDevice(DeviceIndex device);
cudaError_t MaybeSetDevice(DeviceIndex device);

struct CUDAGuard {
  explicit CUDAGuard(DeviceIndex device_index);
  explicit CUDAGuard(Device device);
  void set_device(Device device);
  void set_index(DeviceIndex device_index);
};
struct OptionalCUDAGuard {
  OptionalCUDAGuard();
  explicit OptionalCUDAGuard(std::optional<Device> device_opt);
  explicit OptionalCUDAGuard(std::optional<DeviceIndex> device_index_opt);
  void set_device(Device device);
  void set_index(DeviceIndex device_index);
};
struct CUDAStreamGuard {
  explicit CUDAStreamGuard(CUDAStream stream);
};

namespace CUDACachingAllocator {
Allocator *get();
void *raw_alloc(size_t nbytes);
void *raw_alloc_with_stream(size_t nbytes, cudaStream_t stream);
void raw_delete(void *ptr);
void emptyCache();
} // namespace CUDACachingAllocator

} // namespace c10::cuda

namespace at {

template <class T, class = std::enable_if_t<std::is_integral_v<T>>>
C10_HOST_DEVICE inline T ceil_div(T a, T b) { return (a + b - 1) / b; }
template <class T> C10_HOST_DEVICE inline T round_up(T a, T b) { return ceil_div(a, b) * b; }

template <class T> struct numeric_limits {
  C10_HOST_DEVICE static T lowest(), max(), lower_bound(), upper_bound();
};

struct PhiloxCudaState {
  union Payload {
    uint64_t val;
    int64_t *ptr;
  };
  Payload seed_, offset_;
  uint32_t offset_intragraph_;
  bool captured_;
};
struct CUDAGeneratorImpl {
#ifndef DIMCHECK_FEW_STANDARD_HEADERS
  std::mutex mutex_;
#endif
  PhiloxCudaState philox_cuda_state(uint64_t increment);
  std::pair<uint64_t, uint64_t> philox_engine_inputs(uint64_t increment);
  uint64_t current_seed() const;
};
struct Generator {
#ifndef DIMCHECK_FEW_STANDARD_HEADERS
  std::mutex &mutex();
#endif
  template <class T> T *get() const;
};
template <class T> T *check_generator(std::optional<Generator> gen);
template <class T>
T *get_generator_or_default(const std::optional<Generator> &gen, const Generator &default_gen);

namespace cuda {
using namespace c10::cuda;

bool check_device(ArrayRef<Tensor> ts);
cudaDeviceProp *getCurrentDeviceProperties();
cudaDeviceProp *getDeviceProperties(DeviceIndex device);
cublasHandle_t getCurrentCUDABlasHandle();
Allocator *getCUDADeviceAllocator();
int64_t getNumGPUs();
bool is_available();
inline int warp_size() { return 32; }
template <class T> C10_HOST_DEVICE inline T ATenCeilDiv(T a, T b) { return (a + b - 1) / b; }

struct CUDAEvent {
  CUDAEvent(unsigned flags = 0);
  void record();
  void record(const CUDAStream &stream);
  void block(const CUDAStream &stream);
  void synchronize() const;
};

namespace cub {
template <class key_t, class value_t>
void radix_sort_pairs(const key_t *keys_in, key_t *keys_out, const value_t *values_in, value_t *values_out,
                      int64_t n, bool descending = false, int64_t begin_bit = 0, int64_t end_bit = 64);
}

namespace philox {
C10_HOST_DEVICE std::tuple<uint64_t, uint64_t> unpack(PhiloxCudaState arg);
}

namespace detail {
const Generator &getDefaultCUDAGenerator(DeviceIndex device_index = -1);
bool canUse32BitIndexMath(const TensorBase &t, int64_t max_elem = INT32_MAX);

template <class T, class IndexType> struct TensorInfo {
  TensorInfo();
  TensorInfo(T *p, int dim, IndexType sz[25], IndexType st[25]);
  void reduceDim(int dim);
  int collapseDims(int excludeDim = -1);
  C10_HOST_DEVICE bool isContiguous() const;
  T *data;
  IndexType sizes[25];
  IndexType strides[25];
  int dims;
};
template <class scalar, class IndexType> TensorInfo<scalar, IndexType> getTensorInfo(const TensorBase &t);
template <class T, class IndexType, int Dims> struct IndexToOffset {
  static C10_HOST_DEVICE IndexType get(IndexType linearId, const TensorInfo<T, IndexType> &info);
};
} // namespace detail

} // namespace cuda
} // namespace at

#ifdef __CUDACC__
template <class T, class V> __device__ T gpuAtomicAdd(T *address, V val);
template <class T, class V> __device__ void gpuAtomicAddNoReturn(T *address, V val);
template <class T, class V> __device__ T gpuAtomicMax(T *address, V val);
template <class T, class V> __device__ T gpuAtomicMin(T *address, V val);
template <class T, class V> __device__ T gpuAtomicMul(T *address, V val);
// The overloads that PyTorch adds to CUDA's. As templates, they give way to an extension's own.
#define DIMCHECK_ATOMIC_ADD(Type) template <class = void> __device__ Type atomicAdd(Type *address, Type val);
DIMCHECK_ATOMIC_ADD(at::Half) DIMCHECK_ATOMIC_ADD(at::BFloat16) DIMCHECK_ATOMIC_ADD(bool)
DIMCHECK_ATOMIC_ADD(uint8_t) DIMCHECK_ATOMIC_ADD(int8_t) DIMCHECK_ATOMIC_ADD(int16_t)
DIMCHECK_ATOMIC_ADD(int64_t)
#undef DIMCHECK_ATOMIC_ADD

namespace c10 {
template <class = void> __device__ Half __ldg(const Half *ptr);
template <class = void> __device__ BFloat16 __ldg(const BFloat16 *ptr);
} // namespace c10

namespace at::native {
template <class scalar_t, class index_t>
__device__ inline void fastAtomicAdd(scalar_t *tensor, index_t index, const index_t numel,
                                     scalar_t value, bool fast_atomics) {
  gpuAtomicAddNoReturn(tensor + index, value);
}
} // namespace at::native

namespace c10::cuda::compat {
using ::abs, ::ceil, ::copysign, ::exp, ::floor, ::log, ::log1p, ::max, ::min, ::pow, ::rsqrt,
    ::sincos, ::sqrt, ::tan, ::tanh;
}
#endif
