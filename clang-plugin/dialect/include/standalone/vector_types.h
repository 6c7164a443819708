// CUDA's qualifiers and vector types, for machines with no toolkit. Valid as C, C++ and CUDA.
#ifndef DIMCHECK_VECTOR_TYPES_H
#define DIMCHECK_VECTOR_TYPES_H
#pragma clang system_header

#ifdef __CUDA__
#define DIMCHECK_CUDA_ONLY(...) __attribute__((__VA_ARGS__))
#else
#define DIMCHECK_CUDA_ONLY(...)
#endif
#define __host__ DIMCHECK_CUDA_ONLY(host)
#define __device__ DIMCHECK_CUDA_ONLY(device)
#define __global__ DIMCHECK_CUDA_ONLY(global)
#define __shared__ DIMCHECK_CUDA_ONLY(shared)
#define __constant__ DIMCHECK_CUDA_ONLY(constant)
#define __managed__ DIMCHECK_CUDA_ONLY(device)
#define __launch_bounds__(...) DIMCHECK_CUDA_ONLY(launch_bounds(__VA_ARGS__))
#define __grid_constant__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(n) __attribute__((aligned(n)))
#define CUDARTAPI
#define CUDART_CB

#define DIMCHECK_VECTORS(N, T)                                                                     \
  typedef struct N##1 { T x; } N##1;                                                               \
  typedef struct N##2 { T x, y; } N##2;                                                            \
  typedef struct N##3 { T x, y, z; } N##3;                                                         \
  typedef struct N##4 { T x, y, z, w; } N##4;                                                      \
  __host__ __device__ N##1 make_##N##1(T x);                                                       \
  __host__ __device__ N##2 make_##N##2(T x, T y);                                                  \
  __host__ __device__ N##3 make_##N##3(T x, T y, T z);                                             \
  __host__ __device__ N##4 make_##N##4(T x, T y, T z, T w);
DIMCHECK_VECTORS(char, signed char)
DIMCHECK_VECTORS(uchar, unsigned char)
DIMCHECK_VECTORS(short, short)
DIMCHECK_VECTORS(ushort, unsigned short)
DIMCHECK_VECTORS(int, int)
DIMCHECK_VECTORS(uint, unsigned)
DIMCHECK_VECTORS(long, long)
DIMCHECK_VECTORS(ulong, unsigned long)
DIMCHECK_VECTORS(longlong, long long)
DIMCHECK_VECTORS(ulonglong, unsigned long long)
DIMCHECK_VECTORS(float, float)
DIMCHECK_VECTORS(double, double)
#undef DIMCHECK_VECTORS

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  __host__ __device__ constexpr dim3(unsigned vx = 1, unsigned vy = 1, unsigned vz = 1)
      : x(vx), y(vy), z(vz) {}
  __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
} dim3;

#endif
