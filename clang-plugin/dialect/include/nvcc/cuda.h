// Clang's CUDA wrapper includes "cuda.h", which nvcc never does, and a project's own header of
// that name would hide the toolkit's. Only a toolkit has these folders. NVIDIA's packages for
// CUDA 12 keep crt apart from cuda.h, where it could lead to another toolkit's.
#ifndef DIMCHECK_IN_PRELUDE
#include_next <cuda.h>
#elif __has_include(<cooperative_groups/../cuda.h>)
#include <cooperative_groups/../cuda.h>
#else
#include <crt/../cuda.h>
#endif
