// The part of PyTorch's C++ interface that CUDA extensions use, for machines without PyTorch. The
// names are the real ones, by which the analysis knows them. A body is given only where the
// analysis reads it.
#pragma once
#pragma clang system_header

// The real headers are on the path, and lack one that older versions had.
#if __has_include(<c10/macros/cmake_macros.h>)
#include <ATen/ATen.h>
#include <ATen/cuda/Atomic.cuh>
#include <ATen/cuda/CUDAContext.h>
#else

// Extensions rely on PyTorch's headers to include these.
#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <iostream>
#include <limits>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>
// These are a third of the time that a file takes, so the command says if it names nothing of them.
#ifndef DIMCHECK_FEW_STANDARD_HEADERS
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <sstream>
#include <unordered_map>
#endif

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

// Each of these builds on those before it.
#include "macros.h"
#include "scalars.h"
#include "core.h"
#include "accessors.h"
#include "tensor.h"
#include "dispatch.h"
#include "cuda.h"
#include "operators.h"
#include "bindings.h"

#endif
