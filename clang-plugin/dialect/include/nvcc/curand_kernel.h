// cuRAND's tables are 100,000 numbers, which take longer to parse than all of its code. Only the
// bodies of its own functions use them.
#if !defined(CURAND_XORWOW_PRECALCULATED_H_) && __has_include_next(<curand_precalc.h>)
#pragma clang system_header
#define CURAND_XORWOW_PRECALCULATED_H_
#define PRECALC_NUM_MATRICES 32
#define PRECALC_BLOCK_SIZE 2
#define PRECALC_BLOCK_MASK 3
#define XORWOW_SEQUENCE_SPACING 67
extern __device__ unsigned precalc_xorwow_matrix[32][800], precalc_xorwow_offset_matrix[32][800];
extern unsigned precalc_xorwow_matrix_host[32][800], precalc_xorwow_offset_matrix_host[32][800];
#endif
#include_next <curand_kernel.h>
