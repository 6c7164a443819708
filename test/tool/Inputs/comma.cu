#include "fill.cuh"
void run(float *a) {
  dim3 block = (16, 16);
  fill<<<1, block>>>(a);
}
