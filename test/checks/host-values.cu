// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{warning|error|note}}:'
// RUN: %tidy %s -- | %{check}

// Sizes keep their meaning through the host's arrays, containers and loops.

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

__global__ void clear(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 0;
}

__global__ void clearAll(float *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 0; }

void arrayUsedTwice(float *out) {
  int threads[2];
  threads[1] = 2048;
  clearAll<<<1, threads[1]>>>(out);
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'clearAll': the block has 2048 threads, and the limit is 1024 [dimcheck-launch-limits]
  // CHECK: :[[@LINE-3]]:3: note: the block is (2048, 1, 1) here
}

void sweepOverTable(float *out) {
  int threads[] = {256, 1024, 2048};
  for (int i = 0; i < 3; ++i)
    clearAll<<<1, threads[i]>>>(out);
    // CHECK: :[[@LINE-1]]:5: warning: the driver refuses this launch of 'clearAll': with i = 2, the block has 2048 threads, and the limit is 1024 [dimcheck-launch-limits]
    // CHECK: :[[@LINE-2]]:19: note: the block is (2048, 1, 1) here
}

void sweepOverList(float *out) {
  for (int threads : {256, 4096})
    clearAll<<<1, threads>>>(out);
    // CHECK: :[[@LINE-1]]:5: warning: the driver refuses this launch of 'clearAll': with iteration = 1, the block has 4096 threads, and the limit is 1024 [dimcheck-launch-limits]
    // CHECK: :[[@LINE-3]]:12: note: 'threads' is (4096, 1, 1) here
}

// The loop ends before the entry that is too large.
void sweepStopsEarly(float *out) {
  int threads[] = {256, 1024, 2048};
  for (int i = 0; i < 2; ++i)
    clearAll<<<1, threads[i]>>>(out);
}

// The block follows the data, which is size-limit's matter.
void doublesToSize(float *out, int n) {
  int threads = 32;
  while (threads < n)
    threads *= 2;
  clearAll<<<1, threads>>>(out);
}

void countedLoop(float *out) {
  int threads = 0;
  for (int i = 0; i < 40; ++i)
    threads += 32;
  clearAll<<<1, threads>>>(out);
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'clearAll': the block has 1280 threads, and the limit is 1024 [dimcheck-launch-limits]
  // CHECK: :[[@LINE-2]]:17: note: 'threads' is (1280, 1, 1) here
}

// Only the first pass has a known size, and it is enough.
void firstPass(float *out, int n) {
  for (int pass = 0; pass < 3; ++pass) {
    clear<<<n / 64, 64>>>(out, n);
    // CHECK: :[[@LINE-1]]:5: warning: this launch of 'clear' is too small in x; with n = 65, one block of 64 threads leaves 'i' = 64 unreached [dimcheck-grid-coverage]
    // CHECK: :[[@LINE-2]]:13: note: the grid is (1, 1, 1) here
    // CHECK: :15:3: note: this guard admits values up to 64
    n = n / 3 + 1;
  }
}

void negatedFlag(float *out) {
  bool flip = true;
  for (int i = 0; i < 90; ++i) {
    clearAll<<<1, 32>>>(flip ? out : out + 32);
    flip = !flip;
  }
}

static std::pair<int, int> planPair(int n) { return {n / 128, 128}; }

void boundPair(float *out, int n) {
  auto [blocks, threads] = planPair(n);
  clear<<<blocks, threads>>>(out, n);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; with n = 129, one block of 128 threads leaves 'i' = 128 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:11: note: 'blocks' is (1, 1, 1) here
  // CHECK: :15:3: note: this guard admits values up to 128
}

void tiedTuple(float *out, int n) {
  dim3 grid, block;
  std::tie(grid, block) = std::make_tuple(dim3(n / 32), dim3(32));
  clear<<<grid, block>>>(out, n);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; with n = 33, one block of 32 threads leaves 'i' = 32 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-3]]:43: note: 'grid' is (1, 1, 1) here
  // CHECK: :15:3: note: this guard admits values up to 32
}

void standardArray(float *out, int n) {
  std::array<int, 2> sizes{64, 32};
  clear<<<(n + 63) / sizes[0], sizes[1]>>>(out, n);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; with n = 33, one block of 32 threads leaves 'i' = 32 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:11: note: the grid is (1, 1, 1) here
  // CHECK: :15:3: note: this guard admits values up to 32
}

void leastOfList(float *out, int n) {
  clear<<<std::min({(n + 31) / 32, 9, 4}), 32>>>(out, n);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; with n = 129, 4 blocks of 32 threads leave 'i' = 128 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:11: note: the grid is (4, 1, 1) here
  // CHECK: :15:3: note: this guard admits values up to 128
}

void lengthIsSize(float *out, const std::string &text) {
  clear<<<text.length() / 64, 64>>>(out, text.size());
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; with text.size() = 65, one block of 64 threads leaves 'i' = 64 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:11: note: the grid is (1, 1, 1) here
  // CHECK: :15:3: note: this guard admits values up to 64
}

// No vector satisfies both conditions.
void emptyIsExcluded(float *out, const std::vector<int> &items) {
  if (!items.empty() && items.size() < 1)
    clearAll<<<0, 32>>>(out);
}

void ownedBuffer() {
  float *raw;
  cudaMalloc(&raw, 100 * sizeof(float));
  std::unique_ptr<float, cudaError_t (*)(void *)> owner(raw, cudaFree);
  clearAll<<<1, 128>>>(owner.get());
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clearAll' runs past a buffer; thread 100 of block 0 writes element 100 of 'out', which has 100 [dimcheck-bounds-guard]
  // CHECK: :19:40: note: no guard stops that thread before this access
  // CHECK: :[[@LINE-5]]:3: note: the buffer gets its size here
  // CHECK: :[[@LINE-4]]:14: note: the grid is (1, 1, 1) here
}

void emplacedComma(std::vector<dim3> &shapes) {
  shapes.emplace_back((8, 4));
  // CHECK: :[[@LINE-1]]:24: warning: comma operator makes this shape (4, 1, 1), not (8, 4, 1) [dimcheck-dim3-comma]
}

void genericLambda(float *out) {
  auto launch = [](auto data) {
    clearAll<<<1, 2048>>>(data);
    // CHECK: :[[@LINE-1]]:5: warning: the driver refuses this launch of 'clearAll': the block has 2048 threads, and the limit is 1024 [dimcheck-launch-limits]
    // CHECK: :[[@LINE-2]]:19: note: the block is (2048, 1, 1) here
    // CHECK: :[[@LINE+2]]:3: note: reached through this call
  };
  launch(out);
}

void tableFilledByLoop(float *out) {
  int threads[4];
  for (int i = 0; i < 4; ++i)
    threads[i] = 256 << i;
  clearAll<<<1, threads[3]>>>(out);
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'clearAll': the block has 2048 threads, and the limit is 1024 [dimcheck-launch-limits]
  // CHECK: :[[@LINE-3]]:5: note: the block is (2048, 1, 1) here
}

// A copy has the sizes of its original, even if it is made out of sight.
struct Volume {
  Volume(const Volume &);
  float *data;
  int cells;
};
__global__ void clearVolume(Volume volume) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < volume.cells)
    volume.data[i] = 0;
}
void copiedUnseen(const Volume &volume) {
  clearVolume<<<volume.cells / 256, 256>>>(volume);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clearVolume' is too small in x; with volume.cells = 257,
  // CHECK: :[[@LINE-2]]:17: note: the grid is (1, 1, 1) here
  // CHECK: note: this guard admits values up to 256
}
