// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{warning|error|note}}:'
// RUN: %tidy %s -- --cuda-host-only | %{check}
// RUN: %tidy %s -- --cuda-device-only | %{check}

#include <algorithm>
#include <cmath>
#include <vector>

__global__ void square(float *values, int count) {
  const int i = blockDim.x * blockIdx.x + threadIdx.x;
  if (i < count)
    values[i] *= values[i];
}

__global__ void fade(float *image, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height)
    image[y * width + x] *= 0.5f;
}

void truncates(float *values, int count) {
  square<<<count / 128, 128>>>(values, count);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'square' is too small in x; with count = 129, one block of 128 threads leaves 'i' = 128 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:12: note: the grid is (1, 1, 1) here
  // CHECK: :11:3: note: this guard admits values up to 128
}

void shifts(float *values, int count) {
  square<<<count >> 8, 256>>>(values, count);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'square' is too small in x; with count = 257, one block of 256 threads leaves 'i' = 256 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:12: note: the grid is (1, 1, 1) here
  // CHECK: :11:3: note: this guard admits values up to 256
}

void atLeastOneBlock(float *values, int count) {
  square<<<std::max(1, count / 256), 256>>>(values, count);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'square' is too small in x; with count = 257, one block of 256 threads leaves 'i' = 256 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:12: note: the grid is (1, 1, 1) here
  // CHECK: :11:3: note: this guard admits values up to 256
}

void ceilOfIntegers(float *values, int count) {
  int blocks = std::ceil(count / 64);
  square<<<blocks, 64>>>(values, count);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'square' is too small in x; with count = 65, one block of 64 threads leaves 'i' = 64 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-3]]:7: note: 'blocks' is (1, 1, 1) here
  // CHECK: :11:3: note: this guard admits values up to 64
}

void roundsToNearest(float *values, int count) {
  square<<<(count + 128) / 256, 256>>>(values, count);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'square' is too small in x; with count = 3073, 12 blocks of 256 threads leave 'i' = 3072 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:12: note: the grid is (12, 1, 1) here
  // CHECK: :11:3: note: this guard admits values up to 3072
}

void constantSize(float *image) {
  dim3 block(32, 32), grid(1280 / block.x, 720 / block.y);
  fade<<<grid, block>>>(image, 1280, 720);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'fade' is too small in y; 40x22 blocks of 32x32 threads leave 'y' = 704 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-3]]:23: note: 'grid' is (40, 22, 1) here
  // CHECK: :18:3: note: this guard admits values up to 719
}

void exchangedExtents(float *image, int width, int height) {
  dim3 grid((height + 15) / 16, (width + 15) / 16);
  fade<<<grid, dim3(16, 16)>>>(image, width, height);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'fade' is too small in x; with width = 17 and height = 1, 1x2 blocks of 16x16 threads leave 'x' = 16 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-3]]:8: note: 'grid' is (1, 2, 1) here
  // CHECK: :18:3: note: this guard admits values up to 16
}

void otherTile(float *image, int width, int height) {
  dim3 block(32, 8), grid((width + 31) / 32, (height + 31) / 32);
  fade<<<grid, block>>>(image, width, height);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'fade' is too small in y; with width = 1 and height = 9, one block of 32x8 threads leaves 'y' = 8 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-3]]:22: note: 'grid' is (1, 1, 1) here
  // CHECK: :18:3: note: this guard admits values up to 8
}

void cappedWithoutStride(float *values, int count) {
  int blocks = std::min((count + 255) / 256, 4096);
  square<<<blocks, 256>>>(values, count);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'square' is too small in x; with count = 1048577, 4096 blocks of 256 threads leave 'i' = 1048576 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-3]]:7: note: 'blocks' is (4096, 1, 1) here
  // CHECK: :11:3: note: this guard admits values up to 1048576
}

void sizedByDevice(float *values, int count) {
  int processors;
  cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
  square<<<4 * processors, 256>>>(values, count);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'square' is too small in x; with count = 110593 and multiProcessorCount = 108, 432 blocks of 256 threads leave 'i' = 110592 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:12: note: the grid is (432, 1, 1) here
  // CHECK: :11:3: note: this guard admits values up to 110592
}

struct Field {
  float *data;
  int size;
};
void memberInput(const Field &field) {
  square<<<field.size / 512, 512>>>(field.data, field.size);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'square' is too small in x; with field.size = 513, one block of 512 threads leaves 'i' = 512 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:12: note: the grid is (1, 1, 1) here
  // CHECK: :11:3: note: this guard admits values up to 512
}

void containerSize(const std::vector<float> &host, float *values) {
  square<<<host.size() / 32, 32>>>(values, host.size());
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'square' is too small in x; with host.size() = 33, one block of 32 threads leaves 'i' = 32 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:12: note: the grid is (1, 1, 1) here
  // CHECK: :11:3: note: this guard admits values up to 32
}

// The grid counts pixels, and the kernel counts channels.
void forgottenFactor(float *values, int pixels) {
  square<<<(pixels + 255) / 256, 256>>>(values, 3 * pixels);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'square' is too small in x; with pixels = 86, one block of 256 threads leaves 'i' = 256 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:12: note: the grid is (1, 1, 1) here
  // CHECK: :11:3: note: this guard admits values up to 257
}

// A fourth iteration would reach the tail, but the loop has three.
__global__ void squareThree(float *values, int count) {
  for (int k = 0; k < 3; ++k)
    if (int i = (blockIdx.x * 3 + k) * blockDim.x + threadIdx.x; i < count)
      values[i] *= values[i];
}
void threeEach(float *values, int count) {
  squareThree<<<count / 384, 128>>>(values, count);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'squareThree' is too small in x; with count = 385, one block of 128 threads leaves 'i' = 384 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:17: note: the grid is (1, 1, 1) here
  // CHECK: :[[@LINE-7]]:5: note: this guard admits values up to 384
}

// Silent: each of the usual ways to round up.
void roundsUp(float *values, int count) {
  square<<<(count + 127) / 128, 128>>>(values, count);
  square<<<(count - 1) / 128 + 1, 128>>>(values, count);
  square<<<count / 128 + !!(count % 128), 128>>>(values, count);
  square<<<(count + 127) >> 7, 128>>>(values, count);
  square<<<((count + 127) & ~127) / 128, 128>>>(values, count);
  square<<<(int)std::ceil(count / 128.0), 128>>>(values, count);
  square<<<(int)ceilf((float)count / 128), 128>>>(values, count);
}

void incrementsForRemainder(float *values, int count) {
  int blocks = count / 128;
  if (blocks * 128 < count)
    ++blocks;
  square<<<blocks, 128>>>(values, count);
}

// Silent: the size is a multiple by construction.
void padded(float *values, int count) {
  int rounded = (count + 255) / 256 * 256;
  square<<<rounded / 256, 256>>>(values, rounded);
}

void powerOfTwo(float *values, int doublings) {
  int count = 1024 << doublings;
  square<<<count / 256, 256>>>(values, count);
}

// Silent: other code takes the tail.
void secondLaunch(float *values, int count) {
  int whole = count / 256, done = whole * 256;
  square<<<whole, 256>>>(values, count);
  if (done < count)
    square<<<1, 256>>>(values + done, count - done);
}

void hostFinishes(float *managed, int count) {
  square<<<count / 256, 256>>>(managed, count);
  cudaDeviceSynchronize();
  for (int i = count - count % 256; i < count; ++i)
    managed[i] *= managed[i];
}

void inChunks(float *values, int count) {
  for (int done = 0; done < count; done += 1 << 20) {
    int now = std::min(count - done, 1 << 20);
    square<<<(now + 255) / 256, 256>>>(values + done, now);
  }
}

// Silent: a stride loop covers any size.
__global__ void squareAll(float *values, size_t count) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  while (i < count) {
    values[i] *= values[i];
    i += gridDim.x * blockDim.x;
  }
}
void cappedWithStride(float *values, size_t count) {
  squareAll<<<std::min<size_t>(count / 256 + 1, 1024), 256>>>(values, count);
}

// Silent: each thread takes two elements.
__global__ void squarePairs(float *values, int count) {
  int i = blockIdx.x * blockDim.x * 2 + threadIdx.x;
  if (i < count)
    values[i] *= values[i];
  if (i + blockDim.x < count)
    values[i + blockDim.x] *= values[i + blockDim.x];
}
void halfTheBlocks(float *values, int count) {
  squarePairs<<<(count + 511) / 512, 256>>>(values, count);
}

// Silent: the grid covers the interior, and so does the guard.
__global__ void smooth(const float *in, float *out, int count) {
  int i = 1 + blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count - 1)
    out[i] = in[i - 1] + in[i + 1];
}
void interior(const float *in, float *out, int count) {
  smooth<<<(count - 2 + 63) / 64, 64>>>(in, out, count);
}

// Silent: the guard protects a load, and the grid is sized for the output.
__global__ void halve(const float *in, float *out, int inputs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 2 * i < inputs ? in[2 * i] : 0;
}
void guardOnLoad(const float *in, float *out, int inputs) {
  halve<<<inputs / 128, 64>>>(in, out, inputs);
}

// Silent: nothing in sight ties the grid to the size.
void separateInputs(float *values, int count, int blocks) {
  square<<<blocks, 256>>>(values, count);
}

// Known limit: with no guard and no visible allocation, nothing says how far the data goes.
__global__ void zero(float *values) { values[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
void unguarded(float *values, int count) { zero<<<count / 256, 256>>>(values); }

__global__ void scalePlanes(float *data, int size) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < size)
    data[blockIdx.y * size + i] *= 2;
}

void planesOnTheWrongAxis(float *data, int planes, int size) {
  scalePlanes<<<dim3(planes, (size + 63) / 64), 64>>>(data, size);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'scalePlanes' is too small in x; with planes = 1 and size = 65, 1x2 blocks of 64 threads leave 'i' = 64 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:17: note: the grid is (1, 2, 1) here
  // CHECK: :[[@LINE-8]]:3: note: this guard admits values up to 64
}

__global__ void scaleRows(float *data, int columns) {
  int column = blockIdx.y * blockDim.x + threadIdx.x;
  if (column < columns)
    data[blockIdx.x * columns + column] *= 2;
}

void columnsNeedTheSecondAxis(float *data, int rows, int columns) {
  scaleRows<<<rows, 128>>>(data, columns);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'scaleRows' is too small in y; with rows = 1 and columns = 129, one block of 128 threads leaves 'column' = 128 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:15: note: 'rows' is (1, 1, 1) here
  // CHECK: :[[@LINE-8]]:3: note: this guard admits values up to 128
}

__global__ void reset(float *scores, int count) {
  scores[min(blockIdx.x * 32 + threadIdx.x, count - 1)] = 0;
}

// A clamp on the store's index says how far the data goes, as a guard does.
void clamps(float *scores, int count) {
  reset<<<(count + 31) / 32, 32>>>(scores, count);
}

void clampsTooFew(float *scores, int count) {
  reset<<<count / 32, 32>>>(scores, count);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'reset' is too small in x; with count = 33, one block of 32 threads leaves index 32 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:11: note: the grid is (1, 1, 1) here
  // CHECK: :[[@LINE-12]]:3: note: this guard admits values up to 32
}

__global__ void weave(int *cloth, const int *starts, int width, int height) {
  int at = starts[blockIdx.x * 64 + threadIdx.x] + blockIdx.y * 8;
  if ((blockIdx.x + 1) * 64 < width && (blockIdx.y + 1) * 8 < height)
    cloth[at] = 1;
  else
    cloth[at + 1] = 2;
}

// The indices are not known, but no block can stand in for tiles that the grid knows nothing of.
void unknownIndices(int *cloth, const int *starts, int width, int height) {
  weave<<<dim3((width + 63) / 64, (height + 7) / 8), 64>>>(cloth, starts, width, height);
}

void unknownIndicesExchanged(int *cloth, const int *starts, int width, int height) {
  weave<<<dim3((height + 7) / 8, (width + 63) / 64), 64>>>(cloth, starts, width, height);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'weave' is too small in x; with width = 193 and height = 9, 2x4 blocks of 64 threads leave index 192 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:11: note: the grid is (2, 4, 1) here
  // CHECK: :[[@LINE-15]]:3: note: this guard admits values up to 192
}

// Silent: the grid counts on no one size of block, so the caller's may be what makes it enough.
__global__ void clearAtMost(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 0;
}
void blockHandedIn(float *out, int n, int threads) {
  if (n < 65535 * 1024)
    clearAtMost<<<65535, threads>>>(out, n);
}

// The same, where the blocks are numbered through two axes.
__global__ void clearFolded(float *out, int width, int depth) {
  int i = (gridDim.x * blockIdx.y + blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < width * depth)
    out[i] = 0;
}
void foldedGrid(float *out, int width, int depth, int threads) {
  int columns = (65535 + depth - 1) / depth;
  if (width * depth < 65535 * 1024)
    clearFolded<<<dim3(columns, (65535 + columns - 1) / columns), threads>>>(out, width, depth);
}

// The count that the kernel is given is of rows, and a block takes four.
__global__ void sumRows(const float *in, float *sums, int height, int width) {
  int column = 64 * blockIdx.y + threadIdx.x;
  float sum = 0;
  for (int row = 0; row < 4; ++row)
    sum += in[(4 * blockIdx.x + row) * width + column];
  atomicAdd(&sums[column], sum);
}
void rowsOneShort(const float *in, float *sums, int height, int width) {
  sumRows<<<dim3((height + 3) / 4, width / 64), 64>>>(in, sums, height, width);
  sumRows<<<dim3((height - 1) / 4, width / 64), 64>>>(in, sums, height, width);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'sumRows' is too small in x; with height = {{.*}} of 'in' unreached
  // CHECK: :[[@LINE-2]]:13: note: the grid is
  // CHECK: note: through this index, the items that the kernel is given take
}

// Silent: the kernel leaves the image's rim alone, and one more block would only wrap around.
__global__ void inner(const float *in, float *out, int cols, int rows) {
  int tile = cols * 16 * blockIdx.y + 16 * blockIdx.x, left = tile + cols * threadIdx.y;
  int north = tile + threadIdx.x - cols, west = left - 1, east = left + 16;
  if (north < 0 || west < 0 || west >= rows * cols || east >= rows * cols)
    return;
  out[left + threadIdx.x] = in[north] + in[west] + in[east];
}
void tiles(const float *in, float *out, int n) {
  if (n % 16 == 0)
    inner<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(in, out, n, n);
}

// Each thread also writes the element that is half the data further on, so half a grid is enough.
__global__ void both_halves(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    x[i] = 1;
    x[(i + n / 2) % n] = 2;
  }
}
void half_a_grid(float *x, int n) { both_halves<<<((n + 1) / 2 + 255) / 256, 256>>>(x, n); }
// CHECK: :[[@LINE+3]]:{{.*}} warning: this launch of 'both_halves' is too small in x
// CHECK: note: the grid is (2, 1, 1) here
// CHECK: note: this guard admits values up to 1025
void third_of_a_grid(float *x, int n) { both_halves<<<(n / 3 + 255) / 256, 256>>>(x, n); }
