// cuRAND's generators for device code, for machines with no toolkit.
#pragma once
#pragma clang system_header
#include "cuda_runtime.h"

typedef struct curandStateXORWOW { double __words[6]; } curandStateXORWOW_t, curandState, curandState_t;
typedef struct curandStatePhilox4_32_10 { uint4 __words[4]; } curandStatePhilox4_32_10_t;

#ifdef __CUDA__
template <class __S>
__device__ void curand_init(unsigned long long __seed, unsigned long long __sequence,
                            unsigned long long __offset, __S *);
template <class __S> __device__ unsigned curand(__S *);
template <class __S> __device__ uint4 curand4(__S *);
template <class __S> __device__ float curand_uniform(__S *);
template <class __S> __device__ float4 curand_uniform4(__S *);
template <class __S> __device__ double curand_uniform_double(__S *);
template <class __S> __device__ float curand_normal(__S *);
template <class __S> __device__ float4 curand_normal4(__S *);
template <class __S> __device__ double curand_normal_double(__S *);
#endif
