// RUN: %outcomes %s

// Which guard speaks for a grid, and which sizes the grid was made for.

#include "Inputs/clear.cuh"
#include <algorithm>
#include <cassert>
#include <cmath>

// The count that is divided is no tuning of the block, although it sizes that too.
void blockFollowsOtherCount(float *x, int total, int rows, int columns) {
  int threads = std::min(total, 512);
  int blocks = total / threads + (total % threads != 0);
  clear<<<blocks, threads>>>(x, rows * columns); // grid-coverage: undecided unrelated-inputs
}

void blockFollowsOwnCount(float *x, int n) {
  int threads = std::min(n, 512);
  clear<<<n / threads, threads>>>(x, n); // grid-coverage: finding
}

constexpr int Capacity = 1 << 16;
void sizedForCapacity(float *x, int n) {
  clear<<<(Capacity + 255) / 256, 256>>>(x, n); // grid-coverage: undecided unrelated-inputs
}

void ceilingInFloat(float *x, int rows, int columns, int planes) {
  int n = rows * columns * planes;
  int blocks = std::ceil(float(n) / 256);
  clear<<<blocks, 256>>>(x, n); // grid-coverage: clean
}

__global__ void split(float *first, float *second, int each) {
  int i = (blockIdx.z * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < each)
    first[i] = 0;
  else if (i < 2 * each)
    second[i - each] = 0;
}
void planesOfTheirOwn(float *a, float *b, int rows, int planes) {
  split<<<dim3(rows, 1, planes), 64>>>(a, b, rows * 64); // grid-coverage: undecided
}

__global__ void inMode(float *x, int n, int neighbours) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && neighbours == 8)
    x[i] = 0;
}
void onlyOneModeStores(float *x, float *y, int n, int neighbours) {
  inMode<<<n / 64, 64>>>(x, n, neighbours);        // grid-coverage: finding
  inMode<<<(n + 63) / 64, 64>>>(y, n, neighbours); // grid-coverage: clean
}

__global__ void strip(float *x, unsigned n) {
  int start = blockIdx.x * 32, end = start + 32;
  if (end > n)
    end = n;
  for (int row = start; row < end; ++row)
    x[row * 64 + threadIdx.x] = 0;
}
void clampedAcrossSignedness(float *x, float *y, unsigned n) {
  strip<<<n / 32, 64>>>(x, n);        // grid-coverage: finding
  strip<<<(n + 31) / 32, 64>>>(y, n); // grid-coverage: clean
}

__global__ void segments(const int *bounds, float *x, int n) {
  for (int s = blockIdx.x * 10; s < min(int(blockIdx.x) * 10 + 10, n); ++s) {
    x[bounds[s]] = 0;
    x[bounds[s + 1] - 1] = 1;
  }
}
void twoScattersUnderOneGuard(const int *bounds, float *x, int n) {
  segments<<<n / 10, 1>>>(bounds, x, n); // grid-coverage: finding
}

__global__ void run(float *x, int n, unsigned first, unsigned end) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, row = first + blockIdx.y;
  if (i < n && row < end)
    x[row * n + i] = 0;
}
void runsOfRows(float *x, const bool *ends, int n, unsigned rows) {
  unsigned first = 0;
  for (unsigned row = 0; row <= rows; ++row)
    if (ends[row] && row != first) {
      run<<<dim3(n / 64, (row - first + 3) / 4 * 4), 64>>>(x, n, first, row); // grid-coverage: finding
      first = row;
    }
}

__global__ void tokens(float *x, int *ids) { ids[blockIdx.x * gridDim.y + blockIdx.y] = 0; }
void bufferGrowsLater(float *x, int *ids, int *more, int batch, int length, int longest) {
  cudaMemcpy(ids, more, sizeof(int) * batch * length, cudaMemcpyDeviceToDevice);
  tokens<<<dim3(batch, length), 1>>>(x, ids); // grid-coverage: undecided
  cudaMemcpy(more, ids, sizeof(int) * batch * (length + 1), cudaMemcpyDeviceToDevice);
}

template <bool Parallel> __global__ void median(float *x) {
  if (Parallel)
    x[threadIdx.x] = 0;
  else
    x[0] = x[1];
}
void serialInstance(float *x) {
  median<false><<<1, 256>>>(x); // unused-axis: undecided
}

__global__ void transposedGuard(float *x, int width, int height) {
  int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column < width && row < width)
    x[row * width + column] = 0;
}
void squareForAllWeKnow(float *x, int width, int height) {
  assert(height >= width);
  dim3 grid((width + 15) / 16, (height + 15) / 16);
  transposedGuard<<<grid, dim3(16, 16)>>>(x, width, height); // grid-coverage: clean
}

__global__ void total(const float *x, float *sum, int n) {
  int end = min(int(blockIdx.x) * 512 + 512, n);
  for (int i = blockIdx.x * 512 + threadIdx.x; i < end; i += 256)
    atomicAdd(sum, x[i]);
}
void sumWithHoles(const float *x, float *sum, int n) {
  total<<<(n + 511) / 512, 128>>>(x, sum, n); // index-formula: undecided
}
void sumTakenTwice(const float *x, float *sum, int n) {
  total<<<(n + 511) / 512, dim3(256, 2)>>>(x, sum, n); // unused-axis: undecided
}

void scratchOfItsOwnSize(float *x, int n, const int *scratch, int room) {
  clear<<<(n + 255) / 256, 256>>>(x, scratch ? room : n); // grid-coverage: undecided
}

void allButTheFirstBlock(float *x, int blocks) {
  clear<<<blocks - 1, 256>>>(x + 256, blocks * 256); // grid-coverage: undecided
}

__global__ void pairsOf256(const float *x, float *sums, int n) {
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x * 2 + threadIdx.x; i < n; i += blockDim.x * 2 * gridDim.x)
    sum += x[i] + x[i + 256];
  atomicAdd(sums, sum);
}
void callerKnowsTheBlock(const float *x, float *sums, int blocks, int threads, int n) {
  pairsOf256<<<blocks, threads>>>(x, sums, n); // index-formula: undecided
}

void oneBlockLessThanNone(float *x, int n) {
  int blocks = n == 0 ? 0 : (n + 255) / 256;
  clear<<<blocks - 1, 256>>>(x, n - 256); // launch-limits: clean
}

__global__ void triangle(float *x) {
  __shared__ float row[128];
  row[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = row[0];
}
void growsWithAFreeSize(float *x, int n) {
  for (int i = 1; i < n; ++i)
    triangle<<<1, i>>>(x); // shared-bounds: undecided
}

__global__ void foldHalves(int *x, int n) {
  int i = blockIdx.x * blockDim.x * 2 + threadIdx.x;
  if (i + blockDim.x < n)
    x[i] += x[i + blockDim.x];
}
void storesOnlyHalf(int *x) {
  foldHalves<<<16, 512>>>(x, 1 << 14); // index-formula: clean
}

// A guard on a remainder of the block's index does not say how many blocks there should be.
__global__ void splitSum(float *parts, int n) {
  int tiles = (n + 127) / 128;
  int i = blockIdx.x % tiles * 128 + threadIdx.x;
  if (i < n)
    parts[blockIdx.x / tiles * n + i] = 0;
}
void partsOfUnknownNumber(float *parts, int n) {
  splitSum<<<(n + 127) / 128 * 8 - 1, 128>>>(parts, n); // grid-coverage: undecided no-guard
}
void partsThatFillTheBuffer(int n) {
  float *parts;
  cudaMalloc(&parts, 8 * n * sizeof(float));
  splitSum<<<(n + 127) / 128 * 8, 128>>>(parts, n); // grid-coverage: clean
}

__global__ void splitRows(float *parts, int n) {
  int tiles = (n + 511) / 512;
  for (int k = 0; k < 4; ++k)
    if (int i = blockIdx.x % tiles * 512 + k * 128 + threadIdx.x; i < n)
      parts[blockIdx.x / tiles * n + i] = 0;
}
void partsInALoop(float *parts, int n) {
  splitRows<<<(n + 511) / 512 * 8 - 1, 128>>>(parts, n); // grid-coverage: undecided no-guard
}

__global__ void guardedParts(float *parts, int n, int count) {
  int tiles = (n + 127) / 128;
  int i = blockIdx.x % tiles * 128 + threadIdx.x, part = blockIdx.x / tiles;
  if (i < n && part < count)
    parts[part * n + i] = 0;
}
void partsThatAreGuarded(float *parts, int n, int count) {
  guardedParts<<<(n + 127) / 128 * count, 128>>>(parts, n, count); // grid-coverage: clean
}

// The rows pick the block, and are still the count that the grid is sized from.
__global__ void clearPlane(float *x, int height, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < width && j < height)
    x[j * width + i] = 0;
}
void blockFollowsOtherSizes(float *x, int rows, int columns, int height, int width) {
  dim3 block = columns < 48 || rows > 200000 ? dim3(32, 8) : dim3(64, 4);
  dim3 grid((columns + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
  clearPlane<<<grid, block>>>(x, height, width); // grid-coverage: undecided unrelated-inputs
}

__global__ void planeOrLine(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
  int pitch = blockDim.y != 1 ? n : 0;
  if (i < n && j < n)
    x[j * pitch + i] = j;
}
void shapeTellsTheKernel(float *x, int n, bool plane) {
  dim3 block(32), grid((n + 31) / 32);
  if (plane) {
    block.y = 4;
    grid.y = (n + 3) / 4;
  }
  planeOrLine<<<grid, block>>>(x, n); // missing-axis: undecided no-guard
}

// While all sizes are equal, no thread has anything to do.
__global__ void blurLevels(float *x, unsigned width, unsigned height, int levels, int radius) {
  unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  for (int level = 0; level < levels; ++level)
    if (row < height && radius < width >> level)
      x[level * height + row] = 0;
}
void radiusBelowTheWidth(float *x, unsigned width, unsigned height, int levels, int radius) {
  blurLevels<<<height / 128, 128>>>(x, width, height, levels, radius); // grid-coverage: finding
}

__global__ void lateLevels(float *x, int n, int level) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && i + 1000003 == level)
    x[i] = 0;
}
void noSampleHasWork(float *x, int n, int level) {
  lateLevels<<<n / 128, 128>>>(x, n, level); // grid-coverage: undecided
}

__global__ void lateInOneBlock(float *x, int n, int level) {
  int i = threadIdx.x;
  if (i < n && i + 1000003 == level)
    x[i] = 0;
}
void noThreadHasWork(float *x, int n, int level) {
  lateInOneBlock<<<1, n / 2>>>(x, n, level); // grid-coverage: undecided no-guard
}

// Each block keeps one slot for itself, however many rows it takes.
__global__ void sumRows(float *scratch, float *out, const float *in, int rows) {
  for (int row = blockIdx.x; row < rows; row += 8) {
    scratch[blockIdx.x] = in[row];
    out[row] = scratch[blockIdx.x];
  }
}

void slotForEachBlock(float *scratch, float *out, const float *in, int rows) {
  sumRows<<<8, 1>>>(scratch, out, in, rows); // grid-coverage: clean
}

// The unknown may always be 1.
int itemsForThread(const void *data);
void unknownOnlyInGrid(float *x, int n) {
  int each = 16 / itemsForThread(x) * 256;
  clear<<<(n + each - 1) / each, 256>>>(x, n); // grid-coverage: undecided
}

// The store is in one mode only, and round sizes would leave no remainder in the product.
__global__ void inOneMode(float *x, int images, int side, int mode) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < images * side * side && mode == 2)
    x[i] = 0;
}

void productInOneMode(float *x, int images, int side, int mode) {
  inOneMode<<<images * side * side / 512, 512>>>(x, images, side, mode); // grid-coverage: finding
}

// What a thread finds in its own data decides whether it stores.
__global__ void keepNearest(int *found, const float *x, const float *y, int n, int m, int most) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  for (int j = 0, count = 0; j < m && count < most; ++j)
    if (x[i] - y[j] < 1)
      found[i * most + count++] = j;
}

__global__ void compact(int *to, const int *sums, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && (i == 0 ? 0 : sums[i - 1]) != sums[i])
    to[sums[i]] = i;
}

// A count in memory may be what the grid was made for.
__global__ void upToCount(float *x, const int *count, int capacity) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < capacity && i < *count)
    x[i] = 0;
}

void guardsOnData(int *to, float *x, const int *sums, int n, int m, int most) {
  keepNearest<<<n / 256, 256>>>(to, x, x, n, m, most); // grid-coverage: finding
  compact<<<n / 256, 256>>>(to, sums, n);              // grid-coverage: finding
  upToCount<<<n / 512, 256>>>(x, sums, n);             // grid-coverage: undecided
}

// A neighbour adds to the same elements, but that is its own work, and not this item's.
__global__ void spread(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < 1 || i >= n - 1)
    return;
  for (int j = -1; j <= 1; ++j)
    atomicAdd(&x[i + j], 1);
}

void stencilInKnownBuffer(int n) {
  float *x, *y;
  cudaMalloc(&x, n * sizeof(float));
  cudaMalloc(&y, n * sizeof(float));
  spread<<<n / 256, 256>>>(x, n);         // grid-coverage: finding
  spread<<<(n + 255) / 256, 256>>>(y, n); // grid-coverage: clean
}

// The guard starts again with each row, so it does not say how many rows there are.
__global__ void piecesOfRows(float *x, int width, int perBlock, int pieces) {
  int own = threadIdx.x / width, row = blockIdx.x * perBlock / pieces + own;
  int column = threadIdx.x - own * width + blockIdx.x % pieces * blockDim.x;
  if (column < width)
    x[row * width + column] = 1;
}

void periodicGuard(float *x, int rows, int width, int perBlock, int pieces) {
  int blocks = rows / perBlock * pieces - 1, threads = width * perBlock / pieces;
  piecesOfRows<<<blocks, threads>>>(x, width, perBlock, pieces); // grid-coverage: undecided
}

// Each turn of the host's loop takes one image, which ends where the next begins.
__global__ void clearPlane(float *x, int image, int planes, int area) {
  for (int i = threadIdx.x; i < area; i += blockDim.x)
    x[(image * planes + blockIdx.x) * area + i] = 0;
}

void imageByImage(float *x, float *y, int images, int planes, int area) {
  int fewer = planes > 1 ? planes - 1 : planes;
  for (int image = 0; image < images; ++image) {
    clearPlane<<<fewer, 256>>>(x, image, planes, area);  // grid-coverage: finding
    clearPlane<<<planes, 256>>>(y, image, planes, area); // grid-coverage: clean
  }
}

// Each thread takes a pair. The host says that the limit counts elements, and the guard says pairs.
__global__ void swapPairs(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[2 * i] = in[2 * i + 1], out[2 * i + 1] = in[2 * i];
}
__global__ void copySingles(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i];
}
void pairsOrElements(float *a, float *b, float *c, float *d, float *e, float *in, int n) {
  swapPairs<<<(n + 511) / 512, 256>>>(a, in, n);  // grid-coverage: undecided
  swapPairs<<<1, (n + 1) / 2>>>(b, in, n);        // grid-coverage: undecided
  swapPairs<<<n / 256, 256>>>(c, in, n);          // grid-coverage: finding
  swapPairs<<<n / 512, 256>>>(e, in, n / 2);      // grid-coverage: finding
  copySingles<<<(n + 511) / 512, 256>>>(d, in, n); // grid-coverage: finding
}

// One unsigned comparison tests both ends of a range.
__global__ void interior(float *out, unsigned n) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i - 1 < n - 2)
    out[i] = 0;
}
void wrapsBelowZero(float *a, float *b, int n) {
  if (n < 3)
    return;
  interior<<<n / 64, 64>>>(a, n);        // grid-coverage: finding
  interior<<<(n + 63) / 64, 64>>>(b, n); // grid-coverage: clean
}

__global__ void withHalo(float *out, int n, int radius) {
  int i = blockIdx.x * blockDim.x + threadIdx.x - radius;
  if (i >= 0 && i < n)
    out[i] = 0;
}
void startsBeforeTheData(float *a, float *b, int n) {
  withHalo<<<(n + 63) / 64, 64>>>(a, n, 3);     // grid-coverage: finding
  withHalo<<<(n + 3 + 63) / 64, 64>>>(b, n, 3); // grid-coverage: clean
}

// The blocks run from the far end, so one more would add nothing that the grid does not say.
__global__ void backwards(float *out, int n) {
  int i = (gridDim.x - 1 - blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 0;
}
void lastBlockFirst(float *a, float *b, int n) {
  backwards<<<n / 64, 64>>>(a, n);        // grid-coverage: undecided
  backwards<<<(n + 63) / 64, 64>>>(b, n); // grid-coverage: clean
}

// The thread after the last item closes the table.
__global__ void offsets(int *out, const int *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i];
  else if (i == n)
    out[n] = -1;
}
void needsOneMore(int *a, int *b, int *in, int n) {
  offsets<<<(n + 63) / 64, 64>>>(a, in, n); // grid-coverage: finding
  offsets<<<n / 64 + 1, 64>>>(b, in, n);    // grid-coverage: clean
}

// Each thread of a fixed grid takes a share that the host works out.
__global__ void share(float *out, int n, int each) {
  for (int j = 0; j < each; ++j)
    if (int i = (blockIdx.x * blockDim.x + threadIdx.x) * each + j; i < n)
      out[i] = 0;
}
void shares(float *a, float *b, float *c, int n, int each) {
  share<<<16, 64>>>(a, n, n / 1024);          // grid-coverage: finding
  share<<<16, 64>>>(b, n, (n + 1023) / 1024); // grid-coverage: clean
  share<<<16, 64>>>(c, n, each);              // grid-coverage: undecided
}

__global__ void fromStart(float *out, int n, int start) {
  if (int i = start + blockIdx.x * blockDim.x + threadIdx.x; i < n)
    out[i] = 0;
}
void tailNotAlwaysTaken(float *out, int n) {
  fromStart<<<n / 64, 64>>>(out, n, 0); // grid-coverage: undecided shared-work
  if (n % 64 > 1)
    fromStart<<<1, 64>>>(out, n, n / 64 * 64); // grid-coverage: clean
}
void tailTaken(float *out, int n) {
  fromStart<<<n / 64, 64>>>(out, n, 0); // grid-coverage: clean
  if (n % 64 > 0)
    fromStart<<<1, 64>>>(out, n, n / 64 * 64); // grid-coverage: clean
}

// The guard may count elements here too, with pairs that lie apart and blocks on another axis.
__global__ void butterfly(float *x, int n, int stride) {
  int i = blockIdx.y * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  int low = i & (stride - 1), first = 2 * (i - low) + low;
  x[first] += x[first + stride];
}
void halfAsManyThreads(float *x, int n) {
  butterfly<<<dim3(1, (n / 2 + 255) / 256), 256>>>(x, n, 64); // grid-coverage: undecided
}

// What is left of one member by another is no count that the kernel is told.
struct Cells {
  int all, boundary;
};
__global__ void eachListed(float *out, const int *list, Cells cells) {
  out[list[blockIdx.x]] = cells.all + cells.boundary;
}
void interiorCells(float *out, int *list, Cells cells) {
  if (cells.boundary > 1)
    return;
  eachListed<<<cells.all - cells.boundary, 1>>>(out, list, cells); // grid-coverage: undecided
}

// Spare threads in y run into the next row at some widths. That does not make up for a block in x.
__global__ void addColumns(float *sums, const float *matrix, int height, int width) {
  int column = blockIdx.y * 128 + threadIdx.x;
  float sum = 0;
  for (int row = 0; row < 16; ++row)
    sum += matrix[(blockIdx.x * 16 + row) * width + column];
  atomicAdd(sums + column, sum);
}
void unguardedTiles(float *sums, float *matrix, int height, int width) {
  dim3 grid((height - 1) / 16, (width + 127) / 128);
  addColumns<<<grid, 128>>>(sums, matrix, height, width); // grid-coverage: finding
}

// The host allows for a halo of two, which may be the deepest that its callers ask for.
__global__ void fillHalo(float *x, int rows, int depth) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i / depth < rows + 2 * depth)
    x[i] = 0;
}
void haloOfAnyDepth(float *x, float *y, int rows, int depth) {
  fillHalo<<<(rows + 4 + 255) / 256 * depth, 256>>>(x, rows, depth); // grid-coverage: undecided
  fillHalo<<<(rows + 2 * depth) / 256 * depth, 256>>>(y, rows, depth); // grid-coverage: finding
}

// Without the option, all is constant.
void optionalStart(float *out, int argc, char **argv) {
  int start = argc > 1 ? atoi(argv[1]) : 0;
  fromStart<<<3, 64>>>(out, 256, start); // grid-coverage: finding
}

__global__ void sample(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, from = i * (n / 1024);
  if (from < n)
    out[i] = in[from];
}
void takesEvenSamples(float *out, float *in, int n) {
  sample<<<16, 64>>>(out, in, n); // grid-coverage: undecided
}

// Usual values of four sizes multiply to more than an index holds.
__global__ void permute(float *out, int rows, int heads, int width) {
  out[((blockIdx.y * rows + blockIdx.x) * heads + blockIdx.z) * width + threadIdx.x] = 0;
}

// Columns are stored 32 at a time.
__global__ void interleave(float *out, int rows) {
  out[(threadIdx.x & ~31) * rows + blockIdx.x * 32 + (threadIdx.x & 31)] = 0;
}

unsigned lessOne(unsigned blocks) { return blocks > 1 ? blocks - 1 : blocks; }

void layouts(float *x, int batch, int rows, int heads, int width) {
  dim3 whole(rows, batch, heads), partial(lessOne(rows), batch, heads);
  permute<<<whole, width>>>(x, rows, heads, width);   // grid-coverage: undecided no-guard
  permute<<<partial, width>>>(x, rows, heads, width); // grid-coverage: finding
  interleave<<<rows, 128>>>(x, rows);                 // grid-coverage: clean
  interleave<<<lessOne(rows), 128>>>(x, rows);        // grid-coverage: finding
}

// The box must lie within the image for its own edge to matter.
__global__ void fillBox(float *image, int width, int height, int left, int top, int w, int h) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < w && j < h && left + i < width && top + j < height)
    image[(top + j) * width + left + i] = 0;
}

void clipped(float *x, int width, int height, int4 box) {
  int w = box.z - box.x, h = box.w - box.y;
  dim3 block(8, 8), partial(w / 8, (h + 7) / 8);
  fillBox<<<partial, block>>>(x, width, height, box.x, box.y, w, h); // grid-coverage: finding
}

template <typename Index> __global__ void clearAs(float *a, int n) {
  Index i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] = 0;
}

// The clamp shows that a larger block may be asked for.
void clamped(float *a, float *b, float *c, float *d, int n, int asked) {
  int threads = min(asked, 256), blocks = (n + asked - 1) / asked;
  clearAs<int><<<n / threads + 1, threads>>>(a, n); // grid-coverage: clean
  clearAs<int><<<n / asked + 1, threads>>>(b, n);   // grid-coverage: finding
  clearAs<int><<<blocks, threads>>>(c, n);          // grid-coverage: finding
  clearAs<int><<<blocks, min(n, asked)>>>(d, n);    // grid-coverage: clean
}

// The limit is a setting, which may well divide every such count.
void limited(float *a, int levels, int limit) {
  int n = 1 << levels;
  clearAs<int><<<n > limit ? n / limit : 1, n > limit ? limit : n>>>(a, n); // grid-coverage: undecided
}

void narrow(float *a) {
  clearAs<unsigned short><<<256, 256>>>(a, 65536); // grid-coverage: clean
  clearAs<unsigned short><<<512, 256>>>(a, 131072); // grid-coverage: undecided
}
