// CUDA's half-precision type, for machines with no toolkit.
#pragma once
#pragma clang system_header
#include "dimcheck_short_float.h"

#ifdef __cplusplus
struct __half_raw { unsigned short x; };
struct __half {
  __half() = default;
  DIMCHECK_HD __half(const __half_raw &);
  DIMCHECK_HD operator __half_raw() const;
#ifndef __CUDA_NO_HALF_CONVERSIONS__
  DIMCHECK_CONVERSIONS(__half)
#endif

private:
  unsigned short __x;
};
DIMCHECK_SHORT_FLOAT_FUNCTIONS(__half, __half2, half, half2)
#ifndef __CUDA_NO_HALF_OPERATORS__
DIMCHECK_OPERATORS(__half)
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
DIMCHECK_OPERATORS(__half2)
#endif
typedef __half half;
typedef __half2 half2;
#endif
