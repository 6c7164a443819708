// PyTorch's qualifiers, checks and loops. A check's message is never compiled.
#pragma once
#pragma clang system_header

#define TORCH_VERSION_MAJOR 2
#define TORCH_VERSION_MINOR 8
#define TORCH_VERSION_PATCH 0

#ifdef __CUDACC__
#define C10_HOST_DEVICE __host__ __device__
#define C10_DEVICE __device__
#define C10_HOST __host__
#else
#define C10_HOST_DEVICE
#define C10_DEVICE
#define C10_HOST
#endif
#define C10_API
#define C10_CUDA_API
#define C10_EXPORT
#define C10_IMPORT
#define TORCH_API
#define TORCH_CUDA_CPP_API
#define TORCH_CUDA_CU_API
#define C10_ALWAYS_INLINE inline
#define C10_NOINLINE
#define C10_NODISCARD
#define C10_UNUSED
#define C10_RESTRICT __restrict
#define C10_LIKELY(...) (__VA_ARGS__)
#define C10_UNLIKELY(...) (__VA_ARGS__)
#define C10_CONCATENATE_IMPL(a, b) a##b
#define C10_CONCATENATE(a, b) C10_CONCATENATE_IMPL(a, b)
#define C10_STRINGIZE_IMPL(a) #a
#define C10_STRINGIZE(a) C10_STRINGIZE_IMPL(a)
#define C10_ANONYMOUS_VARIABLE(name) C10_CONCATENATE(name, __COUNTER__)
#define C10_DIAGNOSTIC_PUSH_AND_IGNORED_IF_DEFINED(...)
#define C10_DIAGNOSTIC_POP()
#define __ubsan_ignore_float_divide_by_zero__
#define __ubsan_ignore_undefined__

#define C10_WARP_SIZE 32
#define C10_MAX_THREADS_PER_BLOCK(n) ((n) <= 1024 ? (n) : 256)
#define C10_LAUNCH_BOUNDS_0 __launch_bounds__(256, 4)
#define C10_LAUNCH_BOUNDS_1(threads) __launch_bounds__(C10_MAX_THREADS_PER_BLOCK(threads))
#define C10_LAUNCH_BOUNDS_2(threads, blocks) __launch_bounds__(C10_MAX_THREADS_PER_BLOCK(threads), blocks)

namespace c10::detail {
[[noreturn]] void torchCheckFail(const char *func, const char *file, uint32_t line, const char *msg);
}
namespace c10::cuda {
void c10_cuda_check_implementation(int32_t err, const char *filename, const char *function_name,
                                   uint32_t line_number, bool include_device_assertions);
}

#define DIMCHECK_TORCH_FAIL ::c10::detail::torchCheckFail("", "", 0, "")
#define TORCH_CHECK(cond, ...) if (!(cond)) { DIMCHECK_TORCH_FAIL; }
#define TORCH_CHECK_ARG TORCH_CHECK
#define TORCH_CHECK_INDEX TORCH_CHECK
#define TORCH_CHECK_LINALG TORCH_CHECK
#define TORCH_CHECK_NOT_IMPLEMENTED TORCH_CHECK
#define TORCH_CHECK_TYPE TORCH_CHECK
#define TORCH_CHECK_VALUE TORCH_CHECK
#define TORCH_CHECK_WITH(error, cond, ...) TORCH_CHECK(cond)
#define STD_TORCH_CHECK TORCH_CHECK
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define TORCH_INTERNAL_ASSERT_DEBUG_ONLY TORCH_CHECK
#define AT_ASSERT(...) do { TORCH_CHECK(__VA_ARGS__) } while (false)
#define AT_ASSERTM AT_ASSERT
#define AT_CHECK TORCH_CHECK
#define AT_ERROR(...) do { DIMCHECK_TORCH_FAIL; } while (false)
#define AT_INDEX_ERROR AT_ERROR
#define C10_THROW_ERROR(...) DIMCHECK_TORCH_FAIL
#define TORCH_WARN(...) ;
#define TORCH_WARN_ONCE(...) ;
#define CUDA_KERNEL_ASSERT(cond) if (!(cond)) { __builtin_trap(); }
#define CUDA_KERNEL_ASSERT_MSG(cond, msg) CUDA_KERNEL_ASSERT(cond)

// A message may be streamed into these.
#define DIMCHECK_TORCH_COMPARE(a, op, b) if (!((a) op (b))) DIMCHECK_TORCH_FAIL, std::cerr
#define TORCH_CHECK_EQ(a, b) DIMCHECK_TORCH_COMPARE(a, ==, b)
#define TORCH_CHECK_NE(a, b) DIMCHECK_TORCH_COMPARE(a, !=, b)
#define TORCH_CHECK_LE(a, b) DIMCHECK_TORCH_COMPARE(a, <=, b)
#define TORCH_CHECK_LT(a, b) DIMCHECK_TORCH_COMPARE(a, <, b)
#define TORCH_CHECK_GE(a, b) DIMCHECK_TORCH_COMPARE(a, >=, b)
#define TORCH_CHECK_GT(a, b) DIMCHECK_TORCH_COMPARE(a, >, b)

#define C10_CUDA_CHECK(...)                                                                        \
  do {                                                                                             \
    ::c10::cuda::c10_cuda_check_implementation(static_cast<int32_t>(__VA_ARGS__), "", "", 0, true);\
  } while (0)
#define C10_CUDA_CHECK_WARN C10_CUDA_CHECK
#define C10_CUDA_IGNORE_ERROR C10_CUDA_CHECK
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())
#define AT_CUDA_CHECK C10_CUDA_CHECK
#define AT_CUDA_DRIVER_CHECK C10_CUDA_CHECK
#define AT_CUDNN_CHECK(status, ...) C10_CUDA_CHECK(status)
#define TORCH_CUDABLAS_CHECK C10_CUDA_CHECK
#define TORCH_CUDASPARSE_CHECK C10_CUDA_CHECK
