// What nvcc declares in every CUDA file, and clang does not.
#ifndef DIMCHECK_PRELUDE_H
#define DIMCHECK_PRELUDE_H
#pragma clang system_header

// Puts back the members that CUDA 13 removed from cudaDeviceProp, after one that it kept.
#if __CUDACC_VER_MAJOR__ >= 13
#define maxTexture1DMipmap                                                                         \
  maxTexture1DMipmap, clockRate, computeMode, cooperativeMultiDeviceLaunch, deviceOverlap,         \
      kernelExecTimeoutEnabled, maxTexture1DLinear, memoryClockRate,                               \
      singleToDoublePrecisionPerfRatio
#endif
#define DIMCHECK_IN_PRELUDE
#include <__clang_cuda_runtime_wrapper.h>
#undef DIMCHECK_IN_PRELUDE
#undef maxTexture1DMipmap

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>

#include "dimcheck_builtins.h"
#include "dimcheck_removed.h"

#endif
