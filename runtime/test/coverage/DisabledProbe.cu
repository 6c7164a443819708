// SameCode.cmake compiles this with and without its probes.
#ifdef WITHOUT_PROBES
#define DIMCHECK_VISIT(...)
#else
#include <dimcheck/probe.h>
#endif

__device__ void halve(float *row, int x, int y) {
  const int onlyForProbe = y + 1;
  DIMCHECK_VISIT(x, onlyForProbe, blockIdx.z);
  row[x] /= 2;
}

__global__ void scale(float *plane, int width, size_t height) {
  const size_t y = blockIdx.y * blockDim.y + threadIdx.y;
  if (y >= height)
    return;
  for (int x = threadIdx.x; x < width; x += blockDim.x) {
    if (x % 2 == 0)
      DIMCHECK_VISIT(x / 2);
    DIMCHECK_VISIT(x, y);
    halve(plane + y * width, x, y);
  }
}
