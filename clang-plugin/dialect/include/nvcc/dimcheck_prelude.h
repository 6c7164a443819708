// What nvcc declares in every CUDA file, and clang does not.
#ifndef DIMCHECK_PRELUDE_H
#define DIMCHECK_PRELUDE_H
#pragma clang system_header

#define DIMCHECK_IN_PRELUDE
#include <__clang_cuda_runtime_wrapper.h>
#undef DIMCHECK_IN_PRELUDE

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>

#endif
