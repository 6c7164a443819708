// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{warning|error|note}}:'
// RUN: %tidy %s -- --cuda-host-only | %{check}
// RUN: %tidy %s -- --cuda-device-only | %{check}

#define GRID_1D(n) ((n) + 127) / 128, 128
#define GRID_2D(w, h) dim3(((w) + 31) / 32, ((h) + 7) / 8), dim3(32, 8)

__global__ void noMultiplier(float *out, int n) {
  int i = blockIdx.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}
void sum(float *out, int n) {
  noMultiplier<<<(n + 127) / 128, 128>>>(out, n);
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'noMultiplier' collide in this launch; with n = 256, thread 1 of block 0 and thread 0 of block 1 both take 'i' = 1 [dimcheck-index-formula]
  // CHECK: :[[@LINE-7]]:7: note: 'i' is computed here
  // CHECK: :[[@LINE-6]]:5: note: both threads use it here
}

__global__ void byGridSize(float *out, int n) {
  int i = blockIdx.x * gridDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}
void wrongMultiplier(float *out, int n) {
  byGridSize<<<GRID_1D(n)>>>(out, n);
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'byGridSize' collide in this launch; with n = 256, thread 2 of block 0 and thread 0 of block 1 both take 'i' = 2 [dimcheck-index-formula]
  // CHECK: :[[@LINE-7]]:7: note: 'i' is computed here
  // CHECK: :[[@LINE-6]]:5: note: both threads use it here
}

// The kernel was written for blocks of 256.
__global__ void staleWidth(float *out, int n) {
  int i = (blockIdx.x << 8) + threadIdx.x;
  if (i < n)
    out[i] = 1;
}
void holes(float *out, int n) {
  staleWidth<<<GRID_1D(n)>>>(out, n);
  // CHECK: :[[@LINE-1]]:3: warning: the index of 'staleWidth' has gaps in this launch; with n = 129, 2 blocks of 128 threads skip 'i' = 128 [dimcheck-index-formula]
  // CHECK: :[[@LINE-7]]:7: note: 'i' is computed here
  // CHECK: :[[@LINE-3]]:16: note: the block is (128, 1, 1) here
  // CHECK: :5:39: note: expanded from macro 'GRID_1D'
}

__global__ void otherBlockDim(float *out, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.x + threadIdx.y;
  if (x < w && y < h)
    out[y * w + x] = 1;
}
void mixedExtents(float *out, int w, int h) {
  otherBlockDim<<<GRID_2D(w, h)>>>(out, w, h);
  // CHECK: :[[@LINE-1]]:3: warning: the index of 'otherBlockDim' has gaps in this launch; with w = 1 and h = 9, 1x2 blocks of 32x8 threads skip 'y' = 8 [dimcheck-index-formula]
  // CHECK: :[[@LINE-7]]:7: note: 'y' is computed here
  // CHECK: :[[@LINE-3]]:19: note: the block is (32, 8, 1) here
  // CHECK: :6:61: note: expanded from macro 'GRID_2D'
}

__global__ void otherBlockIdx(float *out, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.x * blockDim.y + threadIdx.y;
  if (x < w && y < h)
    out[y * w + x] = 1;
}
void mixedAxes(float *out, int w, int h) {
  otherBlockIdx<<<GRID_2D(w, h)>>>(out, w, h);
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'otherBlockIdx' collide in this launch; with w = 256 and h = 256, thread (0, 0) of block (0, 0) and thread (0, 0) of block (0, 1) both take the same index, because the kernel reads another axis in this one's place [dimcheck-index-formula]
  // CHECK: :[[@LINE-5]]:5: note: both threads use it here
}

// The grid has no y extent, but it is columns that are missed, not rows.
__global__ void columnFromY(float *out, int w, int h) {
  int x = blockIdx.y * blockDim.x + threadIdx.x;
  for (int y = threadIdx.y; y < h; y += blockDim.y)
    if (x < w)
      out[y * w + x] = 1;
}
void mixedAxesFlatGrid(float *out) {
  columnFromY<<<4, dim3(16, 16)>>>(out, 64, 64);
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'columnFromY' collide in this launch; thread (0, 0) of block 0 and thread (0, 0) of block 1 both take the same index, because the kernel reads another axis in this one's place [dimcheck-index-formula]
  // CHECK: :[[@LINE-5]]:7: note: both threads use it here
}

__global__ void rowsOfHeight(float *out, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h)
    out[y * h + x] = 1;
}
void wrongRowStride(float *out, int w, int h) {
  rowsOfHeight<<<GRID_2D(w, h)>>>(out, w, h);
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'rowsOfHeight' collide in this launch; with w = 1000 and h = 256, thread (0, 7) of block (8, 0) and thread (0, 0) of block (0, 1) both write element 2048 of 'out' [dimcheck-index-formula]
  // CHECK: :[[@LINE-5]]:5: note: both threads use it here
}

// Silent: the same mistakes do no harm in these launches.
void squareData(float *out, int n) { rowsOfHeight<<<GRID_2D(n, n)>>>(out, n, n); }
void squareBlock(float *out, int w, int h) {
  otherBlockDim<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(out, w, h);
}
void oneBlock(float *out) { noMultiplier<<<1, 128>>>(out, 128); }

__global__ void localId(int *out) {
  int lane = threadIdx.y * blockDim.y + threadIdx.x;
  out[blockIdx.x * blockDim.x * blockDim.y + lane] = lane;
}
void wrongLinearisation(int *out) {
  localId<<<10, dim3(32, 4)>>>(out);
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'localId' collide in this launch; thread (4, 0) of block 0 and thread (0, 1) of block 0 both write element 4 of 'out' [dimcheck-index-formula]
  // CHECK: :[[@LINE-5]]:3: note: both threads use it here
}

__global__ void strideByBlock(float *out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x)
    out[i] += 1;
}
void shortLoopStride(float *out, int n) {
  strideByBlock<<<32, 128>>>(out, n);
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'strideByBlock' collide in this launch; with n = 256, thread 0 of block 0 and thread 0 of block 1 both take 'i' = 128 [dimcheck-index-formula]
  // CHECK: :[[@LINE-6]]:12: note: 'i' is computed here
  // CHECK: :[[@LINE-6]]:5: note: both threads use it here
}

__global__ void strideTooFar(float *out, int n) {
  for (int i = threadIdx.x; i < n; i += 256)
    out[i] += 1;
}
void longLoopStride(float *out, int n) {
  strideTooFar<<<1, 128>>>(out, n);
  // CHECK: :[[@LINE-1]]:3: warning: the index of 'strideTooFar' has gaps in this launch; with n = 257, one block of 128 threads skips 'i' = 128 [dimcheck-index-formula]
  // CHECK: :[[@LINE-6]]:12: note: 'i' is computed here
  // CHECK: :[[@LINE-3]]:21: note: the block is (128, 1, 1) here
}

// Elements are counted twice, though the only store is atomic.
__global__ void histogram(const unsigned char *in, int n, int *bins) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x)
    atomicAdd(&bins[in[i]], 1);
}
void countedTwice(const unsigned char *in, int n, int *bins) {
  histogram<<<64, 256>>>(in, n, bins);
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'histogram' collide in this launch; with n = 256, thread 64 of block 0 and thread 0 of block 0 both take 'i' = 64 [dimcheck-index-formula]
  // CHECK: :[[@LINE-6]]:12: note: 'i' is computed here
  // CHECK: :[[@LINE-6]]:5: note: both threads use it here
}

__global__ void fourEach(float *out, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x * 4;
  for (int k = 0; k < 4; ++k)
    if (first + k < n)
      out[first + k] = 1;
}
void unscaledBlock(float *out, int n) {
  fourEach<<<(n + 511) / 512, 128>>>(out, n);
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'fourEach' collide in this launch; with n = 1000, thread 32 of block 0 and thread 0 of block 1 both take index 128 [dimcheck-index-formula]
  // CHECK: :[[@LINE-5]]:7: note: both threads use it here
}

// Silent: interleaving the blocks is unusual, but gives each thread its own index.
__global__ void interleaved(float *out, int n) {
  int i = threadIdx.x * gridDim.x + blockIdx.x;
  if (i < n)
    out[i] = 1;
}
void transposedNumbering(float *out, int n) { interleaved<<<GRID_1D(n)>>>(out, n); }

// Silent: column-major.
__global__ void columnMajor(float *out, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h)
    out[x * h + y] = 1;
}
void fortranOrder(float *out, int w, int h) { columnMajor<<<GRID_2D(w, h)>>>(out, w, h); }

// Silent: a pitch is the caller's promise.
__global__ void pitched(float *out, int w, int h, int pitch) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h)
    out[y * pitch + x] = 1;
}
void freePitch(float *out, int w, int h, int pitch) {
  pitched<<<GRID_2D(w, h)>>>(out, w, h, pitch);
}

// Silent: a warp shares a row on purpose.
__global__ void rowSums(const float *in, float *sums, int rows) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  if (row >= rows)
    return;
  float sum = in[row * 32 + threadIdx.x % 32];
  for (int step = 16; step; step /= 2)
    sum += __shfl_xor_sync(~0u, sum, step);
  sums[row] = sum;
}
void warpPerRow(const float *in, float *sums, int rows) {
  rowSums<<<(rows + 3) / 4, 128>>>(in, sums, rows);
}

// Silent: tiles overlap by their halo, and only the inner threads store.
__global__ void haloed(const float *in, float *out, int n) {
  __shared__ float tile[128];
  int i = blockIdx.x * 126 + threadIdx.x - 1;
  tile[threadIdx.x] = i >= 0 && i < n ? in[i] : 0;
  __syncthreads();
  if (threadIdx.x > 0 && threadIdx.x < 127 && i < n)
    out[i] = tile[threadIdx.x - 1] + tile[threadIdx.x + 1];
}
void overlappingTiles(const float *in, float *out, int n) {
  haloed<<<(n + 125) / 126, 128>>>(in, out, n);
}

// Silent: one colour of a red-black sweep.
__global__ void everyOther(float *cells, int n, int colour) {
  int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + colour;
  if (i < n)
    cells[i] += 1;
}
void redBlack(float *cells, int n) {
  everyOther<<<GRID_1D(n / 2 + 1)>>>(cells, n, 0);
  everyOther<<<GRID_1D(n / 2 + 1)>>>(cells, n, 1);
}

// Silent: the diagonal.
__global__ void addToDiagonal(float *matrix, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    matrix[i * n + i] += 1;
}
void diagonal(float *matrix, int n) { addToDiagonal<<<GRID_1D(n)>>>(matrix, n); }

// Silent: all threads raise the same flag.
__global__ void anyNegative(const float *in, int n, bool *found) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && in[i] < 0)
    *found = true;
}
void sharedFlag(const float *in, int n, bool *found) { anyNegative<<<GRID_1D(n)>>>(in, n, found); }

// Silent: a polynomial product adds several terms to one coefficient, atomically.
__global__ void multiply(const float *a, const float *b, float *product, int n) {
  int power = blockIdx.x + threadIdx.x;
  if (power < n)
    atomicAdd(&product[power], a[blockIdx.x] * b[threadIdx.x]);
}
void convolution(const float *a, const float *b, float *product) {
  multiply<<<64, 64>>>(a, b, product, 127);
}

__global__ void belowHalo(float *image, int width) {
  int row = (blockIdx.y - 1) * 8 + threadIdx.y;
  int column = blockIdx.x * 8 + threadIdx.x;
  image[(row + 8) * width + column] = 0;
}

void halo(float *image, int width, int height) {
  belowHalo<<<dim3(width / 8, height / 8), dim3(8, 8)>>>(image, width);
}

// The unsigned row wraps on its way to -8, and that is no overflow.
void haloExchanged(float *image, int width, int height) {
  belowHalo<<<dim3(height / 8, width / 8), dim3(8, 8)>>>(image, width);
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'belowHalo' collide in this launch; with width = 256 and height = 3072, thread (0, 3) of block (160, 0) and thread (0, 0) of block (0, 1) both write element 2048 of 'image' [dimcheck-index-formula]
  // CHECK: :[[@LINE-11]]:3: note: both threads use it here
}

// Silent: the columns are a window of a square matrix, which the caller fits into it.
__global__ void clearWindow(float *matrix, int side, int first, int columns) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int column = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < side && column < columns)
    matrix[row * side + first + column] = 0;
}
void window(float *matrix, int side, int first, int columns) {
  dim3 grid((side + 15) / 16, (columns + 15) / 16);
  clearWindow<<<grid, dim3(16, 16)>>>(matrix, side, first, columns);
}

// Silent: that a plane has eight rows at most is the caller's promise.
__global__ void clearPlanes(float *planes, int width) {
  int x = blockIdx.x * 32 + threadIdx.x;
  if (x < width)
    planes[blockIdx.z * width * 8 + blockIdx.y * width + x] = 0;
}
void fixedPlane(float *planes, int width, int rows, int count) {
  clearPlanes<<<dim3((width + 31) / 32, rows, count), 32>>>(planes, width);
}

// Silent: a block takes a particle, and its threads take the later ones.
__global__ void pairForces(float *force, const float *place, int count) {
  for (int i = blockIdx.x; i < count; i += gridDim.x)
    for (int j = i + 1 + threadIdx.x; j < count; j += blockDim.x)
      atomicAdd(&force[j], place[j] - place[i]);
}
void allPairs(float *force, const float *place, int count) {
  pairForces<<<108, 32>>>(force, place, count);
}

// Each row has its own run of columns, so another row's threads do not make up for a long stride.
__global__ void upperHalf(float *matrix, int n, int) {
  for (int i = blockIdx.x; i < n; i += gridDim.x)
    for (int j = i + 1 + threadIdx.x; j < n; j += 2 * blockDim.x)
      matrix[i * n + j] = 1;
}
__global__ void upperHalf(float *matrix, int n) {
  for (int i = blockIdx.x; i < n; i += gridDim.x)
    for (int j = i + 1 + threadIdx.x; j < n; j += blockDim.x)
      matrix[i * n + j] = 1;
}
void triangles(float *matrix, int n) {
  upperHalf<<<108, 32>>>(matrix, n, 0);
  // CHECK: :[[@LINE-1]]:3: warning: the index of 'upperHalf' has gaps in this launch; with n = 34, 108 blocks of 32 threads skip element 33 of 'matrix'
  // CHECK: note: 'j' is computed here
  // CHECK: note: the block is (32, 1, 1) here
  upperHalf<<<108, 32>>>(matrix, n);
}

struct Packed {
  unsigned long long offset : 48, count : 16;
};

__global__ void bitFields(Packed *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  out[i].offset = i;
  out[i].count = 1;
}

void storesBitFields(Packed *out, int n) { bitFields<<<GRID_1D(n)>>>(out, n); }
