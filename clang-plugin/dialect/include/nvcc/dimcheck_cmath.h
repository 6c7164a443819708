// The rounding divisions of <cuda/cmath>, which is slow to read. The analysis knows them by name.
#pragma once
#pragma clang system_header

namespace cuda {
template <class __A, class __B>
__host__ __device__ constexpr auto ceil_div(__A __a, __B __b) -> decltype(__a + __b) {
  return (__a + __b - 1) / __b;
}
template <class __A, class __B>
__host__ __device__ constexpr auto round_up(__A __a, __B __b) -> decltype(__a + __b) {
  return ceil_div(__a, __b) * __b;
}
template <class __A, class __B>
__host__ __device__ constexpr auto round_down(__A __a, __B __b) -> decltype(__a + __b) {
  return __a / __b * __b;
}
} // namespace cuda
