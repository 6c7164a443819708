// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{warning|error|note}}:'
// RUN: %tidy %s -- --cuda-host-only | %{check}
// RUN: %tidy %s -- --cuda-device-only | %{check}

#include <vector>

__global__ void iota(int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = i;
}

__global__ void iotaUpTo(int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = i;
}

void noGuard(int n) {
  int *out;
  cudaMalloc(&out, n * sizeof *out);
  iota<<<(n + 255) / 256, 256>>>(out);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'iota' runs past a buffer; with n = 1, thread 1 of block 0 writes element 1 of 'out', which has 1 [dimcheck-bounds-guard]
  // CHECK: :9:3: note: no guard stops that thread before this access
  // CHECK: :[[@LINE-4]]:3: note: the buffer gets its size here
  // CHECK: :[[@LINE-4]]:10: note: the grid is (1, 1, 1) here
}

void managed() {
  int *out;
  cudaMallocManaged((void **)&out, 1000 * sizeof(int));
  iota<<<4, 256>>>(out);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'iota' runs past a buffer; thread 232 of block 3 writes element 1000 of 'out', which has 1000 [dimcheck-bounds-guard]
  // CHECK: :9:3: note: no guard stops that thread before this access
  // CHECK: :[[@LINE-4]]:3: note: the buffer gets its size here
  // CHECK: :[[@LINE-4]]:10: note: the grid is (4, 1, 1) here
}

template <typename T> T *allocate(size_t count) {
  void *memory = nullptr;
  cudaMalloc(&memory, count * sizeof(T));
  return static_cast<T *>(memory);
}
void allocatedByHelper(int n) {
  iota<<<n / 64 + 1, 64>>>(allocate<int>(n));
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'iota' runs past a buffer; with n = 256, thread 0 of block 4 writes element 256 of 'out', which has 256 [dimcheck-bounds-guard]
  // CHECK: :9:3: note: no guard stops that thread before this access
  // CHECK: :[[@LINE-7]]:3: note: the buffer gets its size here
  // CHECK: :[[@LINE-4]]:10: note: the grid is (5, 1, 1) here
}

void intoTheMiddle() {
  int *out = allocate<int>(1024);
  iota<<<4, 256>>>(out + 24);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'iota' runs past a buffer; thread 232 of block 3 writes element 1000 of 'out', which has 1000 [dimcheck-bounds-guard]
  // CHECK: :9:3: note: no guard stops that thread before this access
  // CHECK: :[[@LINE-16]]:3: note: the buffer gets its size here
  // CHECK: :[[@LINE-4]]:10: note: the grid is (4, 1, 1) here
}

// The guard compares with bytes.
void bytesForCount(int n) {
  size_t bytes = n * sizeof(int);
  int *out;
  cudaMalloc(&out, bytes);
  iotaUpTo<<<(n + 255) / 256, 256>>>(out, bytes);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'iotaUpTo' runs past a buffer; with n = 1, thread 1 of block 0 writes element 1 of 'out', which has 1 [dimcheck-bounds-guard]
  // CHECK: :15:5: note: no guard stops that thread before this access
  // CHECK: :[[@LINE-4]]:3: note: the buffer gets its size here
  // CHECK: :[[@LINE-4]]:14: note: the grid is (1, 1, 1) here
}

__global__ void offByOne(int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > n)
    return;
  out[i] = i;
}
void weakGuard(int n) {
  offByOne<<<(n + 255) / 256, 256>>>(allocate<int>(n), n);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'offByOne' runs past a buffer; with n = 1, thread 1 of block 0 writes element 1 of 'out', which has 1 [dimcheck-bounds-guard]
  // CHECK: :[[@LINE-5]]:3: note: no guard stops that thread before this access
  // CHECK: :[[@LINE-42]]:3: note: the buffer gets its size here
  // CHECK: :[[@LINE-4]]:14: note: the grid is (1, 1, 1) here
}

__global__ void eitherAxis(int *out, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w && y >= h)
    return;
  out[y * w + x] = 0;
}
void andForOr() {
  eitherAxis<<<dim3(7, 4), dim3(16, 16)>>>(allocate<int>(100 * 50), 100, 50);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'eitherAxis' runs past a buffer; thread (4, 1) of block (6, 3) writes element 5000 of 'out', which has 5000 [dimcheck-bounds-guard]
  // CHECK: :[[@LINE-5]]:3: note: no guard stops that thread before this access
  // CHECK: :[[@LINE-56]]:3: note: the buffer gets its size here
  // CHECK: :[[@LINE-4]]:16: note: the grid is (7, 4, 1) here
}

__global__ void loadsFirst(const int *in, int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int value = in[i];
  if (i < n)
    out[i] = value;
}
void guardComesLate(int *out, int n) {
  loadsFirst<<<(n + 127) / 128, 128>>>(allocate<int>(n), out, n);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'loadsFirst' runs past a buffer; with n = 1, thread 1 of block 0 reads element 1 of 'in', which has 1 [dimcheck-bounds-guard]
  // CHECK: :[[@LINE-7]]:15: note: no guard stops that thread before this access
  // CHECK: :[[@LINE-70]]:3: note: the buffer gets its size here
  // CHECK: :[[@LINE-4]]:16: note: the grid is (1, 1, 1) here
}

__global__ void differences(const int *in, int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i + 1] - in[i];
}
void neighbour(int *out, int n) {
  differences<<<(n + 127) / 128, 128>>>(allocate<int>(n), out, n);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'differences' runs past a buffer; with n = 2, thread 1 of block 0 reads element 2 of 'in', which has 2 [dimcheck-bounds-guard]
  // CHECK: :[[@LINE-5]]:14: note: no guard stops that thread before this access
  // CHECK: :[[@LINE-83]]:3: note: the buffer gets its size here
  // CHECK: :[[@LINE-4]]:17: note: the grid is (1, 1, 1) here
}

__device__ float table[500];
__global__ void fillTable() { table[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
void deviceArray() {
  fillTable<<<2, 256>>>();
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'fillTable' runs past a buffer; thread 244 of block 1 writes element 500 of 'table', which has 500 [dimcheck-bounds-guard]
  // CHECK: :[[@LINE-4]]:31: note: no guard stops that thread before this access
  // CHECK: :[[@LINE-6]]:18: note: the buffer gets its size here
  // CHECK: :[[@LINE-4]]:15: note: the grid is (2, 1, 1) here
}

// At a multiple of the block no thread takes x = w, but it is the guard that is wrong.
__global__ void inclusiveColumn(int *out, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x <= w && y < h)
    out[y * w + x] = 0;
}
void weakGuardIn2d(int w, int h) {
  inclusiveColumn<<<dim3((w + 7) / 8, (h + 7) / 8), dim3(8, 8)>>>(allocate<int>(w * h), w, h);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'inclusiveColumn' runs past a buffer; with w = 1 and h = 1, thread (1, 0) of block 0 writes element 1 of 'out', which has 1 [dimcheck-bounds-guard]
  // CHECK: :[[@LINE-5]]:5: note: no guard stops that thread before this access
  // CHECK: :[[@LINE-107]]:3: note: the buffer gets its size here
  // CHECK: :[[@LINE-4]]:21: note: the grid is (1, 1, 1) here
}

// Silent: guarded.
void guarded(int n) { iotaUpTo<<<(n + 255) / 256, 256>>>(allocate<int>(n), n); }

// Silent: there are no spare threads.
void exactFit(int blocks) { iota<<<blocks, 256>>>(allocate<int>(blocks * 256)); }

void multipleByCondition(int n) {
  if (n % 256 == 0)
    iota<<<(n + 255) / 256, 256>>>(allocate<int>(n));
}

// Silent: the buffer has room for them.
void paddedBuffer(int n) {
  int blocks = (n + 255) / 256;
  iota<<<blocks, 256>>>(allocate<int>(blocks * 256));
  differences<<<blocks, 256>>>(allocate<int>(n + 1), allocate<int>(n), n);
}

// Silent: the spare threads repeat the last element's load.
__global__ void clamped(const int *in, int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int value = in[min(i, n - 1)];
  if (i < n)
    out[i] = value;
}
void clampedIndex(int n) { clamped<<<(n + 63) / 64, 64>>>(allocate<int>(n), allocate<int>(n), n); }

// Silent: the limit is in device memory.
__global__ void liveCount(int *out, const int *count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < *count)
    out[i] = i;
}
void guardFromData(const int *count, int capacity) {
  liveCount<<<(capacity + 63) / 64, 64>>>(allocate<int>(capacity), count);
}

// Silent: the buffer may have been replaced.
void grow(int **buffer);
void reallocated(int n) {
  int *out = allocate<int>(n);
  grow(&out);
  iota<<<(n + 255) / 256, 256>>>(out);
}

// Known limit: x is compared with the height. That goes past no end, and a larger grid is no cure.
__global__ void otherLimit(int *out, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < h && y < h)
    out[y * w + x] = 0;
}
void guardOfOtherAxis() {
  otherLimit<<<dim3(2, 7), dim3(16, 16)>>>(allocate<int>(32 * 100), 32, 100);
}

// Known limit: the buffer's size is not visible.
void callersBuffer(int *out, int n) { iota<<<(n + 255) / 256, 256>>>(out); }

// The row's padding is not enough.
void pitchedBuffer() {
  int *out;
  size_t pitch;
  cudaMallocPitch(&out, &pitch, 100 * sizeof(int), 1);
  iota<<<4, 256>>>(out);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'iota' runs past a buffer; thread 128 of block 0 writes element 128 of 'out', which has 128 [dimcheck-bounds-guard]
  // CHECK: :9:3: note: no guard stops that thread before this access
  // CHECK: :[[@LINE-4]]:3: note: the buffer gets its size here
  // CHECK: :[[@LINE-4]]:10: note: the grid is (4, 1, 1) here
}

// Silent: the caller must not ask for more terms than each point has.
__global__ void evaluateSeries(float *terms, int count, int degree, int used) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  float *own = terms + i * degree;
  own[0] = 0;
  if (used > 8)
    own[8] = 0;
}
void series(int count, int degree, int used) {
  float *terms;
  if (degree < 1 || degree > 16)
    return;
  cudaMalloc(&terms, count * degree * sizeof(float));
  evaluateSeries<<<(count + 255) / 256, 256>>>(terms, count, degree, used);
}

// Silent: an image smaller than the filter has no result, though two negative sides have a product.
__global__ void crop(float *out, const float *image, int width, int outWidth, int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    out[i] = image[i / outWidth * width + i % outWidth];
}
void validPart(float *out, int width, int height) {
  float *image;
  int outWidth = width - 15, count = outWidth * (height - 15);
  if (width > 4096 || height > 4096)
    return;
  cudaMalloc(&image, sizeof(float) * width * height);
  crop<<<(count + 255) / 256, 256>>>(out, image, width, outWidth, count);
}

// Silent: the element after the last is written on purpose, to fill a pair.
__global__ void padToPairs(float *out, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    out[i] = 1;
  if (i == count && count % 2 != 0)
    out[i] = 0;
}
void padded(float *out, int count) { padToPairs<<<(count + 63) / 64, 64>>>(out, count); }

// Silent: only the data is copied, into buffers that may have room for whole blocks.
__global__ void padded(const float *in, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i];
}
void copy_part(float *in, float *out, const float *data, int n) {
  cudaMemcpy(in, data, n * sizeof(float), cudaMemcpyHostToDevice);
  padded<<<(n + 63) / 64, 64>>>(in, out);
}
