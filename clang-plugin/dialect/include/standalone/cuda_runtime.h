// The commonly used part of CUDA's runtime API, for machines with no toolkit. The values of its
// constants are not CUDA's. C sees only the types.
#ifndef DIMCHECK_CUDA_RUNTIME_H
#define DIMCHECK_CUDA_RUNTIME_H
#pragma clang system_header

#include "vector_types.h"
#include <stddef.h>

#define CUDA_VERSION 13000
#define CUDART_VERSION 13000

typedef enum cudaError {
  cudaSuccess, cudaErrorInvalidValue, cudaErrorMemoryAllocation, cudaErrorInvalidConfiguration,
  cudaErrorInvalidDevice, cudaErrorNoDevice, cudaErrorNotReady, cudaErrorNotSupported,
  cudaErrorLaunchFailure, cudaErrorUnknown
} cudaError_t;

enum cudaMemcpyKind {
  cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};

enum cudaMemoryAdvise {
  cudaMemAdviseSetReadMostly, cudaMemAdviseSetPreferredLocation, cudaMemAdviseSetAccessedBy
};
enum cudaMemLocationType { cudaMemLocationTypeDevice, cudaMemLocationTypeHost };
struct cudaMemLocation {
  enum cudaMemLocationType type;
  int id;
};

enum cudaDeviceAttr {
  cudaDevAttrMaxThreadsPerBlock, cudaDevAttrMaxBlockDimX, cudaDevAttrMaxBlockDimY,
  cudaDevAttrMaxBlockDimZ, cudaDevAttrMaxGridDimX, cudaDevAttrMaxGridDimY, cudaDevAttrMaxGridDimZ,
  cudaDevAttrMaxSharedMemoryPerBlock, cudaDevAttrMaxSharedMemoryPerBlockOptin, cudaDevAttrWarpSize,
  cudaDevAttrMultiProcessorCount, cudaDevAttrMaxThreadsPerMultiProcessor, cudaDevAttrClockRate,
  cudaDevAttrComputeCapabilityMajor, cudaDevAttrComputeCapabilityMinor, cudaDevAttrCooperativeLaunch
};

enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize, cudaFuncAttributePreferredSharedMemoryCarveout,
  cudaFuncAttributeNonPortableClusterSizeAllowed
};

enum cudaFuncCache {
  cudaFuncCachePreferNone, cudaFuncCachePreferShared, cudaFuncCachePreferL1, cudaFuncCachePreferEqual
};

enum {
  cudaStreamDefault, cudaStreamNonBlocking, cudaEventDefault, cudaEventBlockingSync,
  cudaEventDisableTiming, cudaHostAllocDefault, cudaHostAllocMapped, cudaHostAllocPortable,
  cudaHostRegisterDefault, cudaMemAttachGlobal, cudaMemAttachHost, cudaCpuDeviceId
};

typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef unsigned long long cudaTextureObject_t;
typedef struct cudaArray *cudaArray_t;
enum cudaChannelFormatKind {
  cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned, cudaChannelFormatKindFloat
};
enum cudaResourceType { cudaResourceTypeArray, cudaResourceTypeLinear, cudaResourceTypePitch2D };
enum cudaTextureAddressMode {
  cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder
};
enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
struct cudaChannelFormatDesc { int x, y, z, w; enum cudaChannelFormatKind f; };
struct cudaResourceDesc {
  enum cudaResourceType resType;
  union {
    struct { cudaArray_t array; } array;
    struct { void *devPtr; struct cudaChannelFormatDesc desc; size_t sizeInBytes; } linear;
    struct { void *devPtr; struct cudaChannelFormatDesc desc; size_t width, height, pitchInBytes; } pitch2D;
  } res;
};
struct cudaTextureDesc {
  enum cudaTextureAddressMode addressMode[3];
  enum cudaTextureFilterMode filterMode;
  enum cudaTextureReadMode readMode;
  float borderColor[4];
  int sRGB, normalizedCoords;
};
typedef unsigned long long cudaSurfaceObject_t;
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)

struct cudaDeviceProp {
  char name[256];
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock, sharedMemPerBlockOptin,
      sharedMemPerMultiprocessor;
  int major, minor, multiProcessorCount, warpSize, regsPerBlock, maxThreadsPerBlock,
      maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor, maxThreadsDim[3], maxGridSize[3],
      clockRate, memoryClockRate, memoryBusWidth, l2CacheSize, cooperativeLaunch, managedMemory;
};

typedef enum cudaLaunchAttributeID {
  cudaLaunchAttributeIgnore, cudaLaunchAttributeCooperative, cudaLaunchAttributeClusterDimension,
  cudaLaunchAttributeProgrammaticStreamSerialization, cudaLaunchAttributePriority
} cudaLaunchAttributeID;

typedef union cudaLaunchAttributeValue {
  int cooperative, programmaticStreamSerializationAllowed, priority;
  struct { unsigned x, y, z; } clusterDim;
} cudaLaunchAttributeValue;

typedef struct cudaLaunchAttribute_st {
  cudaLaunchAttributeID id;
  cudaLaunchAttributeValue val;
} cudaLaunchAttribute;

typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef struct CUgraphNode_st *cudaGraphNode_t;

enum cudaStreamCaptureMode {
  cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal, cudaStreamCaptureModeRelaxed
};

struct cudaKernelNodeParams {
  void *func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
};

typedef struct cudaLaunchConfig_st {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  cudaStream_t stream;
  struct cudaLaunchAttribute_st *attrs;
  unsigned numAttrs;
} cudaLaunchConfig_t;

#ifdef __cplusplus
#define DIMCHECK_API __host__ __device__ cudaError_t

extern "C" {
unsigned __cudaPushCallConfiguration(dim3 gridDim, dim3 blockDim, size_t sharedMem = 0,
                                     void *stream = 0);
DIMCHECK_API cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                              size_t sharedMem = 0, cudaStream_t stream = 0);
DIMCHECK_API cudaLaunchCooperativeKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                                         size_t sharedMem = 0, cudaStream_t stream = 0);
DIMCHECK_API cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args);
DIMCHECK_API cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                    const cudaGraphNode_t *dependencies, size_t count,
                                    const cudaKernelNodeParams *parameters);
DIMCHECK_API cudaGraphExecKernelNodeSetParams(cudaGraphExec_t graph, cudaGraphNode_t node,
                                              const cudaKernelNodeParams *parameters);
DIMCHECK_API cudaMalloc(void **devPtr, size_t size);
DIMCHECK_API cudaMallocAsync(void **devPtr, size_t size, cudaStream_t stream);
DIMCHECK_API cudaMallocManaged(void **devPtr, size_t size, unsigned flags = 0);
DIMCHECK_API cudaMallocPitch(void **devPtr, size_t *pitch, size_t width, size_t height);
DIMCHECK_API cudaMallocHost(void **ptr, size_t size);
DIMCHECK_API cudaHostAlloc(void **ptr, size_t size, unsigned flags);
DIMCHECK_API cudaFree(void *devPtr);
DIMCHECK_API cudaMemcpy(void *dst, const void *src, size_t count, cudaMemcpyKind kind);
DIMCHECK_API cudaMemcpyAsync(void *dst, const void *src, size_t count, cudaMemcpyKind kind,
                             cudaStream_t stream = 0);
DIMCHECK_API cudaMemset(void *devPtr, int value, size_t count);
DIMCHECK_API cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream = 0);
DIMCHECK_API cudaGetDeviceProperties(cudaDeviceProp *prop, int device);
DIMCHECK_API cudaDeviceGetAttribute(int *value, cudaDeviceAttr attr, int device);
DIMCHECK_API cudaDeviceSynchronize();
DIMCHECK_API cudaGetLastError();
DIMCHECK_API cudaPeekAtLastError();
__host__ __device__ const char *cudaGetErrorString(cudaError_t error);
__host__ __device__ const char *cudaGetErrorName(cudaError_t error);
}

extern "C++" {
template <class __T>
DIMCHECK_API cudaLaunchKernel(__T *func, dim3 gridDim, dim3 blockDim, void **args,
                              size_t sharedMem = 0, cudaStream_t stream = 0);
template <class __T>
DIMCHECK_API cudaLaunchCooperativeKernel(__T *func, dim3 gridDim, dim3 blockDim, void **args,
                                         size_t sharedMem = 0, cudaStream_t stream = 0);
template <class... __Expected, class... __Actual>
DIMCHECK_API cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(__Expected...),
                                __Actual &&...args);
template <class __T> DIMCHECK_API cudaMalloc(__T **devPtr, size_t size);
template <class __T> DIMCHECK_API cudaMallocAsync(__T **devPtr, size_t size, cudaStream_t stream);
template <class __T> DIMCHECK_API cudaMallocManaged(__T **devPtr, size_t size, unsigned flags = 0);
template <class __T> DIMCHECK_API cudaMallocPitch(__T **devPtr, size_t *pitch, size_t width, size_t height);
template <class __T> DIMCHECK_API cudaMallocHost(__T **ptr, size_t size, unsigned flags = 0);
template <class __T> DIMCHECK_API cudaHostAlloc(__T **ptr, size_t size, unsigned flags);
template <class __T> DIMCHECK_API cudaFuncSetAttribute(__T *func, cudaFuncAttribute attr, int value);
template <class __T>
DIMCHECK_API cudaOccupancyMaxPotentialBlockSize(int *minGridSize, int *blockSize, __T func,
                                                size_t dynamicSMemSize = 0, int blockSizeLimit = 0);
template <class __T>
DIMCHECK_API cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, __T func, int blockSize,
                                                           size_t dynamicSMemSize);
template <class __T, class... __Rest> DIMCHECK_API cudaMemcpyToSymbol(const __T &symbol, __Rest...);
template <class __T, class... __Rest> DIMCHECK_API cudaMemcpyToSymbolAsync(const __T &symbol, __Rest...);
template <class __T, class... __Rest> DIMCHECK_API cudaMemcpyFromSymbol(void *, const __T &symbol, __Rest...);
template <class __T> DIMCHECK_API cudaGetSymbolAddress(void **devPtr, const __T &symbol);
template <class __T> cudaChannelFormatDesc cudaCreateChannelDesc();
cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind f);

// These have no bearing on a launch's shape, so any arguments will do.
#define DIMCHECK_ANY(NAME) template <class... __All> DIMCHECK_API NAME(__All...);
DIMCHECK_ANY(cudaDeviceReset) DIMCHECK_ANY(cudaDeviceSetCacheConfig)
DIMCHECK_ANY(cudaDriverGetVersion) DIMCHECK_ANY(cudaEventCreate)
DIMCHECK_ANY(cudaEventCreateWithFlags) DIMCHECK_ANY(cudaEventDestroy)
DIMCHECK_ANY(cudaEventElapsedTime) DIMCHECK_ANY(cudaEventQuery) DIMCHECK_ANY(cudaEventRecord)
DIMCHECK_ANY(cudaEventSynchronize) DIMCHECK_ANY(cudaFreeAsync) DIMCHECK_ANY(cudaFreeHost)
DIMCHECK_ANY(cudaFuncSetCacheConfig) DIMCHECK_ANY(cudaGetDevice) DIMCHECK_ANY(cudaGetDeviceCount)
DIMCHECK_ANY(cudaHostGetDevicePointer) DIMCHECK_ANY(cudaHostRegister)
DIMCHECK_ANY(cudaHostUnregister) DIMCHECK_ANY(cudaMemcpy2D) DIMCHECK_ANY(cudaMemcpy2DAsync)
DIMCHECK_ANY(cudaMemGetInfo) DIMCHECK_ANY(cudaMemPrefetchAsync) DIMCHECK_ANY(cudaMemset2D)
DIMCHECK_ANY(cudaMemAdvise) DIMCHECK_ANY(cudaMemPrefetchBatchAsync)
DIMCHECK_ANY(cudaRuntimeGetVersion) DIMCHECK_ANY(cudaSetDevice) DIMCHECK_ANY(cudaStreamCreate)
DIMCHECK_ANY(cudaStreamCreateWithFlags) DIMCHECK_ANY(cudaStreamCreateWithPriority)
DIMCHECK_ANY(cudaStreamDestroy) DIMCHECK_ANY(cudaStreamQuery) DIMCHECK_ANY(cudaStreamSynchronize)
DIMCHECK_ANY(cudaStreamWaitEvent) DIMCHECK_ANY(cudaThreadExit) DIMCHECK_ANY(cudaThreadSynchronize)
DIMCHECK_ANY(cudaCreateTextureObject) DIMCHECK_ANY(cudaDestroyTextureObject)
DIMCHECK_ANY(cudaMallocArray) DIMCHECK_ANY(cudaFreeArray) DIMCHECK_ANY(cudaMemcpy2DToArray)
DIMCHECK_ANY(cudaGraphCreate) DIMCHECK_ANY(cudaGraphDestroy) DIMCHECK_ANY(cudaGraphExecDestroy)
DIMCHECK_ANY(cudaGraphInstantiate) DIMCHECK_ANY(cudaGraphLaunch)
DIMCHECK_ANY(cudaStreamBeginCapture) DIMCHECK_ANY(cudaStreamEndCapture)
DIMCHECK_ANY(cudaOccupancyMaxActiveClusters) DIMCHECK_ANY(cudaOccupancyMaxPotentialClusterSize)
#undef DIMCHECK_ANY
}
#undef DIMCHECK_API
#endif

#endif
