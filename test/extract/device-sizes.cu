// RUN: %outcomes %s

// A guard's limit that lies in device memory is known while the host's copy of it is current.

__device__ int total;
__global__ void toTotal(float *x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < total)
    x[i] = 0;
}
__global__ void lowerTotal() { total = 100; }

void uploaded(float *x) {
  int n = 100000;
  cudaMemcpyToSymbol(total, &n, sizeof n);
  toTotal<<<4, 256>>>(x); // grid-coverage: finding
}
void changedByKernel(float *x) {
  int n = 100000;
  cudaMemcpyToSymbol(total, &n, sizeof n);
  lowerTotal<<<1, 1>>>(); // grid-coverage: clean
  toTotal<<<4, 256>>>(x); // grid-coverage: undecided depends-on-data
}
void readBack(float *x) {
  int n;
  lowerTotal<<<1, 1>>>(); // grid-coverage: clean
  cudaMemcpyFromSymbol(&n, total, sizeof n);
  toTotal<<<(n + 255) / 256, 256>>>(x); // grid-coverage: clean
  toTotal<<<n / 256, 256>>>(x + 1);     // grid-coverage: finding
  lowerTotal<<<1, 1>>>(); // grid-coverage: clean
  toTotal<<<n / 256, 256>>>(x + 2); // grid-coverage: undecided depends-on-data
}

__global__ void toCount(float *x, const int *count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < *count)
    x[i] = 0;
}
void countReadBack(float *x, int *count) {
  int n;
  cudaMemcpy(&n, count, sizeof n, cudaMemcpyDeviceToHost);
  toCount<<<n / 256, 256>>>(x, count); // grid-coverage: finding
}
void sizedForTheMost(float *x, int *count) {
  int n;
  cudaMemcpy(&n, count, sizeof n, cudaMemcpyDeviceToHost);
  toCount<<<4096, 256>>>(x, count); // grid-coverage: undecided unrelated-inputs
}
void keepsOnlySoMany(float *x, int *count) {
  int n;
  cudaMemcpy(&n, count, sizeof n, cudaMemcpyDeviceToHost);
  toCount<<<(min(n, 32768) + 255) / 256, 256>>>(x, count); // grid-coverage: undecided unrelated-inputs
}
void countCleared(float *x, int *count) {
  int n;
  cudaMemcpy(&n, count, sizeof n, cudaMemcpyDeviceToHost);
  cudaMemset(count, 0, sizeof n);
  toCount<<<n / 256, 256>>>(x, count); // grid-coverage: undecided depends-on-data
}
void otherCount(float *x, int *count) {
  int n;
  cudaMemcpy(&n, count + 1, sizeof n, cudaMemcpyDeviceToHost);
  toCount<<<n / 256, 256>>>(x, count); // grid-coverage: undecided depends-on-data
}

__constant__ int3 volume;
__constant__ int extents[3];
__global__ void toVolume(float *x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < volume.y)
    x[i] = 0;
}
__global__ void toExtent(float *x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < extents[1])
    x[i] = 0;
}
void vectorFromArray(float *x, const int *sizes) {
  cudaMemcpyToSymbol(volume, sizes, sizeof(int3));
  toVolume<<<sizes[1] / 256, 256>>>(x); // grid-coverage: finding
}
void arrayFromArray(float *x, const int *sizes) {
  cudaMemcpyToSymbol(extents, sizes, sizeof extents);
  toExtent<<<(sizes[1] + 255) / 256, 256>>>(x); // grid-coverage: clean
}
void firstElementOnly(float *x, const int *sizes) {
  cudaMemcpyToSymbol(extents, sizes, sizeof(int));
  toExtent<<<sizes[1] / 256, 256>>>(x); // grid-coverage: undecided depends-on-data
}

// The device may be out of step with a struct that was filled elsewhere, so none of these is clean.
struct Settings {
  int n;
};
__global__ void toSetting(float *x, const Settings *settings) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < settings->n)
    x[i] = 0;
}
void managed(float *x, Settings *both) {
  toSetting<<<both->n / 256, 256>>>(x, both); // grid-coverage: finding
}
void mirrored(float *x, const Settings &host, Settings *device) {
  toSetting<<<host.n / 256, 256>>>(x, device); // grid-coverage: finding
}
void mirroredAndRounded(float *x, const Settings &host, Settings *device) {
  toSetting<<<(host.n + 255) / 256, 256>>>(x, device); // grid-coverage: undecided set-elsewhere
}
void anotherLevel(float *x, const Settings &fine, Settings *coarse) {
  toSetting<<<(fine.n / 2 + 255) / 256, 256>>>(x, coarse); // grid-coverage: undecided unrelated-inputs
}
void twoCandidates(float *x, const Settings &a, const Settings &b, Settings *device) {
  toSetting<<<a.n / 256, 256>>>(x, device); // grid-coverage: undecided depends-on-data
}

// A limit that is data in one mode only.
__global__ void toEither(float *x, const int *count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < (count ? *count : n))
    x[i] = 0;
}
__global__ void returnsEitherWay(float *x, const int *count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (count) {
    if (i >= *count)
      return;
  } else if (i >= n) {
    return;
  }
  x[i] = 0;
}
void eitherLimit(float *x, int *count, int n) {
  toEither<<<n / 256, 256>>>(x, count, n); // grid-coverage: finding
}
void eitherGuard(float *x, int *count, int n) {
  returnsEitherWay<<<n / 256, 256>>>(x, count, n); // grid-coverage: finding
}
void eitherAndRounded(float *x, int *count, int n) {
  toEither<<<(n + 255) / 256, 256>>>(x, count, n); // grid-coverage: undecided depends-on-data
}
void mayAlwaysBeData(float *x, int *count) {
  toEither<<<100, 256>>>(x, count, 1 << 30); // grid-coverage: undecided unrelated-inputs
}
void neverData(float *x, int n) {
  toEither<<<(n + 255) / 256, 256>>>(x, nullptr, n); // grid-coverage: clean
}
