// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{warning|error|note}}:'
// RUN: %tidy %s -- --cuda-host-only | %{check}
// RUN: %tidy %s -- --cuda-device-only | %{check}

__global__ void relu(float *values, int count) {
  int i = threadIdx.x + blockIdx.x * blockDim.x;
  if (i < count)
    values[i] = fmaxf(values[i], 0);
}

__global__ void shade(uchar4 *pixels, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height)
    pixels[y * width + x] = make_uchar4(x, y, 0, 255);
}

void runTimeSize(float *values, int count) {
  const int threads = 128, blocks = (count + threads - 1) / threads;
  relu<<<threads, blocks>>>(values, count);
  // CHECK: :[[@LINE-1]]:3: warning: the grid and block of this launch of 'relu' are exchanged; with count = 131073, the block has 1025 threads, and the limit is 1024 [dimcheck-swapped-launch]
  // CHECK: :[[@LINE-3]]:28: note: 'blocks' is (1025, 1, 1) here
}

void constantSize(uchar4 *pixels) {
  dim3 block(16, 16), grid(1920 / 16, (1080 + 15) / 16);
  shade<<<block, grid>>>(pixels, 1920, 1080);
  // CHECK: :[[@LINE-1]]:3: warning: the grid and block of this launch of 'shade' are exchanged; the block has 8160 threads, and the limit is 1024 [dimcheck-swapped-launch]
  // CHECK: :[[@LINE-3]]:23: note: 'grid' is (120, 68, 1) here
}

// The names are in the right order, and the values are not.
void misleadingNames(float *values) {
  const int count = 1 << 22, grid = 256, block = count / grid;
  relu<<<grid, block>>>(values, count);
  // CHECK: :[[@LINE-1]]:3: warning: the grid and block of this launch of 'relu' are exchanged; the block has 16384 threads, and the limit is 1024 [dimcheck-swapped-launch]
  // CHECK: :[[@LINE-3]]:42: note: 'block' is (16384, 1, 1) here
}

// Both shapes are legal, but the kernel is written for blocks of 64.
__global__ void fixedWidth(float *values, int count) {
  int i = blockIdx.x * 64 + threadIdx.x;
  if (i < count)
    values[i] = 0;
}
void legalBothWays(float *values) {
  fixedWidth<<<64, 10>>>(values, 640);
  // CHECK: :[[@LINE-1]]:3: warning: the grid and block of this launch of 'fixedWidth' are exchanged; it runs 64 blocks of 10 threads, and the kernel fits only the reverse [dimcheck-swapped-launch]
  // CHECK: :[[@LINE-2]]:20: note: the block is (10, 1, 1) here
}

void throughApi(float *values, int count) {
  void *arguments[] = {&values, &count};
  cudaLaunchKernel((void *)relu, dim3(256), dim3((count + 255) / 256), arguments, 0, nullptr);
  // CHECK: :[[@LINE-1]]:3: warning: the grid and block of this launch of 'relu' are exchanged; with count = 262145, the block has 1025 threads, and the limit is 1024 [dimcheck-swapped-launch]
  // CHECK: :[[@LINE-2]]:45: note: the block is (1025, 1, 1) here
}

// Silent: the names are exchanged, and the values are right.
void namesAreNoEvidence(float *values, int count) {
  int block = (count + 255) / 256, grid = 256;
  relu<<<block, grid>>>(values, count);
}

// Silent: it covers the data either way.
void harmless(float *values) { relu<<<256, 4>>>(values, 1024); }

// Silent: a fixed grid, whose small block is capped.
void cappedBlock(float *values, int count) {
  if (count > 0 && count <= 65536)
    relu<<<64, (count + 63) / 64>>>(values, count);
}

// One block that is too large is a limit, not a swap.
void singleBlock(float *values) {
  relu<<<1, 5000>>>(values, 5000);
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'relu': the block has 5000 threads, and the limit is 1024 [dimcheck-launch-limits]
  // CHECK: :[[@LINE-2]]:13: note: the block is (5000, 1, 1) here
}

// The exchange would not be legal either.
void wrongBothWays(float *values) {
  relu<<<2048, 2048>>>(values, 1 << 22);
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'relu': the block has 2048 threads, and the limit is 1024 [dimcheck-launch-limits]
  // CHECK: :[[@LINE-2]]:16: note: the block is (2048, 1, 1) here
}

__global__ void scaleRow(float *data, int columns) {
  for (int column = threadIdx.x; column < columns; column += 128)
    data[blockIdx.x * columns + column] *= 2;
}

// The kernel's stride shows which size was meant as the block.
void strideIsTheGrid(float *data, int rows, int columns) {
  scaleRow<<<128, rows>>>(data, columns);
  // CHECK: :[[@LINE-1]]:3: warning: the grid and block of this launch of 'scaleRow' are exchanged; with rows = 1025, the block has 1025 threads, and the limit is 1024 [dimcheck-swapped-launch]
  // CHECK: :[[@LINE-2]]:19: note: 'rows' is (1025, 1, 1) here
}

__global__ void scaleInSteps(float *data, int columns) {
  for (int step = 0; step < (columns + 127) / 128; ++step)
    if (int column = step * 128 + threadIdx.x; column < columns)
      data[blockIdx.x * columns + column] *= 2;
}

void stepIsTheGrid(float *data, int rows, int columns) {
  scaleInSteps<<<128, rows>>>(data, columns);
  // CHECK: :[[@LINE-1]]:3: warning: the grid and block of this launch of 'scaleInSteps' are exchanged; with rows = 1025, the block has 1025 threads, and the limit is 1024 [dimcheck-swapped-launch]
  // CHECK: :[[@LINE-2]]:23: note: 'rows' is (1025, 1, 1) here
}

// A block that is clamped always fits.
void clampedBlock(float *values, int count) {
  int threads = count < 256 ? count : 256;
  relu<<<threads, (count + 255) / 256>>>(values, count);
  // CHECK: :[[@LINE-1]]:3: warning: the grid and block of this launch of 'relu' are exchanged; with count = 262145, the block has 1025 threads, and the limit is 1024 [dimcheck-swapped-launch]
  // CHECK: :[[@LINE-2]]:19: note: the block is (1025, 1, 1) here
}

// The witness is a count that is large, and not one below zero.
void difference(float *values, int total, int padding) {
  int count = total - padding;
  dim3 threads(256);
  relu<<<threads, (count + threads.x - 1) / threads.x>>>(values, count);
  // CHECK: :[[@LINE-1]]:3: warning: the grid and block of this launch of 'relu' are exchanged; {{.*}} the block has 1025 threads
  // CHECK: :[[@LINE-2]]:{{.*}} note:
}

// Exchanged, this would be free of faults only because the kernel would do nothing.
__global__ void pairsOfWarp(float *values, int count) {
  if (blockDim.x != 32)
    return;
  int i = blockIdx.x * 32 + threadIdx.x;
  if (i < count)
    values[i] = 0;
}
void forOneWarp(float *values) {
  pairsOfWarp<<<64, 32>>>(values, 4000);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'pairsOfWarp' is too small in x
  // CHECK: note: the grid is (64, 1, 1) here
  // CHECK: note: this guard admits values up to 3999
}
