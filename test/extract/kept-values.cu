// RUN: %outcomes %s

// A shape that one function computes and keeps, and another launches with.

#include "Inputs/clear.cuh"
#include <memory>

void logStep();

namespace {
int ownSize, ownDown, ownUp;
} // namespace
int size, down, up;

void setUp(int n) {
  ownSize = size = n;
  ownDown = down = n / 256;
  ownUp = up = (n + 255) / 256;
}

void ownStep(float *a, float *b) {
  clear<<<ownDown, 256>>>(a, ownSize); // grid-coverage: finding
  clear<<<ownUp, 256>>>(b, ownSize);   // grid-coverage: clean
}

void step(float *c, float *d) {
  logStep();
  clear<<<down, 256>>>(c, size); // grid-coverage: finding
  // Another file could set this one.
  clear<<<up, 256>>>(d, size); // grid-coverage: undecided set-elsewhere
}

// The size may have changed since the grid was made for it.
static int length, blocks;
void prepare(int n) { length = n, blocks = n / 256; }
void trim() { length -= length % 256; }
void afterTrimming(float *x) {
  clear<<<blocks, 256>>>(x, length); // grid-coverage: undecided
}

// Only the callers in sight choose this one's argument.
static int count, tiles;
static void tile(int n) { count = n, tiles = n / 256; }
void tileEvenly() { tile(1024); }
void afterTiling(float *x) {
  clear<<<tiles, 256>>>(x, count); // grid-coverage: undecided set-elsewhere
}

// Two methods each set a part.
class Solver {
public:
  void setCells(int n) {
    Cells = n, Blocks = n / 256;
    Copy = std::make_unique<int>(Blocks);
  }
  void setEdges(int n) { Edges = n, EdgeBlocks = (n + 255) / 256; }
  std::unique_ptr<int> copyOfBlocks() { return std::make_unique<int>(Blocks); }
  void run(float *x, float *y) {
    clear<<<Blocks, 256>>>(x, Cells);     // grid-coverage: finding
    clear<<<EdgeBlocks, 256>>>(y, Edges); // grid-coverage: clean
  }

private:
  int Cells, Blocks, Edges, EdgeBlocks;
  std::unique_ptr<int> Copy;
};

struct Plan {
  explicit Plan(int n) : Items(n), Down(n / Block.x), Up((n + Block.x - 1) / Block.x) {}
  void run(float *x, float *y) {
    clear<<<Down, Block>>>(x, Items); // grid-coverage: finding
    clear<<<Up, Block>>>(y, Items);   // grid-coverage: undecided
  }
  dim3 Block = 256;
  int Items, Down, Up;
};

// What the setter tests holds at the launch.
void validate(int n);
__global__ void shift(float *x, int n, int by) {
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
    x[i + by] = 0;
}

class Layer {
public:
  void create(int n) {
    validate(n);
    Rows = n, Margin = n % 7;
  }
  void run(float *x) {
    shift<<<Rows / 256, 256>>>(x, Rows, Margin); // grid-coverage: undecided unseen-check
  }

private:
  int Rows, Margin;
};

// The setter may never be called.
static int width = 1000, strips = 3;
void setWidth(int n) { width = n, strips = (n + 255) / 256; }
void withDefaults(float *x) {
  clear<<<strips, 256>>>(x, width); // grid-coverage: undecided set-elsewhere
}

// C keeps the same in a struct, which a function fills in or returns.
struct Filter {
  int items, down, up;
};
void initFilter(Filter *f, int n) { f->items = n, f->down = n / 256, f->up = (n + 255) / 256; }
void runFilter(const Filter &f, float *x, float *y) {
  clear<<<f.down, 256>>>(x, f.items); // grid-coverage: finding
  clear<<<f.up, 256>>>(y, f.items);   // grid-coverage: undecided set-elsewhere
}
// Neither need have been set up like the other.
void runTwo(Filter *f, Filter *g, float *x) {
  clear<<<f->down, 256>>>(x, g->items); // grid-coverage: undecided set-elsewhere
}

struct Swarm {
  int items, down, up, live;
};
Swarm *newSwarm(int n) {
  Swarm *s = new Swarm();
  s->items = n, s->down = n / 256, s->up = (n + 255) / 256, s->live = 0;
  return s;
}
void moveSwarm(Swarm *s, float *x, float *y, float *z) {
  clear<<<s->down, 256>>>(x, s->items); // grid-coverage: finding
  clear<<<s->up, 256>>>(y, s->items);   // grid-coverage: undecided set-elsewhere
  clear<<<s->up, 256>>>(z, s->live);    // over-launch: undecided
}

struct Strip {
  int items, down;
};
Strip makeStrip(int n) {
  Strip s;
  s.items = n, s.down = n / 256;
  return s;
}
void paintStrip(const Strip *s, float *x) {
  clear<<<s->down, 256>>>(x, s->items); // grid-coverage: finding
}

struct Mesh {
  void resize(int n) { items = n, down = n / 256; }
  int items, down;
};
void smooth(Mesh &m, float *x) {
  clear<<<m.down, 256>>>(x, m.items); // grid-coverage: finding
}

static int lanes = 0;
void chooseDevice(int device) { cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, device); }
__global__ void warpForEachRow(float *x, int rows) {
  if (int row = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize; row < rows)
    x[row * warpSize + threadIdx.x % warpSize] = 0;
}
void withAttribute(float *x, int rows) {
  warpForEachRow<<<(rows + 7) / 8, 8 * lanes>>>(x, rows); // grid-coverage: clean
}

static int multiprocessors() {
  static int count = -1;
  if (count < 0)
    cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0);
  return count;
}
void capped(float *x, int n) {
  clear<<<min((n + 255) / 256, 8 * multiprocessors()), 256>>>(x, n); // grid-coverage: finding
}

static int behindFlag() {
  static bool asked;
  static int count;
  if (!asked) {
    cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0);
    asked = true;
  }
  return count;
}
static int afterReturn() {
  static int count;
  if (count > 0)
    return count;
  cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0);
  return count;
}
void cappedAlike(float *x, float *y, int n) {
  clear<<<min((n + 255) / 256, behindFlag()), 256>>>(x, n);  // grid-coverage: finding
  clear<<<min((n + 255) / 256, afterReturn()), 256>>>(y, n); // grid-coverage: finding
}

void clampedOnFirstUse(float *x, float *y, int n, int wanted) {
  static int most = -1;
  if (most == -1) {
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, clear);
    most = attributes.maxThreadsPerBlock;
  }
  int threads = min(wanted, most);
  clear<<<n / wanted + 1, threads>>>(x, n);  // grid-coverage: finding
  clear<<<n / threads + 1, threads>>>(y, n); // grid-coverage: clean
}

// The first call is right, and says nothing of the second.
void sizedOnFirstUse(float *x, int n) {
  static int blocks = 0;
  if (blocks == 0)
    blocks = (n + 255) / 256;
  clear<<<blocks, 256>>>(x, n); // grid-coverage: undecided set-elsewhere
}

// Only another call fills this one, so that its initial value says nothing.
static int remembered(int blocks) {
  static int last = 1;
  if (blocks > 0)
    last = blocks + 1;
  return last;
}
void remember(int blocks) { remembered(blocks); }
void recall(float *x, int n) {
  clear<<<remembered(0), 256>>>(x, n); // grid-coverage: undecided set-elsewhere
}

enum Home { OnHost, OnDevice };
struct Table {
  Home home;
  int rows;
};
void upload(Table &t) { t.home = OnDevice; }
void download(Table &t) { t.home = OnHost; }
void byMode(const Table &t, float *x) {
  int threads = t.home == OnDevice ? 256 : 128;
  clear<<<(t.rows + 255) / 256, threads>>>(x, t.rows); // grid-coverage: finding
}
