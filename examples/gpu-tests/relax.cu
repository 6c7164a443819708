#include "relax.h"

#include <dimcheck/probe.h>

constexpr int TILE = 16;

__global__ void jacobi(const float *in, float *out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height)
    return;
  DIMCHECK_VISIT(x, y); // Only countVisits needs this line.
  const int i = y * width + x;
  out[i] = 0.25f * ((x > 0 ? in[i - 1] : 0) + (x + 1 < width ? in[i + 1] : 0) +
                    (y > 0 ? in[i - width] : 0) + (y + 1 < height ? in[i + width] : 0));
}

void relax(const float *in, float *out, int width, int height) {
  const dim3 grid((width + TILE - 1) / TILE, (height + TILE - 1) / TILE);
  jacobi<<<grid, dim3(TILE, TILE)>>>(in, out, width, height);
}

void relaxWithBug(const float *in, float *out, int width, int height) {
  const dim3 grid(width / TILE, height / TILE);
  jacobi<<<grid, dim3(TILE, TILE)>>>(in, out, width, height);
}
