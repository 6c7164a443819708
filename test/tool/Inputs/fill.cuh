#pragma once
__global__ void fill(float *a) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 16 && y < 16) a[y * 16 + x] = 0;
}
