// The APIs that newer toolkits removed, so that older code still parses.
#ifndef DIMCHECK_REMOVED_H
#define DIMCHECK_REMOVED_H
#pragma clang system_header

#if CUDA_VERSION >= 13000
extern "C" {
cudaError_t cudaThreadExit(void);
cudaError_t cudaThreadSynchronize(void);
cudaError_t cudaThreadSetLimit(cudaLimit, size_t);
cudaError_t cudaThreadGetLimit(size_t *, cudaLimit);
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache);
cudaError_t cudaThreadGetCacheConfig(cudaFuncCache *);
}
cudaError_t cudaMemPrefetchAsync(const void *, size_t, int device, cudaStream_t = 0);
cudaError_t cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, int device);
#endif

#if CUDA_VERSION >= 12000 && __cplusplus >= 201103L
__device__ cudaError_t cudaDeviceSynchronize(void);

struct textureReference {
  int normalized;
  cudaTextureFilterMode filterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
  int sRGB;
};

template <class __T, int = cudaTextureType1D, cudaTextureReadMode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {};

template <class __T, int = 1> struct __attribute__((device_builtin_surface_type)) surface {};

template <class __T> struct __dimcheck_normalized {
  typedef typename std::conditional<std::is_scalar<__T>::value, float, float4>::type type;
};
template <> struct __dimcheck_normalized<uchar2> { typedef float2 type; };
template <> struct __dimcheck_normalized<ushort2> { typedef float2 type; };

#define DIMCHECK_FETCH(NAME)                                                                       \
  template <class __T, int __D, class... __At>                                                     \
  __device__ __T NAME(const texture<__T, __D, cudaReadModeElementType> &, __At...);                \
  template <class __T, int __D, class... __At>                                                     \
  __device__ typename __dimcheck_normalized<__T>::type NAME(                                       \
      const texture<__T, __D, cudaReadModeNormalizedFloat> &, __At...);
DIMCHECK_FETCH(tex1Dfetch)
DIMCHECK_FETCH(tex1D)
DIMCHECK_FETCH(tex2D)
DIMCHECK_FETCH(tex3D)
DIMCHECK_FETCH(tex1DLayered)
DIMCHECK_FETCH(tex2DLayered)
DIMCHECK_FETCH(texCubemap)
#undef DIMCHECK_FETCH

#define DIMCHECK_SURFACE(NAME)                                                                     \
  template <class __V, int __D, class... __At> __device__ void NAME(__V, const surface<void, __D> &, __At...);
DIMCHECK_SURFACE(surf1Dread)
DIMCHECK_SURFACE(surf2Dread)
DIMCHECK_SURFACE(surf3Dread)
DIMCHECK_SURFACE(surf1Dwrite)
DIMCHECK_SURFACE(surf2Dwrite)
DIMCHECK_SURFACE(surf3Dwrite)
#undef DIMCHECK_SURFACE

template <class... __Rest> cudaError_t cudaBindTexture(size_t *, __Rest &&...);
template <class... __Rest> cudaError_t cudaBindTexture2D(size_t *, __Rest &&...);
template <class... __All> cudaError_t cudaBindTextureToArray(__All &&...);
template <class... __All> cudaError_t cudaBindSurfaceToArray(__All &&...);
template <class __Texture> cudaError_t cudaUnbindTexture(const __Texture &);
#endif

#endif
