// What nvcc declares in every CUDA file, and clang does not.
#ifndef DIMCHECK_PRELUDE_H
#define DIMCHECK_PRELUDE_H
#pragma clang system_header

#include "dimcheck_letters.h"

// Puts back the members that CUDA 13 removed from cudaDeviceProp, after one that it kept.
#if __CUDACC_VER_MAJOR__ >= 13
#define maxTexture1DMipmap                                                                         \
  maxTexture1DMipmap, clockRate, computeMode, cooperativeMultiDeviceLaunch, deviceOverlap,         \
      kernelExecTimeoutEnabled, maxTexture1DLinear, memoryClockRate,                               \
      singleToDoublePrecisionPerfRatio
#endif
// Clang's assembly for each kind of texture fetch takes a third of the time to parse all this.
#define __CLANG_CUDA_TEXTURE_INTRINSICS_H__
template <typename... _Arguments>
__attribute__((host, device)) void __nv_tex_surf_handler(const char *, _Arguments...);

#define DIMCHECK_IN_PRELUDE
#include <__clang_cuda_runtime_wrapper.h>
#undef DIMCHECK_IN_PRELUDE
#undef maxTexture1DMipmap

// Clang leaves it empty, which breaks `#if __CUDACC__`.
#undef __CUDACC__
#define __CUDACC__ 1

// Clang ignores the attribute, and would take the variable for the host's alone.
#undef __managed__
#define __managed__ __device__

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>

#include "dimcheck_attributes.h"
#include "dimcheck_builtins.h"
#include "dimcheck_removed.h"

// Projects test this to find their CUDA code. The toolkit's libraries must first have seen that the
// compiler is clang; from CUDA 13, they look in these two headers alone.
#if __CUDACC_VER_MAJOR__ >= 13 && __has_include(<cuda/std/__cccl/compiler.h>)
#include <cuda/std/__cccl/compiler.h>
#include <nv/target>
#define __NVCC__ 1
#endif

DIMCHECK_RESTORE_LETTERS

#endif
