// RUN: %outcomes %s

// Which host values are free, and what the host knows of its buffers.

#include "Inputs/clear.cuh"
#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstring>
#include <fstream>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

enum class Width { Narrow = 192, Wide = 256 };

void enumerators(float *x, Width width) {
  int n = static_cast<int>(width);
  clear<<<n / 64, 64>>>(x, n);   // grid-coverage: clean
  clear<<<n / 128, 128>>>(x, n); // grid-coverage: finding
}

class Stage {
  int checked = 0, plain = 0;

public:
  void check(int n) {
    if (n % 128 == 0)
      checked = n;
  }
  void set(int n) { plain = n; }
  void run(float *x) {
    clear<<<checked / 128, 128>>>(x, checked); // grid-coverage: undecided set-elsewhere
    clear<<<plain / 128, 128>>>(x, plain);     // grid-coverage: finding
  }
};

void blockFromLogarithm(float *x, int n) {
  if (n < 1)
    return;
  int threads = std::min(1 << static_cast<int>(std::log(n) / std::log(2.0)), 512);
  clear<<<(n + threads - 1) / threads, threads>>>(x, n); // grid-coverage: clean
}

void firstValueStays(float *x, int n) {
  static int blocks = (n + 127) / 128;
  clear<<<blocks, 128>>>(x, n); // grid-coverage: finding
}

void graphNode(cudaGraph_t graph, float *x, int n) {
  void *arguments[] = {&x, &n};
  cudaKernelNodeParams node = {};
  node.func = (void *)clear;
  node.gridDim = n / 128;
  node.blockDim = 128;
  node.kernelParams = arguments;
  cudaGraphNode_t added;
  cudaGraphAddKernelNode(&added, graph, nullptr, 0, &node); // grid-coverage: finding
}

__global__ void copyAll(float *to, const float *from) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i] = from[i];
}

void swapped(int steps) {
  float *a, *b;
  cudaMalloc(&a, 1000 * sizeof(float));
  cudaMalloc(&b, 1000 * sizeof(float));
  for (int step = 0; step < steps; ++step) {
    copyAll<<<4, 256>>>(a, b); // bounds-guard: finding
    std::swap(a, b);
  }
}

struct Domain {
  int cells;
  float *values;
};
__constant__ Domain domain;

__global__ void clearDomain() {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < domain.cells)
    domain.values[i] = 0;
}

void throughSymbol(Domain given) {
  cudaMemcpyToSymbol(domain, &given, sizeof given);
  clearDomain<<<(given.cells + 127) / 128, 128>>>(); // grid-coverage: clean
  clearDomain<<<given.cells / 128, 128>>>();         // grid-coverage: finding
}

void symbolSetElsewhere(int n) {
  clearDomain<<<n / 128, 128>>>(); // grid-coverage: undecided
}

void symbolOfGivenClass(const Domain &given) {
  clearDomain<<<given.cells / 128, 128>>>();         // grid-coverage: finding
  clearDomain<<<(given.cells + 127) / 128, 128>>>(); // grid-coverage: undecided set-elsewhere
}

void symbolOfEitherObject(Domain fine, Domain *coarse) {
  clearDomain<<<fine.cells / 128, 128>>>(); // grid-coverage: undecided
}

__constant__ int deviceCount, deviceEither;
__global__ void clearCounted(float *out) {
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < deviceCount)
    out[i] = 0;
}
__global__ void clearEither(float *out) {
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < deviceEither)
    out[i] = 0;
}
struct Particles {
  int count, spare;
  void upload() {
    cudaMemcpyToSymbol(deviceCount, &count, sizeof count);
    cudaMemcpyToSymbol(deviceEither, &count, sizeof count);
    cudaMemcpyToSymbol(deviceEither, &spare, sizeof spare);
  }
  void step(float *out) {
    clearCounted<<<(count + 63) / 64, 64>>>(out); // grid-coverage: undecided set-elsewhere
    clearCounted<<<count / 64, 64>>>(out);        // grid-coverage: finding
    clearEither<<<count / 64, 64>>>(out);         // grid-coverage: undecided
  }
};

__global__ void clearThrough(const Domain *d) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < d->cells)
    d->values[i] = 0;
}

void throughCopy(Domain *onDevice, float *x, int n) {
  Domain local{n, x};
  cudaMemcpy(onDevice, &local, sizeof local, cudaMemcpyHostToDevice);
  clearThrough<<<n / 128, 128>>>(onDevice); // grid-coverage: finding
}

struct Step {
  virtual void run(float *x, int n) const {
    clear<<<n / 128, 128>>>(x, n); // grid-coverage: finding
  }
};

void afterVirtualCall(const Step &step, float *x, int n, int m) {
  step.run(x, m);
  clear<<<n / 128, 128>>>(x, n); // grid-coverage: finding
}

class Buffer {
  int count = 0, blocks = 0, tiles = 0;
  float *values = nullptr;

public:
  void resize(int n) {
    count = n;
    blocks = (n + 127) / 128;
    tiles = n / 128;
  }
  void roundedUp() {
    clear<<<blocks, 128>>>(values, count); // grid-coverage: clean
  }
  void roundedDown() {
    clear<<<tiles, 128>>>(values, count); // grid-coverage: finding
  }
};

void countsSomeItems(float *x, const int *flags, int total) {
  int n = 0;
  for (int i = 0; i < total; ++i)
    if (flags[i] > 0)
      ++n;
  clear<<<n / 128, 128>>>(x, n); // grid-coverage: finding
}

void shortSearch(float *x, int n) {
  int threads = 32;
  for (int i = 0; i < 3; ++i) {
    if (threads >= n)
      break;
    threads *= 2;
  }
  clear<<<(n + 255) / 256, threads>>>(x, n); // grid-coverage: clean
}

class CheckedBuffer {
  int count = 0, blocks = 0;
  void plan(int n) {
    count = n;
    blocks = n / 128;
  }

public:
  void open(int n) {
    if (n % 128 == 0)
      plan(n);
  }
  void run(float *x) {
    clear<<<blocks, 128>>>(x, count); // grid-coverage: undecided set-elsewhere
  }
};

class KeepsGridForPublicSize {
  dim3 whole, part;

public:
  int count;
  KeepsGridForPublicSize(int n) : whole((n + 127) / 128), part(n / 128), count(n) {}
  void run(float *x) {
    clear<<<whole, 128>>>(x, count); // grid-coverage: clean
    clear<<<part, 128>>>(x, count);  // grid-coverage: finding
  }
};

__global__ void blur(float *x, int width, int height, int reach) {
  int column = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
  if (column < width && row < height)
    for (int k = 0; k < reach; ++k)
      atomicAdd(&x[row * width + column + k], 1);
}
void reachIsNoDimension(float *x, int side, int width, int height) {
  dim3 grid((side + 15) / 16, (height + 15) / 16);
  blur<<<grid, dim3(16, 16)>>>(x, width, height, ceil(side * 0.1)); // grid-coverage: undecided
}

void padsInLoop(float *x, std::vector<float> values) {
  while (values.size() % 128)
    values.push_back(0);
  clear<<<values.size() / 128, 128>>>(x, values.size()); // grid-coverage: clean
}

// With one element in it, the grid would be for one row. But the second is read.
void elementThatIsReadExists(float *x, const std::vector<int> &extents) {
  int rows = extents.size() > 1 ? extents[1] : 1;
  clear<<<rows, 128>>>(x, extents[1] * 128); // grid-coverage: clean
}

void listIsFilledInSight(float *x) {
  std::vector<int> sizes{256, 1024};
  sizes.push_back(4096);
  for (int n : sizes)
    clear<<<n / 256, 256>>>(x, n); // grid-coverage: undecided
}

void fill(std::vector<float> &values);
void sizedBeforeItIsFilled(float *x) {
  std::vector<float> values(4096);
  fill(values);
  clear<<<values.size() / 256, 256>>>(x, values.size()); // grid-coverage: undecided opaque-call
}

void sizedWhenItIsFilled(float *x) {
  std::vector<float> values;
  fill(values);
  clear<<<values.size() / 256, 256>>>(x, values.size()); // grid-coverage: finding
}

void readsWhileInputLasts(float *x, const char *path) {
  std::ifstream in(path);
  std::vector<float> values;
  for (float next; in >> next;)
    values.push_back(next);
  clear<<<values.size() / 256, 256>>>(x, values.size()); // grid-coverage: finding
}

void optionIsTestedAsItIsRead(float *x, int argc, char **argv) {
  int n = 256;
  for (int i = 1; i < argc; ++i) {
    if (argv[i][0] != 'n')
      continue;
    n = atoi(argv[i] + 1);
    if (n % 256 != 0)
      exit(1);
  }
  clear<<<n / 256, 256>>>(x, n); // grid-coverage: undecided unseen-check
}

void defaultSharedLimitIsTheSameEverywhere(float *x, int bytes) {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  if (bytes > 49152 && bytes <= device.sharedMemPerBlock)
    clear<<<1, 32, bytes>>>(x, 32); // launch-limits: undecided not-reached
}

struct Extent {
  virtual int padded() const = 0;
  virtual int stored() const = 0;
};
struct Tile : Extent {
  int padded() const override { return (count + 255) / 256 * 256; }
  int stored() const override { return count; }
  int count;
};

void overrideComputesIt(float *x, const Extent &e) {
  int n = e.padded();
  clear<<<n / 256, 256>>>(x, n); // grid-coverage: undecided
}

void overrideOnlyReturnsIt(float *x, const Extent &e) {
  int n = e.stored();
  clear<<<n / 256, 256>>>(x, n); // grid-coverage: finding
}

void itemsComeInPairs(float *x, const std::vector<int> &all) {
  std::vector<int> kept;
  for (int item : all)
    if (item > 0) {
      kept.push_back(item);
      kept.push_back(-item);
    }
  clear<<<kept.size() / 2, 2>>>(x, kept.size()); // grid-coverage: undecided
}

struct List {
  virtual ~List();
};
struct Linked : List {};
struct Dense : List {};
void secondOfTwoClasses(float *x, int n, List *list) {
  if (dynamic_cast<Linked *>(list) != nullptr)
    return;
  if (dynamic_cast<Dense *>(list))
    clear<<<n / 128, 128>>>(x, n); // grid-coverage: finding
}

static void shapeFor(int n, int *grid, int *block) {
  memset(grid, 0, 3 * sizeof(int));
  memset(block, 0, 3 * sizeof(int));
  if (n <= 0)
    return;
  block[0] = 256;
  grid[0] = (n + 255) / 256;
}
void clearedThenSet(float *x, int n) {
  int grid[3], block[3];
  shapeFor(n, grid, block);
  clear<<<grid[0] + grid[1], block[0]>>>(x, n); // grid-coverage: clean
}

void copiedAsBytes(float *x, int n) {
  dim3 down(n / 256), up((n + 255) / 256), grid;
  memcpy(&grid, &up, sizeof grid);
  clear<<<grid, 256>>>(x, n); // grid-coverage: clean
  memcpy(&grid, &down, sizeof grid);
  clear<<<grid, 256>>>(x, n); // grid-coverage: finding
}

void filledIsNotFree(float *x) {
  int counts[64];
  std::fill(counts, counts + 64, 1024);
  clear<<<counts[0] / 256, 256>>>(x, counts[0]); // grid-coverage: undecided
}

void readAsBytes(float *x, const char *header) {
  int n;
  memcpy(&n, header, sizeof n);
  clear<<<n / 256, 256>>>(x, n); // grid-coverage: finding
}

void libraryComputesFromConstants(float *x) {
  int sides[] = {4096, 1024};
  int area = std::accumulate(sides, sides + 2, 1, std::multiplies<int>());
  clear<<<area / 256, 256>>>(x, area); // grid-coverage: undecided
  int scaled = std::ldexp(1.0, 16);
  clear<<<scaled / 256, 256>>>(x, scaled); // grid-coverage: undecided
  int digits = strlen("0123456789abcdef") * 64;
  clear<<<digits / 256, 256>>>(x, digits); // grid-coverage: clean
}

void vectorOfOnes(float *x, int n) {
  std::vector<int> grid(3, 1);
  grid[0] = (n + 255) / 256;
  clear<<<dim3(grid[0], grid[1], grid[2]), 256>>>(x, n); // unused-axis: undecided
}

struct Extents {
  int count;
};
void roundUp(int *n);
void pad(Extents &extents);
void askCount(int *n);
void unseenCodeAdjustsASize(float *x, int n, int m) {
  roundUp(&n);
  clear<<<n / 256, 256>>>(x, n); // grid-coverage: undecided opaque-call
  Extents extents{m};
  pad(extents);
  clear<<<extents.count / 256, 256>>>(x, extents.count); // grid-coverage: undecided opaque-call
  int asked = 0;
  askCount(&asked);
  clear<<<asked / 256, 256>>>(x, asked); // grid-coverage: finding
}

extern const int definedElsewhere;
struct Row {
  explicit Row(int length);
  int length;
};
void fixedOutOfSight(float *x) {
  clear<<<definedElsewhere / 256, 256>>>(x, definedElsewhere); // grid-coverage: undecided
  Row row(4096);
  clear<<<row.length / 256, 256>>>(x, row.length); // grid-coverage: undecided
  auto shared = std::make_shared<std::vector<float>>(4096);
  clear<<<shared->size() / 256, 256>>>(x, shared->size()); // grid-coverage: undecided
}

// A getter need not say `const` to give the same answer twice.
struct Handle;
int lengthOf(Handle *);
struct Source {
  virtual int length();
  virtual float *data();
  virtual int resize(int);
};
void asksFunctionTwice(float *x, Handle *h) {
  clear<<<lengthOf(h) / 256, 256>>>(x, lengthOf(h)); // grid-coverage: finding
}
void asksMethodTwice(Source *s) {
  clear<<<(s->length() + 255) / 256, 256>>>(s->data(), s->length()); // grid-coverage: clean
}
void readsTwoValues(float *x, Source *s) {
  int blocks = s->length();
  int n = s->length();
  clear<<<blocks, 256>>>(x, n); // grid-coverage: undecided unrelated-inputs
}
void changesBetween(Source *s) {
  int blocks = s->length() / 256;
  int status = s->resize(blocks * 256);
  clear<<<blocks, 256>>>(s->data(), s->length()); // grid-coverage: undecided unrelated-inputs
}

class SizedByHelper {
public:
  explicit SizedByHelper(int n) : n(n) { size(); }
  void run();

private:
  void size() { grid = dim3(n / 128); }
  int n;
  dim3 grid;
  float *x;
};
void SizedByHelper::run() {
  clear<<<grid, 128>>>(x, n); // grid-coverage: finding
}

void realCondition(float *x, int n, float scale) {
  if (__builtin_fabsf(scale * n) > 1)
    clear<<<n / 256, 256>>>(x, n); // grid-coverage: finding
}

// To skip a size that is unchanged, or to refuse an empty one, leaves it free.
struct Cached {
  void resize(int count) {
    if (count <= 0 || count == n)
      return;
    n = count;
  }
  void reshape(const int *sizes) { width = sizes[0]; }
  void limit(int count) {
    if (count <= most)
      bounded = count;
  }
  void align(int count) {
    if (count % 256 == 0)
      aligned = count;
  }
  int n, width, bounded, most, aligned;
};
void cachedSize(float *x, Cached &c) {
  clear<<<c.n / 256, 256>>>(x, c.n); // grid-coverage: finding
}
void sizeFromArray(float *x, Cached &c) {
  clear<<<c.width / 256, 256>>>(x, c.width); // grid-coverage: finding
}
void testedSize(float *x, Cached &c) {
  clear<<<c.bounded / 256, 256>>>(x, c.bounded); // grid-coverage: finding
}
void alignedSize(float *x, Cached &c) {
  clear<<<c.aligned / 256, 256>>>(x, c.aligned); // grid-coverage: undecided set-elsewhere
}

// Three unknown factors soon make more threads than an index counts. That is no size at which the
// grid is right.
long padded(long size);
__global__ void clearLong(float *x, unsigned long n) {
  if (unsigned long i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
    x[i] = 0;
}
void largeProduct(float *x, long a, long b, long c) {
  unsigned long n = padded(a) * padded(b) * padded(c);
  clearLong<<<(n - 1) / 512, 512>>>(x, n); // grid-coverage: finding
}

// A write through a reference that is chosen at run time reaches the object that was chosen.
void chosenReference(float *x, float *y, bool isLeft) {
  dim3 left(1), right(1);
  (isLeft ? left : right).x = 4;
  dim3 &chosen = isLeft ? right : left;
  chosen.x = 4;
  clear<<<left, 256>>>(x, 1024); // grid-coverage: clean
  int first = 4, second = 4;
  int *blocks = isLeft ? &first : &second;
  *blocks = 3;
  clear<<<first, 256>>>(y, 1024); // grid-coverage: finding
}

void exchanged(float *x) {
  int n = 512;
  std::exchange(n, 1024);
  clear<<<n / 256, 256>>>(x, n); // grid-coverage: undecided
}

void endsBySignal(float *x, int n) {
  if (n % 256 != 0)
    raise(SIGABRT);
  clear<<<n / 256, 256>>>(x, n); // grid-coverage: undecided unseen-check
}

void ranges(float *first, float *last, float *x, float *y, std::vector<int> &v) {
  clear<<<(last - first) / 256, 256>>>(first, std::distance(first, last));    // grid-coverage: finding
  clear<<<(v.end() - v.begin() + 255) / 256, 256>>>(x, v.size());             // grid-coverage: clean
  clear<<<(std::distance(v.begin(), v.end()) + 255) / 256, 256>>>(y, v.size()); // grid-coverage: clean
}

__global__ void clearRows(float *x, size_t n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = 0;
}

// No offsets at all would be -1 rows, which is no count.
void oneFewer(float *x, int offsets) {
  size_t rows = offsets - 1;
  int whole = int(rows) / 128, rest = int(rows) % 128;
  if (unsigned blocks = whole + (rest == 0 ? 0 : 1))
    clearRows<<<blocks, 128>>>(x, rows); // grid-coverage: clean
}

void rangeInBytes(float *first, float *last) {
  long bytes = (char *)last - (char *)first;
  clear<<<(bytes / 4 + 255) / 256, 256>>>(first, last - first); // grid-coverage: undecided
}

// A singleton is the same at each use, and what a factory makes is not.
struct Settings {
  static Settings *instance();
  static Settings *create();
  int threads();
  int items;
};
void fromSingleton(float *a, float *b, int n) {
  int threads = Settings::instance()->threads();
  int blocks = n / Settings::instance()->threads();
  clear<<<blocks, threads>>>(a, n); // grid-coverage: finding
  int up = (Settings::instance()->items + 255) / 256;
  clear<<<up, 256>>>(b, Settings::instance()->items); // grid-coverage: clean
}
void fromFactory(float *a) {
  Settings *small = Settings::create(), *large = Settings::create();
  large->items = 1024, small->items = 256;
  clear<<<large->items / 256, 256>>>(a, 1024); // grid-coverage: clean
}
