// CUDA's 8-bit floating-point types, for machines with no toolkit.
#pragma once
#pragma clang system_header
#include "cuda_bf16.h"
#include "cuda_fp16.h"

#ifdef __cplusplus
typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

#define DIMCHECK_FP8(T, Storage)                                                                   \
  struct T {                                                                                       \
    Storage __x;                                                                                   \
    T() = default;                                                                                 \
    template <class... __From> explicit DIMCHECK_HD T(__From...);                                  \
    template <class __To> explicit DIMCHECK_HD operator __To() const;                              \
  };
DIMCHECK_FP8(__nv_fp8_e4m3, __nv_fp8_storage_t) DIMCHECK_FP8(__nv_fp8_e5m2, __nv_fp8_storage_t)
DIMCHECK_FP8(__nv_fp8x2_e4m3, __nv_fp8x2_storage_t) DIMCHECK_FP8(__nv_fp8x2_e5m2, __nv_fp8x2_storage_t)
DIMCHECK_FP8(__nv_fp8x4_e4m3, __nv_fp8x4_storage_t) DIMCHECK_FP8(__nv_fp8x4_e5m2, __nv_fp8x4_storage_t)
#undef DIMCHECK_FP8

#define DIMCHECK_TO_FP8(From, T, T2)                                                               \
  DIMCHECK_HD __nv_fp8_storage_t __nv_cvt_##From##_to_fp8(T, __nv_saturation_t, __nv_fp8_interpretation_t); \
  DIMCHECK_HD __nv_fp8x2_storage_t __nv_cvt_##T2##_to_fp8x2(T2, __nv_saturation_t, __nv_fp8_interpretation_t);
DIMCHECK_TO_FP8(float, float, float2) DIMCHECK_TO_FP8(double, double, double2)
#undef DIMCHECK_TO_FP8
DIMCHECK_HD __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t, __nv_fp8_interpretation_t);
DIMCHECK_HD __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t, __nv_fp8_interpretation_t);
#endif
