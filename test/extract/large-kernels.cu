// RUN: %outcomes %s

// The guards around the place where a kernel proves too large still state its extent.

#define FOUR(code) code code code code
#define STEP sum = sum * sum + 1;
__device__ float costly(float sum) {
  FOUR(FOUR(FOUR(FOUR(FOUR(STEP)))))
  return sum;
}

__global__ void large(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float sum = 0;
  FOUR(FOUR(FOUR(sum = costly(sum);)))
  x[i] = sum;
}

void shortAtEverySize(float *x, int n) {
  large<<<(n + 255) / 256 - 1, 256>>>(x, n); // grid-coverage: finding
}
void roundedUp(float *x, int n) {
  large<<<(n + 255) / 256, 256>>>(x, n); // grid-coverage: undecided too-complex
}
void restMayStride(float *x, int n) {
  large<<<min(n / 256 + 1, 1024), 256>>>(x, n); // grid-coverage: undecided too-complex
}
