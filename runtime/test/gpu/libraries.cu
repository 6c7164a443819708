// Correct use of thrust, CUB and cuBLAS, about which dimcheck must say nothing.
#include <cub/device/device_radix_sort.cuh>
#include <cublas_v2.h>
#include <thrust/device_vector.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

namespace {

bool sortWithThrust(int count) {
  thrust::device_vector<int> keys(count);
  thrust::sequence(keys.begin(), keys.end(), count, -1);
  thrust::sort(keys.begin(), keys.end());
  return keys.front() == 1;
}

bool sortWithCub(int count) {
  thrust::device_vector<int> keys(count), sorted(count);
  thrust::sequence(keys.begin(), keys.end(), count, -1);
  std::size_t bytes = 0;
  cub::DeviceRadixSort::SortKeys(nullptr, bytes, keys.data().get(), sorted.data().get(), count);
  thrust::device_vector<char> scratch(bytes);
  cub::DeviceRadixSort::SortKeys(scratch.data().get(), bytes, keys.data().get(),
                                 sorted.data().get(), count);
  return sorted.front() == 1;
}

bool multiply(cublasHandle_t handle, int m, int n, int k) {
  thrust::device_vector<float> a(m * k, 1), b(k * n, 1), c(m * n);
  const float one = 1;
  const float zero = 0;
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, a.data().get(), m, b.data().get(), k,
              &zero, c.data().get(), m);
  return c.back() == static_cast<float>(k);
}

} // namespace

int main() {
  cublasHandle_t handle = nullptr;
  const bool right = sortWithThrust(100) && sortWithThrust(1 << 22) && sortWithCub(1 << 22) &&
                     cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS &&
                     multiply(handle, 1024, 1024, 1024) && multiply(handle, 32, 32, 1 << 18) &&
                     multiply(handle, 512, 1, 512) && multiply(handle, 1, 1, 4096);
  cublasDestroy(handle);
  return right ? 0 : 3;
}
