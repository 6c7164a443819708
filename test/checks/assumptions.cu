// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{warning|error|note}}:'
// RUN: %tidy %s -- | %{check}

// What working programs take for granted, each beside the mistake that it resembles.

__global__ void clear(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 0;
}

void warmUp(float *out) {
  clear<<<1, 1>>>(out, 4096);
  clear<<<16, 256>>>(out, 4096);
}

void nothingFollows(float *out) {
  clear<<<1, 1>>>(out, 4096);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; one block of one thread leaves 'i' = 1 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:11: note: the grid is (1, 1, 1) here
  // CHECK: :8:3: note: this guard admits values up to 4095
}

__global__ void sloppyGuard(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > n)
    return;
  out[i] = 0;
}

// If element n exists the grid misses it at round sizes, and if not the guard lets it be written.
void limitItselfIsNotWanted(float *out, int n) { sloppyGuard<<<(n + 63) / 64, 64>>>(out, n); }
// CHECK: :[[@LINE-1]]:50: warning: this launch of 'sloppyGuard' runs past a buffer; with n = 1, thread 1 of block 0 writes element 1 of 'out', but the grid is sized for 1 item [dimcheck-bounds-guard]
// CHECK: :[[@LINE-8]]:3: note: this guard admits its limit too
// CHECK: :[[@LINE-3]]:{{[0-9]+}}: note: the grid is (1, 1, 1) here

void roomyBuffer() {
  float *out;
  cudaMalloc(&out, 1 << 20);
  sloppyGuard<<<4, 64>>>(out, 256);
}

__global__ void sumTiles(float *out, const float *in, int depth) {
  int row = blockIdx.x * 16 + threadIdx.x;
  for (int start = 0; start < depth; start += 16)
    out[row] += in[row * depth + start + 15];
}

// The grid is not rounded up for either size, so both are taken as whole tiles.
void wholeTiles(float *out, int rows, int depth) {
  float *in;
  cudaMalloc(&in, sizeof(float) * rows * depth);
  sumTiles<<<rows / 16, 16>>>(out, in, depth);
}

__global__ void stageWindow(float *out, const float *in, int n) {
  __shared__ float window[96];
  int first = blockIdx.x * blockDim.x;
  for (int k = threadIdx.x; k < 96; k += blockDim.x)
    if (first + k < n)
      window[k] = in[first + k];
  __syncthreads();
  out[first + threadIdx.x] = window[threadIdx.x];
}

// Neighbouring blocks load overlapping windows.
void overlappingLoads(float *out, float *in, int n) { stageWindow<<<n / 64, 64>>>(out, in, n); }

__global__ void clearFolded(float *out, int n) {
  int i = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 0;
}

// For a huge n, the index of a second row of blocks wraps below zero.
void foldedKernelInOneRow(float *out, int n) { clearFolded<<<(n + 127) / 128, 128>>>(out, n); }

__global__ void packWords(unsigned *out, int bits) {
  int first = 32 * ((blockIdx.x * blockDim.x + threadIdx.x) / 32);
  if (first < bits && threadIdx.x % 32 == 0)
    out[first / 32] = 0;
}

void wholeWords(unsigned *out, int bits) { packWords<<<(bits / 32 + 3) / 4, 128>>>(out, bits); }

__global__ void clearRows(float *out, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width)
    out[y * width + x] = 0;
}

void oneBlockForEachRow(float *out, int width, int height) {
  clearRows<<<dim3((width + 31) / 32, height), 32>>>(out, width);
}

void oneStripOfTiles(float *out, int width) {
  clearRows<<<(width + 15) / 16, dim3(16, 16)>>>(out, width);
  // CHECK: :[[@LINE-1]]:3: warning: 'clearRows' indexes in x and y, but its grid has no y extent; it runs only 16 rows of threads [dimcheck-missing-axis]
  // CHECK: :[[@LINE-2]]:15: note: the grid is (16, 1, 1) here
  // CHECK: :[[@LINE-13]]:11: note: the row comes from 'blockIdx.y' here
}

__global__ void stageWarps(float *out) {
  extern __shared__ float staged[];
  staged[blockDim.x + threadIdx.x / 32] = 0;
  out[threadIdx.x] = staged[threadIdx.x];
}

void warpSizeFromElsewhere(float *out, int lanes) {
  stageWarps<<<1, 256, (256 + 256 / lanes) * sizeof(float)>>>(out);
}

__global__ void paint(char *rgb, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    rgb[i] = 1;
    rgb[i + 1] = 2;
  }
}

void itemsOverlap(char *rgb, int n) {
  paint<<<(n + 63) / 64, 64>>>(rgb, n);
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'paint' collide in this launch; with n = 256, thread 0 of block 0 and thread 1 of block 0 both write element 1 of 'rgb' [dimcheck-index-formula]
  // CHECK: :[[@LINE-10]]:7: note: the index is computed here
  // CHECK: :[[@LINE-8]]:5: note: both threads use it here
}

__global__ void rowPerWarp(float *out, int rows) {
  int row = blockIdx.x * 2 + threadIdx.x / 32;
  if (row < rows && threadIdx.x % 32 == 0)
    out[row] += 1;
}

void warpsMatch(float *out, int rows) { rowPerWarp<<<(rows + 1) / 2, 64>>>(out, rows); }

void moreWarpsThanNumbered(float *out, int rows) {
  rowPerWarp<<<(rows + 1) / 2, 128>>>(out, rows);
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'rowPerWarp' collide in this launch; with rows = 256, thread 64 of block 0 and thread 0 of block 1 both take 'row' = 2 [dimcheck-index-formula]
  // CHECK: :[[@LINE-10]]:7: note: 'row' is computed here
  // CHECK: :[[@LINE-9]]:5: note: both threads use it here
}

__global__ void clearTiles(float *out, int width) {
  out[(blockIdx.y * 16 + threadIdx.y) * width + blockIdx.x * 16 + threadIdx.x] = 0;
}

void unguardedTiles(float *out, int width, int height) {
  clearTiles<<<dim3(width / 16, height / 16), dim3(16, 16)>>>(out, width);
}

void unguardedTilesExchanged(float *out, int width, int height) {
  clearTiles<<<dim3(height / 16, width / 16), dim3(16, 16)>>>(out, width);
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'clearTiles' collide in this launch; with width = 256 and height = 3072, thread (0, 5) of block (176, 0) and thread (0, 0) of block (0, 1) both write element 4096 of 'out' [dimcheck-index-formula]
  // CHECK: :[[@LINE-10]]:3: note: both threads use it here
}

__global__ void clearPitched(char *out, size_t pitch, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if ((x < width) & (y <= height))
    out[y * pitch + x] = 0;
}

void pitchedRowTooMany(int width, int height) {
  char *out;
  size_t pitch;
  cudaMallocPitch(&out, &pitch, width, height);
  clearPitched<<<dim3((width + 7) / 8, (height + 7) / 8), dim3(8, 8)>>>(out, pitch, width, height);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clearPitched' runs past a buffer; with width = 1 and height = 1, thread (0, 1) of block 0 writes element 512 of 'out', which has 512 [dimcheck-bounds-guard]
  // CHECK: :[[@LINE-9]]:5: note: no guard stops that thread before this access
  // CHECK: :[[@LINE-4]]:3: note: the buffer gets its size here
  // CHECK: :[[@LINE-4]]:18: note: the grid is (1, 1, 1) here
}

__global__ void copyByAssembly(int *out) {
  int value;
  asm("mov.u32 %0, %1;" : "=r"(value) : "r"(threadIdx.x));
  out[threadIdx.x] = value;
}

void bareAssemblyOperands(int *out) { copyByAssembly<<<1, 32>>>(out); }

__global__ void stageRows(const uint4 *in, int width) {
  extern __shared__ uint4 rows[];
  if (threadIdx.x * 8 < width)
    rows[threadIdx.y * width / 8 + threadIdx.x] = in[threadIdx.x];
}

// A cap on the width does not say that it may end within a vector of eight.
void cappedWidth(const uint4 *in, int width) {
  if (width <= 256)
    stageRows<<<1, dim3(32, 4), 4 * width * 2>>>(in, width);
}
