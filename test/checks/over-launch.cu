// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{warning|error|note}}:'
// RUN: %tidy %s -- | %{check}
// RUN: %if dimcheck %{ %outcomes %s %}

#include <algorithm>
#include <vector>

__global__ void clear(float *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    data[i] = 0;
}

// At huge sizes the index wraps around to the data, which is no work.
void undivided(float *data, int n) {
  clear<<<n, 256>>>(data, n); // over-launch: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is about 256 times too large in x; with n = 100003, 99612 of its 100003 blocks along that axis have no work [dimcheck-over-launch]
  // CHECK: :[[@LINE-2]]:11: note: 'n' is (100003, 1, 1) here
  // CHECK: :[[@LINE-9]]:3: note: they fail this guard
}
void fromBytes(float *data, int n) {
  size_t bytes = n * sizeof(float);
  clear<<<(bytes + 255) / 256, 256>>>(data, n); // over-launch: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is about 4 times too large in x; with n = 100003, 1172 of its 1563 blocks along that axis have no work [dimcheck-over-launch]
  // CHECK: :[[@LINE-2]]:11: note: the grid is (1563, 1, 1) here
  // CHECK: :[[@LINE-16]]:3: note: they fail this guard
}
void misplacedParenthesis(float *data, int n) {
  clear<<<n + 255 / 256, 256>>>(data, n); // over-launch: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is about 256 times too large in x; with n = 100003, 99612 of its 100003 blocks along that axis have no work [dimcheck-over-launch]
  // CHECK: :[[@LINE-2]]:11: note: the grid is (100003, 1, 1) here
  // CHECK: :[[@LINE-22]]:3: note: they fail this guard
}
void countOfThreads(float *data, int n) {
  clear<<<(n + 255) / 256 * 256, 256>>>(data, n); // over-launch: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is about 256 times too large in x; with n = 100003, 99705 of its 100096 blocks along that axis have no work [dimcheck-over-launch]
  // CHECK: :[[@LINE-2]]:11: note: the grid is (100096, 1, 1) here
  // CHECK: :[[@LINE-28]]:3: note: they fail this guard
}
void otherDivisor(float *data, int n) {
  clear<<<(n + 127) / 128, 256>>>(data, n); // over-launch: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is about 2 times too large in x; with n = 67108941, 262144 of its 524289 blocks along that axis have no work [dimcheck-over-launch]
  // CHECK: :[[@LINE-2]]:11: note: the grid is (524289, 1, 1) here
  // CHECK: :[[@LINE-34]]:3: note: they fail this guard
}
void anyBlock(float *data, int n, int threads) {
  clear<<<(4 * n + threads - 1) / threads, threads>>>(data, n); // over-launch: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is about 4 times too large in x; with n = 100003 and threads = 256, 1172 of its 1563 blocks along that axis have no work [dimcheck-over-launch]
  // CHECK: :[[@LINE-2]]:11: note: the grid is (1563, 1, 1) here
  // CHECK: :[[@LINE-40]]:3: note: they fail this guard
}
void forAllElements(float *data, int rows, int columns) {
  clear<<<(rows * columns + 255) / 256, 256>>>(data, rows); // over-launch: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is about 262145 times too large in x; with rows = 1 and columns = 67108941, 262144 of its 262145 blocks along that axis have no work [dimcheck-over-launch]
  // CHECK: :[[@LINE-2]]:11: note: the grid is (262145, 1, 1) here
  // CHECK: :[[@LINE-46]]:3: note: they fail this guard
}
void constantCount(float *data) {
  constexpr int Count = 5000;
  clear<<<Count, 256>>>(data, Count); // over-launch: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is about 250 times too large in x; 4980 of its 5000 blocks along that axis have no work [dimcheck-over-launch]
  // CHECK: :[[@LINE-3]]:17: note: 'Count' is (5000, 1, 1) here
  // CHECK: :[[@LINE-53]]:3: note: they fail this guard
}
void constantBytes(float *data) {
  constexpr int Count = 5000;
  clear<<<(Count * sizeof(float) + 255) / 256, 256>>>(data, Count); // over-launch: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is about 4 times too large in x; 59 of its 79 blocks along that axis have no work [dimcheck-over-launch]
  // CHECK: :[[@LINE-2]]:11: note: the grid is (79, 1, 1) here
  // CHECK: :[[@LINE-60]]:3: note: they fail this guard
}

void exact(float *data, int n) {
  clear<<<(n + 255) / 256, 256>>>(data, n); // over-launch: clean
}
void oneSpare(float *data, int n) {
  clear<<<n / 256 + 2, 256>>>(data, n); // over-launch: clean
}
// Silent: a fixed grid serves all sizes up to its own.
void fixed(float *data) {
  clear<<<1024, 256>>>(data, 3000); // over-launch: clean
}
// Silent: one grid serves two arrays, of which either may be the longer.
void longerOfTwo(float *data, int n, int m) {
  clear<<<(std::max(n, m) + 255) / 256, 256>>>(data, n); // over-launch: clean
}
void nextPowerOfTwo(float *data, int n) {
  int padded = 256;
  while (padded < n)
    padded *= 2;
  clear<<<padded / 256, 256>>>(data, n); // over-launch: clean
}
// Nothing says how the two relate.
void separateInputs(float *data, int bytes, int n) {
  clear<<<(bytes + 255) / 256, 256>>>(data, n); // over-launch: undecided
}

__global__ void clearQuads(float4 *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i * 4 < n)
    data[i] = {};
}
void vectors(float4 *data, int n) {
  clearQuads<<<(n + 255) / 256, 256>>>(data, n); // over-launch: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clearQuads' is about 4 times too large in x; with n = 67108941, 196608 of its 262145 blocks along that axis have no work [dimcheck-over-launch]
  // CHECK: :[[@LINE-2]]:16: note: the grid is (262145, 1, 1) here
  // CHECK: :[[@LINE-7]]:3: note: they fail this guard
}

__global__ void warpPerRow(float *data, int rows) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  if (row >= rows)
    return;
  data[row * 32 + threadIdx.x % 32] = 0;
}
void blockPerRow(float *data, int rows) {
  warpPerRow<<<rows, 128>>>(data, rows); // over-launch: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'warpPerRow' is about 4 times too large in x; with rows = 100003, 75002 of its 100003 blocks along that axis have no work [dimcheck-over-launch]
  // CHECK: :[[@LINE-2]]:16: note: 'rows' is (100003, 1, 1) here
  // CHECK: :[[@LINE-8]]:3: note: they fail this guard
}

__global__ void clearImage(float *image, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h)
    image[y * w + x] = 0;
}
void undividedRows(float *image, int w, int h) {
  clearImage<<<dim3((w + 31) / 32, h), dim3(32, 8)>>>(image, w, h); // over-launch: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clearImage' is about 8 times too large in y; with w = 4099 and h = 4099, 3586 of its 4099 blocks along that axis have no work [dimcheck-over-launch]
  // CHECK: :[[@LINE-2]]:16: note: the grid is (129, 4099, 1) here
  // CHECK: :[[@LINE-7]]:3: note: they fail this guard
}
// Silent: the axis that is too long at this size is right at another.
void squareGrid(float *image, int w, int h) {
  int side = (std::max(w, h) + 15) / 16;
  clearImage<<<dim3(side, side), dim3(16, 16)>>>(image, w, h); // over-launch: clean
}

// All blocks add to the total, but most add zero.
__global__ void total(float *sum, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(sum, i < n ? in[i] : 0);
}
void reduction(float *sum, const float *in, int n) {
  total<<<n, 128>>>(sum, in, n); // over-launch: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'total' is about 128 times too large in x; with n = 100003, 99221 of its 100003 blocks along that axis have no work [dimcheck-over-launch]
  // CHECK: :[[@LINE-2]]:11: note: 'n' is (100003, 1, 1) here
  // CHECK: :[[@LINE-6]]:18: note: they fail this guard
}

__global__ void strided(float *data, size_t n) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    data[i] = 0;
}
void strideHasNothingLeft(float *data, size_t n) {
  strided<<<n, 256>>>(data, n); // over-launch: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'strided' is about 256 times too large in x; with n = 100003, 99612 of its 100003 blocks along that axis have no work [dimcheck-over-launch]
  // CHECK: :[[@LINE-2]]:13: note: 'n' is (100003, 1, 1) here
  // CHECK: :[[@LINE-7]]:58: note: they fail this guard
}
void capped(float *data, size_t n) {
  strided<<<std::min<size_t>(n, 65535), 256>>>(data, n); // over-launch: clean
}
void persistent(float *data, size_t n) {
  int processors;
  cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
  strided<<<processors * 8, 256>>>(data, n); // over-launch: clean
}

__global__ void lowerTriangle(float *matrix, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (y < n && x < y)
    matrix[y * n + x] = 0;
}
void triangular(float *matrix, int n) {
  lowerTriangle<<<dim3((n + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>(matrix, n); // over-launch: undecided
}

__global__ void ragged(float *data, const int *lengths, int longest) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < lengths[blockIdx.y])
    data[blockIdx.y * longest + i] = 0;
}
void longestOfBatch(float *data, const int *lengths, int longest, int batch) {
  ragged<<<dim3((longest + 127) / 128, batch), 128>>>(data, lengths, longest); // over-launch: undecided
}

// Silent: the blocks past the data clear the padding.
__global__ void pad(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i];
  else if (i < 4 * n)
    out[i] = 0;
}
void padding(float *out, const float *in, int n) {
  pad<<<(4 * n + 255) / 256, 256>>>(out, in, n); // over-launch: clean
}

// Silent: each level of a pyramid has the grid of the first.
void levels(float *data, int n) {
  for (int count = n; count > 0; count /= 2)
    clear<<<(n + 255) / 256, 256>>>(data, count); // over-launch: clean
}

// Silent: a grid for the whole buffer, of which a part is in use.
void capacity(float *data, int used) {
  if (used <= 1 << 20)
    clear<<<(1 << 20) / 256, 256>>>(data, used); // over-launch: clean
}

// Silent: the grid is sized for the longest row.
void longestRow(float *data, const std::vector<int> &lengths) {
  int longest = *std::max_element(lengths.begin(), lengths.end());
  for (int length : lengths)
    clear<<<(longest + 255) / 256, 256>>>(data, length); // over-launch: undecided
}

// Silent: the radius is a separate input, and may be as large as the grid.
__global__ void withinRadius(float *data, int n, int squared) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && i * i <= squared)
    data[i] = 0;
}
void anyRadius(float *data, int n, int squared) {
  withinRadius<<<(n + 31) / 32, 32>>>(data, n, squared); // over-launch: clean
}

// Silent: the data outgrows a number of blocks that the caller adds, insists on or gives instead.
void callersBlocks(float *data, int n, int given) {
  int needed = (n + 255) / 256;
  clear<<<needed + given, 256>>>(data, n);             // over-launch: undecided
  clear<<<std::max(needed, given), 256>>>(data, n);    // over-launch: clean
  clear<<<given > 0 ? given : needed, 256>>>(data, n); // over-launch: undecided
}

// Whatever sizes a test that is out of sight lets through, the grid is too large for them.
void validate(int n);
void roundedNotDivided(float *data, int n) {
  validate(n);
  clear<<<(n + 255) / 256 * 256, 256>>>(data, n); // over-launch: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is about 256 times too large in x
  // CHECK: note:
  // CHECK: note:

  // Silent: the test may leave only the sizes at which this has one block.
  clear<<<(n + 63) / 64, 256>>>(data, n); // over-launch: undecided
}

__global__ void clearAll(float *data, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    data[i] = 0;
}
// The caller's number of blocks has nothing to do with the data.
void chosen(float *data, int n, int options, int wanted) {
  int blocks = options > 1 ? wanted : (n + 255) / 256;
  int count = options > 0 ? n : 1000;
  if (options > 2)
    clearAll<<<blocks, 256>>>(data, count); // over-launch: undecided
}
// With little memory the subtraction wraps, and does so for the guard too.
void batch(float *data, int n, size_t memory) {
  size_t count = (memory - 4096) / 64;
  count = count < 32 ? 32 : count;
  count = count > size_t(n) ? n : count;
  clear<<<(count + 31) / 32, 32>>>(data, count); // over-launch: clean
}

__global__ void scanRows(float *data, long total, long length) {
  for (long row = blockIdx.x * blockDim.x + threadIdx.x; row < total / length; row += gridDim.x * blockDim.x)
    data[row * length] = 0;
}
// The two arrays may be of one size.
void twoTotals(float *data, long totalIn, long totalOut, long length) {
  scanRows<<<(totalIn / length + 255) / 256, 256>>>(data, totalOut, length); // over-launch: undecided
}
