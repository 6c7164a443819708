// Six wrong launches, each of which lets the program exit 0. Run one with: ./mistakes NUMBER

#include <cstdlib>

constexpr int Side = 250;
constexpr int Count = Side * Side;

__global__ void scale(float *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    data[i] *= 2;
}

__global__ void scaleUnguarded(float *data) { data[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }

__global__ void scaleImage(float *data, int side) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < side && y < side)
    data[y * side + x] *= 2;
}

int main(int argc, char **argv) {
  float *data;
  if (cudaMalloc(&data, Count * sizeof(float)) != cudaSuccess)
    return 1;
  cudaMemset(data, 0, Count * sizeof(float));

  switch (argc > 1 ? atoi(argv[1]) : 1) {
  case 1: {
    dim3 shape = (16, 16);
    scaleImage<<<shape, shape>>>(data, Side);
    break;
  }
  case 2:
    scale<<<(Count + 15) / 16, dim3(16, 16)>>>(data, Count);
    break;
  case 3:
    scale<<<Count / 256, 256>>>(data, Count);
    break;
  case 4:
    scaleImage<<<dim3(8, 32), dim3(8, 32)>>>(data, Side);
    break;
  case 5:
    scale<<<(Count + 2047) / 2048, 2048>>>(data, Count);
    break;
  case 6:
    scaleUnguarded<<<(Count + 255) / 256, 256>>>(data);
    break;
  }
  cudaDeviceSynchronize();
  cudaFree(data);
}
