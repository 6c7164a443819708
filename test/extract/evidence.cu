// RUN: %outcomes %s

// What counts as a statement of how far the data goes, where a plain guard does not give one.

#include "Inputs/clear.cuh"
#include <cassert>

__global__ void invert(float *image, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  image[y * width + x] = -image[y * width + x];
}
void rowHasRoom(float *image, int width, int height) {
  assert(width % 8 == 0 && height % 8 == 0);
  float *own;
  cudaMalloc(&own, sizeof(float) * width * height);
  dim3 block(8, 8);
  invert<<<dim3(width / 8, height / 8), block>>>(own, width);         // grid-coverage: clean
  invert<<<dim3((width - 1) / 8, height / 8), block>>>(image, width); // grid-coverage: finding
}

__global__ void planes(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = out[n + i];
}
void nextPlaneStartsAtN(float *out, int n) {
  planes<<<(n - 1) / 64, 64>>>(out, n); // grid-coverage: finding
}

__global__ void wrapAround(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[(i + n - 1) % n];
}
void loadThatWrapsFillsNothing(int n) {
  float *in, *out;
  cudaMalloc(&in, n * sizeof(float));
  cudaMalloc(&out, n * sizeof(float));
  wrapAround<<<(n - 1) / 64, 64>>>(out, in, n); // grid-coverage: finding
}

__global__ void eachRow(float *out, int rows) { out[blockIdx.x * 32 + threadIdx.x] = 0; }
void matchingCountProvesNothing(float *out, int rows) {
  eachRow<<<rows, 32>>>(out, rows); // grid-coverage: undecided no-guard
}
__global__ void eachItem(float *out, int n) { out[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
void kernelIsToldMore(float *out, int n) {
  eachItem<<<(n - 1) / 64, 64>>>(out, n); // grid-coverage: finding
}
void windowsOverlap(float *out, int n) {
  eachItem<<<(n - 128) / 64 + 1, 64>>>(out, n); // grid-coverage: undecided no-guard
}
void kernelIsToldOfOffsets(float *out, int rows) {
  eachRow<<<rows, 32>>>(out, rows + 1); // grid-coverage: undecided no-guard
}
void lastRowLeftOnPurpose(int rows) {
  float *out;
  cudaMalloc(&out, rows * 32 * sizeof(float));
  eachRow<<<rows - 1, 32>>>(out, rows); // grid-coverage: undecided no-guard
}

__global__ void haloTiles(float *out, int n) {
  int x = blockIdx.x * 30 + threadIdx.x - 1;
  if (threadIdx.x > 0 && threadIdx.x < 31 && x < n)
    out[x] = 0;
}
void haloThreadsReachNothing(float *a, float *b, int n) {
  haloTiles<<<(n + 29) / 30, 32>>>(a, n); // grid-coverage: clean
  haloTiles<<<(n + 28) / 30, 32>>>(b, n); // grid-coverage: finding
}

__global__ void triangle(float *out, int n) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column < n)
    for (int row = column; row < n; ++row)
      out[row * n + column] = 0;
}
void loopByOneTakesOverNothing(float *out, int n) {
  triangle<<<n / 64, 64>>>(out, n); // grid-coverage: finding
}

__global__ void retries(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
again:
  if ((out[i] /= 2) > 1)
    goto again;
}
void guardBeforeUnsupportedCode(float *a, int n) {
  retries<<<(n + 63) / 64, 64>>>(a, n); // grid-coverage: undecided unsupported-code
}

void laterLaunchDoesItAll(float *out, int n) {
  clear<<<n / 64, 64>>>(out, n);        // grid-coverage: undecided shared-work
  clear<<<(n + 63) / 64, 64>>>(out, n); // grid-coverage: clean
}

__managed__ int finished;
__global__ void poll(int *flag) { *flag = 0; }
void kernelChangesManagedVariable(float *out, int n) {
  finished = 1;
  poll<<<1, 1>>>(&finished); // grid-coverage: clean
  if (!finished)
    clear<<<n / 64, 64>>>(out, n); // grid-coverage: finding
}

int paddedSize(int count);
void assertionResolvesDoubt(float *a, float *b, int count) {
  int n = paddedSize(count);
  clear<<<n / 256, 256>>>(a, n); // grid-coverage: undecided opaque-call
  assert(n % 256 == 0);
  clear<<<n / 256, 256>>>(b, n); // grid-coverage: clean
}

void partOfBufferIsCopied(float *out, const float *in, int width, int height) {
  cudaMemcpy(out, in, (width + 1) / 2 * ((height + 1) / 2) * sizeof(float), cudaMemcpyDefault);
  clear<<<(width * height + 63) / 64, 64>>>(out, width * height); // bounds-guard: undecided
}

__global__ void fillRegion(float *out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height)
    out[y * width + x] = 0;
}
void regionGivenByEdges(float *out, int left, int top, int right, int bottom) {
  int width = right - left, height = bottom - top;
  dim3 grid(width / 8, (height + 7) / 8);
  fillRegion<<<grid, dim3(8, 8)>>>(out, width, height); // grid-coverage: finding
}

size_t roundUp(int multiple, int size);
void unknownGridOwesNothingToGuard(float *out, int n) {
  if (n > 256 && n < 700)
    clear<<<roundUp(256, n) / 256, 256>>>(out, n); // grid-coverage: undecided opaque-call
}

void statusMayBeNegative(float *out, int n, const int *status) {
  int first;
  cudaMemcpy(&first, status, sizeof first, cudaMemcpyDeviceToHost);
  if (first < 0)
    clear<<<n / 64, 64>>>(out, n); // grid-coverage: finding
}

void equalConstantTakesOverNothing(float *nodes, float *cells) {
  clear<<<2048 / 256, 256>>>(nodes, 2049); // grid-coverage: finding
  clear<<<2048 / 256, 256>>>(cells, 2048); // grid-coverage: clean
}

__global__ void twoParts(float *rows, float *columns, int half) {
  if (blockIdx.x < half)
    rows[blockIdx.x] = 0;
  else
    columns[blockIdx.x - half] = 0;
}
void secondPartHasNoEnd(float *rows, float *columns, int half) {
  twoParts<<<2 * half, 1>>>(rows, columns, half); // grid-coverage: undecided no-guard
}

__global__ void search(int *found, const int *keys, int n) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * 10;
  for (int j = 0; j < 10 && first + j < n; ++j)
    if (keys[first + j] == 0)
      *found = first + j;
}
void loopWithTwoBounds(int *found, const int *keys, int n) {
  search<<<(n + 638) / 640, 64>>>(found, keys, n); // grid-coverage: finding
}

void bufferOfAnotherSize(int n, int capacity) {
  float *out;
  cudaMalloc(&out, capacity);
  clear<<<n / 256, 256>>>(out, n); // grid-coverage: finding
}

__global__ void clearTail(float *out, int n) {
  if (int i = n / 256 * 256 + threadIdx.x; i < n)
    out[i] = 0;
}
void tailKernelFindsItsOwnStart(float *out, int n) {
  clear<<<n / 256, 256>>>(out, n); // grid-coverage: undecided shared-work
  clearTail<<<1, 256>>>(out, n);   // grid-coverage: clean
}

__global__ void excess(float *out, int n) {
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; i - n < 0)
    out[i] = 0;
}
void guardIsADifference(float *out, int n) {
  excess<<<n / 256, 256>>>(out, n); // grid-coverage: finding
}

__global__ void clearVectors(float4 *out, int n) {
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; 4 * i < n)
    out[i] = {};
}
void rowsOfWholeVectors(float4 *out, int rows, int columns) {
  clearVectors<<<rows, columns / 4>>>(out, rows * columns); // grid-coverage: undecided
}

void largerImageIsNoLaterPart(float *out) {
  const int widths[] = {100, 200, 300};
  for (int i = 0; i < 2; ++i) {
    dim3 grid(widths[i] / 16, 4);
    fillRegion<<<grid, dim3(16, 16)>>>(out, widths[i], 64); // grid-coverage: finding
  }
}

__global__ void flatten(float *out, int3 size) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x < size.x)
    out[blockIdx.y * size.x + x] = 0;
}
void countsDimensions(float *out, int3 size) {
  dim3 grid((size.x + 31) / 32, size.y, size.z);
  if ((size.x > 1) + (size.y > 1) + (size.z > 1) <= 2)
    flatten<<<grid, 32>>>(out, size); // unused-axis: undecided unrelated-inputs
  else
    flatten<<<grid, 32>>>(out, size); // unused-axis: finding
}

__global__ void timesBlocks(const float *in, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  out[i] = in[i];
  for (int j = 0; j < 6; ++j)
    out[i] += in[6 * (i / 6) + j];
}
void wholeGroups(float *out, int n) {
  float *in;
  cudaMalloc(&in, n * sizeof *in);
  timesBlocks<<<(n + 63) / 64, 64>>>(in, out, n); // grid-coverage: clean
}

// Each turn takes two items, the second of them under the guard of the first.
__global__ void inPairs(float *out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += 2 * 4096) {
    out[i] = 0;
    if (i + 4096 < n)
      out[i + 4096] = 1;
  }
}
void twoItemsInEachTurn(float *out, int n) {
  inPairs<<<32, 128>>>(out, n); // index-formula: undecided
  inPairs<<<31, 128>>>(out, n); // index-formula: finding
}

void nextChunkHasNoFormula(float *out, int n) {
  int blocks = min((n + 255) / 256, 1024);
  for (int done = 0; done < n;) {
    clear<<<blocks, 256>>>(out + done, n - done); // grid-coverage: undecided
    done += blocks * 256;
    blocks = min((n - done + 255) / 256, 1024);
  }
}

// The grid counts a size that the guard does not have, and that also clamps the block.
void clampedByBranch(float *out, int batch, int each, int rows, int columns) {
  int threads = each / 1024 == 0 ? each : 1024;
  int blocks = (each / 1024 == 0 ? 1 : (each + 1023) / 1024) * batch;
  clear<<<blocks, threads>>>(out, batch * rows * columns); // grid-coverage: undecided
}

__global__ void fromBothEnds(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = x[n - 1 - i] = i;
}
void halfIsEnough(float *x, int n) {
  fromBothEnds<<<((n + 1) / 2 + 255) / 256, 256>>>(x, n); // grid-coverage: clean
  fromBothEnds<<<(n + 1) / 2 / 256, 256>>>(x + n, n);     // grid-coverage: finding
}

__global__ void planes(float *x, int width, int depth) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < width && blockIdx.z < depth)
    x[blockIdx.z * width + i] = 0;
}
void hostStepsThroughPlanes(float *x, int width, int depth) {
  for (int z = 0; z < depth; ++z)
    planes<<<(width + 63) / 64, 64>>>(x + z * width, width, depth); // missing-axis: undecided
}
void modeSaysThatItIsFlat(float *x, int width, int depth, bool solid) {
  dim3 grid((width + 63) / 64, 1, solid ? depth : 1);
  planes<<<grid, 64>>>(x, width, depth); // missing-axis: undecided
}

__global__ void cropRows(float *out, const float *in, int width, int cropped) {
  if (threadIdx.x < cropped)
    out[blockIdx.x * cropped + threadIdx.x] = in[blockIdx.x * width + threadIdx.x];
}
void blockFitsTheWiderImage(float *out, const float *in, int width, int cropped) {
  if (width <= 64)
    cropRows<<<cropped, 64>>>(out, in, width, cropped); // grid-coverage: undecided
}

__global__ void tracers(float *x) { x[(blockIdx.x * gridDim.y + blockIdx.y) * 6 + blockIdx.z] = 0; }
void fixedCountFitsByAccident(float *x, int points, int levels) {
  cudaMemset(x, 0, 12 * points * levels * sizeof *x);
  tracers<<<dim3(2, levels, 5), 1>>>(x); // grid-coverage: undecided
}

__global__ void sumRuns(const float *x, float *sum, int n) {
  int begin = (blockIdx.x * blockDim.x + threadIdx.x) * 1024;
  if (begin >= n)
    return;
  float own = 0;
  for (int i = begin; i < begin + 1024 && i < n; ++i)
    own += x[i];
  atomicAdd(sum, own);
}
void secondBlockIsFarOff(const float *x, float *sum, int n) {
  int blocks = ((n + 1023) / 1024 + 255) / 256;
  sumRuns<<<blocks, 256>>>(x, sum, n);                      // grid-coverage: clean
  sumRuns<<<max(blocks - 1, 1), 256>>>(x + n, sum + 1, n); // grid-coverage: finding
}

// The row below is another thread's item, so adding to it takes none of that thread's work.
__global__ void spreadDown(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  atomicAdd(&x[i], 1);
  if (i + 256 < n)
    atomicAdd(&x[i + 256], 2);
}
void neighbourIsNoSecondItem(float *x, int n) {
  spreadDown<<<n / 256, 256>>>(x, n); // grid-coverage: finding
}
void neighbourAtLargeSizes(float *x, int n) {
  if (n > 4096)
    spreadDown<<<n / 256, 256>>>(x, n); // grid-coverage: finding
}

__global__ void wholeTiles(float *x, int width) {
  x[blockIdx.y * width + blockIdx.x * 64 + threadIdx.x] = 0;
}
void onlyOneTileIsSampled(float *x, int width, int height) {
  dim3 grid(width / 64, height);
  if ((width == 64 || width > 100000) && width % 64 == 0)
    wholeTiles<<<grid, 64>>>(x, width); // grid-coverage: undecided not-reached
}

// A copy of the first results is no measure of a buffer that the launch goes far beyond.
__global__ void unguardedRows(float *x) { x[blockIdx.x * 256 + threadIdx.x] = 0; }
void copiesOnlyAPart(float *x, float *host, int rows) {
  unguardedRows<<<rows - 1, 256>>>(x); // grid-coverage: undecided no-guard
  cudaMemcpy(host, x, rows * sizeof(float), cudaMemcpyDeviceToHost);
}

// Strides that nothing relates to the sizes are taken to keep the rows apart.
struct Strided {
  float *data;
  long sizes[2], strides[2];
};
__global__ void stridedRows(Strided view) {
  for (long column = threadIdx.x; column < view.sizes[1]; column += blockDim.x)
    view.data[blockIdx.x * view.strides[0] + column * view.strides[1]] = 0;
}
void oneRowShort(Strided &view) {
  dim3 grid(view.sizes[0]);
  grid.x -= grid.x > 1;
  stridedRows<<<grid, 256>>>(view); // grid-coverage: finding
}

__global__ void sumOrFill(float *sum, const float *x, float fill, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float value = i < n ? x[i] : fill;
  atomicAdd(sum, value);
}
void guardChoosesBetweenVariables(float *sum, float *x, int n) {
  sumOrFill<<<n / 256, 256>>>(sum, x, 0, n); // grid-coverage: finding
}

// Where data places every store, a block's load stands for its item.
__global__ void eachSegment(float *x, const int *starts, int rows) {
  for (int i = starts[blockIdx.x] + threadIdx.x; i < starts[blockIdx.x + 1]; i += blockDim.x)
    x[i] = 0;
}
__global__ void eachPointer(float **rows, int count) { rows[blockIdx.x][threadIdx.x] = 0; }
static dim3 lessOne(dim3 grid) { return grid.x - (grid.x > 1); }
void segmentShort(float *x, int *starts, int rows) {
  eachSegment<<<lessOne(rows), 128>>>(x, starts, rows); // grid-coverage: finding
}
void segmentsBetweenStarts(float *x, int *starts, int count) {
  eachSegment<<<count - 1, 128>>>(x, starts, count); // grid-coverage: undecided no-guard
}
void pointerShort(float **rows, int count) {
  eachPointer<<<lessOne(count), 128>>>(rows, count); // grid-coverage: finding
}

// A length that is loaded may fill its row, but need not.
__global__ void paddedRows(float *x, const int *lengths, int longest) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < lengths[blockIdx.y])
    x[blockIdx.y * longest + i] = 0;
}
void paddedRowsShort(float *x, int *lengths, int longest, int rows) {
  dim3 grid(lessOne((longest + 255) / 256).x, rows);
  paddedRows<<<grid, 256>>>(x, lengths, longest); // grid-coverage: finding
}
void paddedRowsFull(float *x, int *lengths, int longest, int rows) {
  dim3 grid((longest + 255) / 256, rows);
  paddedRows<<<grid, 256>>>(x, lengths, longest); // grid-coverage: undecided depends-on-data
}

// A guard in floating point counts if both of its sides are whole numbers.
__global__ void realLimit(float *x, float limit) {
  float i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= limit)
    return;
  x[(int)i] = 0;
}
void realLimitShort(float *x, int n) {
  realLimit<<<n / 256, 256>>>(x, n); // grid-coverage: finding
}
void realLimitCovered(float *x, int n) {
  realLimit<<<(n + 255) / 256, 256>>>(x, n); // grid-coverage: clean
}
void limitIsNoCount(float *x, int n, float radius) {
  realLimit<<<n / 256, 256>>>(x, radius); // grid-coverage: undecided no-guard
}

template <int Rows> __global__ void angles(float *table) {
  table[(blockIdx.y * Rows + blockIdx.x) * 6 + threadIdx.x] = 0;
}
void spareRow(float *table, int batch) {
  angles<90 + 1><<<dim3(90, batch), 6>>>(table); // grid-coverage: undecided
  angles<90><<<dim3(89, batch), 6>>>(table);     // grid-coverage: finding
}
