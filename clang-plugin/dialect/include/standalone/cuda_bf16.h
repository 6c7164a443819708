// CUDA's bfloat16 type, for machines with no toolkit.
#pragma once
#pragma clang system_header
#include "dimcheck_short_float.h"

#ifdef __cplusplus
struct __nv_bfloat16_raw { unsigned short x; };
struct __nv_bfloat16 {
  __nv_bfloat16() = default;
  DIMCHECK_HD __nv_bfloat16(const __nv_bfloat16_raw &);
  DIMCHECK_HD operator __nv_bfloat16_raw() const;
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
  DIMCHECK_CONVERSIONS(__nv_bfloat16)
#endif

private:
  unsigned short __x;
};
DIMCHECK_SHORT_FLOAT_FUNCTIONS(__nv_bfloat16, __nv_bfloat162, bfloat16, bfloat162)
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
DIMCHECK_OPERATORS(__nv_bfloat16)
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
DIMCHECK_OPERATORS(__nv_bfloat162)
#endif
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif
