// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{warning|error|note}}:'
// RUN: %tidy %s -- | %{check}
// RUN: %if dimcheck %{ %outcomes %s %}

#include <algorithm>
#include <cassert>
#include <cooperative_groups.h>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
namespace cg = cooperative_groups;

__device__ int globalId() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ float warpSum(float v) {
  for (int d = 16; d > 0; d /= 2)
    v += __shfl_down_sync(0xffffffff, v, d);
  return v;
}

// The slots of the threads that have left are summed.
__global__ void sumAfterReturn(float *sums, const float *in, int n) {
  __shared__ float slot[256];
  if (globalId() >= n)
    return;
  slot[threadIdx.x] = in[globalId()];
  __syncthreads();
  for (int half = 128; half > 0; half /= 2) {
    if (threadIdx.x < half)
      slot[threadIdx.x] += slot[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0)
    sums[blockIdx.x] = slot[0];
}
void partialSums(float *sums, const float *in, int n) {
  sumAfterReturn<<<(n + 255) / 256, 256>>>(sums, in, n); // divergent-barrier: finding
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'sumAfterReturn' diverge at '__syncthreads' in this launch; with n = 1000, thread 0 of block 3 reaches it, but thread 232 of block 3 does not, and leaves element 232 of 'slot' unset [dimcheck-divergent-barrier]
  // CHECK: :[[@LINE-15]]:3: note: the two part here
  // CHECK: :[[@LINE-13]]:3: note: the other threads wait here
  // CHECK: :[[@LINE-11]]:28: note: the element is read here
}
// Silent: a caller that picks the block may pick one that divides the size.
void tunedBlock(float *sums, const float *in, int n, int threads) {
  sumAfterReturn<<<(n + threads - 1) / threads, threads>>>(sums, in, n); // divergent-barrier: undecided
}
// Silent: no block has spare threads.
void wholeBlocks(float *sums, const float *in, int n) {
  assert(n % 256 == 0);
  sumAfterReturn<<<n / 256, 256>>>(sums, in, n); // divergent-barrier: clean
}

// A thread with no column of its own still has an element of A to stage.
__global__ void multiply(float *c, const float *a, const float *b, int rows, int columns) {
  __shared__ float ta[16][16], tb[16][16];
  int row = blockIdx.y * 16 + threadIdx.y, column = blockIdx.x * 16 + threadIdx.x;
  if (row >= rows || column >= columns)
    return;
  float sum = 0;
  for (int t = 0; t < 64; t += 16) {
    ta[threadIdx.y][threadIdx.x] = a[row * 64 + t + threadIdx.x];
    tb[threadIdx.y][threadIdx.x] = b[(t + threadIdx.y) * columns + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      sum += ta[threadIdx.y][k] * tb[k][threadIdx.x];
    __syncthreads();
  }
  c[row * columns + column] = sum;
}
void tiles(float *c, const float *a, const float *b, int rows, int columns) {
  dim3 grid((columns + 15) / 16, (rows + 15) / 16);
  multiply<<<grid, dim3(16, 16)>>>(c, a, b, rows, columns); // divergent-barrier: finding
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'multiply' diverge at '__syncthreads' in this launch; with rows = 1000 and columns = 1000, thread (0, 0) of block (0, 62) reaches it, but thread (0, 8) of block (0, 62) does not, and leaves element 128 of 'tb' unset [dimcheck-divergent-barrier]
  // CHECK: :[[@LINE-17]]:3: note: the two part here
  // CHECK: :[[@LINE-12]]:5: note: the other threads wait here
  // CHECK: :[[@LINE-11]]:35: note: the element is read here
}

// Data may pick any entry of a table, and only a small last block leaves some unset.
__global__ void recolour(unsigned char *pixels, const unsigned char *palette, int n) {
  __shared__ unsigned char table[256];
  if (globalId() >= n)
    return;
  for (int k = threadIdx.x; k < 256; k += blockDim.x)
    table[k] = palette[k];
  cg::this_thread_block().sync();
  pixels[globalId()] = table[pixels[globalId()]];
}
void table(unsigned char *pixels, const unsigned char *palette, int n) {
  recolour<<<(n + 511) / 512, 512>>>(pixels, palette, n); // divergent-barrier: finding
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'recolour' diverge at 'sync' in this launch; with n = 1, thread 0 of block 0 reaches it, but thread 1 of block 0 does not, and leaves element 1 of 'table' unset [dimcheck-divergent-barrier]
  // CHECK: :[[@LINE-10]]:3: note: the two part here
  // CHECK: :[[@LINE-7]]:3: note: the other threads wait here
  // CHECK: :[[@LINE-7]]:24: note: the element is read here
}

__global__ void filter(float *out, const float *in, const float *taps, int n) {
  __shared__ float weight[9];
  if (globalId() < n) {
    if (threadIdx.x < 9)
      weight[threadIdx.x] = taps[threadIdx.x];
    cg::sync(cg::this_thread_block());
    float sum = 0;
    for (int k = 0; k < 9; ++k)
      sum += weight[k] * in[globalId() + k];
    out[globalId()] = sum;
  }
}
void fewWeights(float *out, const float *in, const float *taps, int n) {
  filter<<<(n + 127) / 128, 128>>>(out, in, taps, n); // divergent-barrier: finding
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'filter' diverge at 'sync' in this launch; with n = 1, thread 0 of block 0 reaches it, but thread 1 of block 0 does not, and leaves element 1 of 'weight' unset [dimcheck-divergent-barrier]
  // CHECK: :[[@LINE-13]]:3: note: the two part here
  // CHECK: :[[@LINE-11]]:5: note: the other threads wait here
  // CHECK: :[[@LINE-9]]:14: note: the element is read here
}

// The slot of a warp that has left is read by the second stage.
__global__ void twoStages(float *total, const float *in, int n) {
  __shared__ float ofWarp[32];
  if (globalId() >= n)
    return;
  float v = warpSum(in[globalId()]);
  if (threadIdx.x % 32 == 0)
    ofWarp[threadIdx.x / 32] = v;
  __syncthreads();
  if (threadIdx.x < 32) {
    v = warpSum(threadIdx.x < blockDim.x / 32 ? ofWarp[threadIdx.x] : 0);
    if (threadIdx.x == 0)
      atomicAdd(total, v);
  }
}
void warps(float *total, const float *in, int n) {
  twoStages<<<(n + 255) / 256, 256>>>(total, in, n); // divergent-barrier: finding
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'twoStages' diverge at '__syncthreads' in this launch; with n = 2, thread 0 of block 0 reaches it, but thread 32 of block 0 does not, and leaves element 1 of 'ofWarp' unset [dimcheck-divergent-barrier]
  // CHECK: :[[@LINE-15]]:3: note: the two part here
  // CHECK: :[[@LINE-11]]:3: note: the other threads wait here
  // CHECK: :[[@LINE-10]]:49: note: the element is read here
}

__global__ void histogram(int *bins, const unsigned char *in, int n) {
  __shared__ int local[256];
  if (globalId() >= n)
    return;
  local[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&local[in[globalId()]], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}
void counters(int *bins, const unsigned char *in, int n) {
  histogram<<<(n + 255) / 256, 256>>>(bins, in, n); // divergent-barrier: finding
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'histogram' diverge at '__syncthreads' in this launch; with n = 1000, thread 0 of block 3 reaches it, but thread 232 of block 3 does not, and leaves element 232 of 'local' unset [dimcheck-divergent-barrier]
  // CHECK: :[[@LINE-11]]:3: note: the two part here
  // CHECK: :[[@LINE-9]]:3: note: the other threads wait here
  // CHECK: :[[@LINE-9]]:3: note: the element is read here
}

// The bins are cleared, but those of the threads that have left are never added.
__global__ void lateHistogram(int *bins, const unsigned char *in, int n) {
  __shared__ int local[256];
  local[threadIdx.x] = 0;
  __syncthreads();
  if (globalId() >= n)
    return;
  atomicAdd(&local[in[globalId()]], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}
void unflushed(int *bins, const unsigned char *in, int n) {
  lateHistogram<<<(n + 255) / 256, 256>>>(bins, in, n); // divergent-barrier: undecided
}

// The trip count varies, so some threads take the last barrier for the one in the loop.
__global__ void stridedSum(float *sums, const float *in, int n) {
  __shared__ float slot[128];
  slot[threadIdx.x] = 0;
  for (int k = threadIdx.x; k < n; k += blockDim.x) {
    slot[threadIdx.x] += in[blockIdx.x * n + k];
    __syncthreads();
  }
  __syncthreads();
  if (threadIdx.x == 0)
    for (int k = 0; k < 128; ++k)
      sums[blockIdx.x] += slot[k];
}
void tripCount(float *sums, const float *in, int rows, int n) {
  stridedSum<<<rows, 128>>>(sums, in, n); // divergent-barrier: finding
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'stridedSum' diverge at '__syncthreads' in this launch; with rows = 1000 and n = 1000, thread 0 of block 0 reaches it, but thread 104 of block 0 does not, and goes on without waiting [dimcheck-divergent-barrier]
  // CHECK: :[[@LINE-12]]:29: note: the two part here
  // CHECK: :[[@LINE-11]]:5: note: the other threads wait here
  // CHECK: :[[@LINE-10]]:3: note: that thread goes on to here
}

// The threads that drop out never see the last tile.
__global__ void attract(float *force, const float *mass, int n) {
  __shared__ float tile[64];
  float sum = 0;
  for (int j = threadIdx.x; j < n; j += 64) {
    tile[threadIdx.x] = mass[j];
    __syncthreads();
    for (int k = 0; k < min(64, n - (j - int(threadIdx.x))); ++k)
      sum += tile[k];
    __syncthreads();
  }
  force[globalId()] = sum;
}
void lastTile(float *force, const float *mass, int n) {
  attract<<<8, 64>>>(force, mass, n); // divergent-barrier: finding
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'attract' diverge at '__syncthreads' in this launch; with n = 1000, thread 0 of block 0 reaches it, but thread 40 of block 0 does not, and goes on without waiting [dimcheck-divergent-barrier]
  // CHECK: :[[@LINE-12]]:29: note: the two part here
  // CHECK: :[[@LINE-11]]:5: note: the other threads wait here
  // CHECK: :[[@LINE-7]]:3: note: that thread goes on to here
}

// A thread that skips one round comes to the barrier of the next.
__global__ void wavefront(int *cells) {
  __shared__ int row[33];
  row[threadIdx.x + 1] = cells[threadIdx.x];
  for (int step = 0; step < 32; ++step) {
    if (threadIdx.x > step)
      continue;
    cells[step * 32 + threadIdx.x] = row[threadIdx.x + 1]++;
    __syncthreads();
  }
}
void skippedRound(int *cells) {
  wavefront<<<1, 32>>>(cells); // divergent-barrier: finding
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'wavefront' diverge at '__syncthreads' in this launch; thread 0 of block 0 reaches it, but thread 1 of block 0 does not, and goes on without waiting [dimcheck-divergent-barrier]
  // CHECK: :[[@LINE-9]]:5: note: the two part here
  // CHECK: :[[@LINE-7]]:5: note: the other threads wait here
  // CHECK: :[[@LINE-8]]:5: note: that thread goes on to here
}

__global__ void normalise(float *data) {
  __shared__ float scale;
  if (threadIdx.x == 0) {
    scale = 1 / data[blockIdx.x * blockDim.x];
    __syncthreads();
  }
  data[globalId()] *= scale;
}
void leaderAlone(float *data, int rows) {
  normalise<<<rows, 128>>>(data); // divergent-barrier: finding
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'normalise' diverge at '__syncthreads' in this launch; with rows = 256, thread 0 of block 0 reaches it, but thread 1 of block 0 does not, and goes on without waiting [dimcheck-divergent-barrier]
  // CHECK: :[[@LINE-9]]:3: note: the two part here
  // CHECK: :[[@LINE-8]]:5: note: the other threads wait here
  // CHECK: :[[@LINE-7]]:23: note: that thread goes on to here
}

using Reduce = cub::BlockReduce<float, 128>;
template <bool Counted> __global__ void reduce(float *sums, const float *in, int n) {
  __shared__ Reduce::TempStorage room;
  if (globalId() >= n)
    return;
  float v = in[globalId()];
  v = Counted ? Reduce(room).Sum(v, min(128, n - int(blockIdx.x) * 128)) : Reduce(room).Sum(v);
  if (threadIdx.x == 0)
    sums[blockIdx.x] = v;
}
void primitive(float *sums, const float *in, int n) {
  reduce<false><<<(n + 127) / 128, 128>>>(sums, in, n); // divergent-barrier: finding
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'reduce' diverge at 'BlockReduce' in this launch; with n = 1000, thread 0 of block 7 reaches it, but thread 104 of block 7 does not, and it needs them all [dimcheck-divergent-barrier]
  // CHECK: :[[@LINE-10]]:3: note: the two part here
  // CHECK: :[[@LINE-8]]:76: note: the other threads wait here
}
// Silent: the primitive is told which values count.
void countedPrimitive(float *sums, const float *in, int n) {
  reduce<true><<<(n + 127) / 128, 128>>>(sums, in, n); // divergent-barrier: undecided
}

// Silent: the first thread, which never leaves, sets all that is read.
__global__ void broadcast(float *data, const float *scales, int n) {
  __shared__ float scale;
  if (globalId() >= n)
    return;
  if (threadIdx.x == 0)
    scale = scales[blockIdx.x];
  __syncthreads();
  data[globalId()] *= scale;
}
void harmlessReturn(float *data, const float *scales, int n) {
  broadcast<<<(n + 255) / 256, 256>>>(data, scales, n); // divergent-barrier: clean
}

// Silent: each reads only slots of threads that have stayed.
__global__ void differences(float *out, const float *in, int n) {
  __shared__ float tile[256];
  int i = globalId(), t = threadIdx.x;
  if (i >= n)
    return;
  tile[t] = in[i];
  __syncthreads();
  out[i] = (t < 255 && i + 1 < n ? tile[t + 1] : 0) - (t > 0 ? tile[t - 1] : 0);
}
void guardedNeighbours(float *out, const float *in, int n) {
  differences<<<(n + 255) / 256, 256>>>(out, in, n); // divergent-barrier: clean
}

// Silent: the slots are cleared before anyone leaves.
__global__ void clearedFirst(float *sums, const float *in, int n) {
  __shared__ float slot[256];
  slot[threadIdx.x] = 0;
  if (globalId() >= n)
    return;
  slot[threadIdx.x] = in[globalId()];
  for (int half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half)
      slot[threadIdx.x] += slot[threadIdx.x + half];
  }
  if (threadIdx.x == 0)
    sums[blockIdx.x] = slot[0];
}
void cleared(float *sums, const float *in, int n) {
  clearedFirst<<<(n + 255) / 256, 256>>>(sums, in, n); // divergent-barrier: clean
}

// Silent: a row that leaves takes its own slots with it.
__global__ void rowSums(float *sums, const float *in, int rows) {
  __shared__ float slot[4][64];
  int row = blockIdx.x * 4 + threadIdx.y;
  if (row >= rows)
    return;
  slot[threadIdx.y][threadIdx.x] = in[row * 64 + threadIdx.x];
  for (int half = 32; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half)
      slot[threadIdx.y][threadIdx.x] += slot[threadIdx.y][threadIdx.x + half];
  }
  if (threadIdx.x == 0)
    sums[row] = slot[threadIdx.y][0];
}
void ownRows(float *sums, const float *in, int rows) {
  rowSums<<<(rows + 3) / 4, dim3(64, 4)>>>(sums, in, rows); // divergent-barrier: clean
}

// Silent: the unset slot is read, but not used.
__global__ void readsAhead(float *out, const float *in, int n) {
  __shared__ float tile[257];
  int i = globalId();
  if (i >= n)
    return;
  tile[threadIdx.x] = in[i];
  __syncthreads();
  float next = tile[threadIdx.x + 1];
  out[i] = i + 1 < n && threadIdx.x < 255 ? next : 0;
}
void discarded(float *out, const float *in, int n) {
  readsAhead<<<(n + 255) / 256, 256>>>(out, in, n); // divergent-barrier: undecided
}

// Silent: whole blocks leave, and the loop's count is the same for all threads.
__global__ void uniform(float *out, const float *in, int rows, int n) {
  __shared__ float tile[128];
  if (blockIdx.x >= rows)
    return;
  for (int first = 0; first < n; first += 128) {
    tile[threadIdx.x] = first + threadIdx.x < n ? in[first + threadIdx.x] : 0;
    __syncthreads();
    out[globalId()] += tile[127 - threadIdx.x];
    __syncthreads();
  }
}
void sameForAll(float *out, const float *in, int rows, int n) {
  uniform<<<rows, 128>>>(out, in, rows, n); // divergent-barrier: clean
}

// Silent: the threads meet, though in different branches.
__global__ void eachBranch(float *data) {
  __shared__ float first;
  if (threadIdx.x == 0) {
    first = data[blockIdx.x * blockDim.x];
    __syncthreads();
  } else {
    __syncthreads();
  }
  data[globalId()] -= first;
}
void bothWait(float *data, int rows) {
  eachBranch<<<rows, 128>>>(data); // divergent-barrier: undecided
}

__global__ void masked(float *out, const int *keep) {
  __shared__ float tile[128];
  if (!keep[globalId()])
    return;
  tile[threadIdx.x] = out[globalId()];
  __syncthreads();
  out[globalId()] = tile[127 - threadIdx.x];
}
void decidedByData(float *out, const int *keep, int rows) {
  masked<<<rows, 128>>>(out, keep); // divergent-barrier: undecided
}

__global__ void transpose(float *out, const float *in, int w, int h) {
  __shared__ float tile[16][17];
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x < w && y < h) {
    tile[threadIdx.y][threadIdx.x] = in[y * w + x];
    __syncthreads();
  }
  x = blockIdx.y * 16 + threadIdx.x, y = blockIdx.x * 16 + threadIdx.y;
  if (x < h && y < w)
    out[y * h + x] = tile[threadIdx.x][threadIdx.y];
}
void barrierInGuard(float *out, const float *in, int w, int h) {
  transpose<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(out, in, w, h); // divergent-barrier: finding
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'transpose' diverge at '__syncthreads' in this launch; with w = 1000 and h = 1000, thread (0, 0) of block (62, 0) reaches it, but thread (8, 0) of block (62, 0) does not, and goes on without waiting [dimcheck-divergent-barrier]
  // CHECK: :[[@LINE-11]]:3: note: the two part here
  // CHECK: :[[@LINE-10]]:5: note: the other threads wait here
  // CHECK: :[[@LINE-7]]:22: note: that thread goes on to here
}

__global__ void gridStride(float *data, int n) {
  extern __shared__ float tile[];
  for (int i = globalId(); i < n; i += gridDim.x * blockDim.x) {
    tile[threadIdx.x] = data[i];
    __syncthreads();
    data[i] = tile[(threadIdx.x + 1) % blockDim.x];
    __syncthreads();
  }
}
void rotate(float *data, int n) {
  gridStride<<<32, 256, 1024>>>(data, n); // divergent-barrier: finding
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'gridStride' diverge at '__syncthreads' in this launch; with n = 1000, thread 0 of block 3 reaches it, but thread 232 of block 3 does not, and leaves element 232 of 'tile' unset [dimcheck-divergent-barrier]
  // CHECK: :[[@LINE-10]]:28: note: the two part here
  // CHECK: :[[@LINE-9]]:5: note: the other threads wait here
  // CHECK: :[[@LINE-9]]:15: note: the element is read here
}

__global__ void breaksOut(float *data, int n) {
  __shared__ float tile[128];
  for (int first = 0; first < n; first += 128) {
    if (first + threadIdx.x >= n)
      break;
    tile[threadIdx.x] = data[first + threadIdx.x];
    __syncthreads();
    data[first + threadIdx.x] = tile[127 - threadIdx.x];
    __syncthreads();
  }
}
void breakInLoop(float *data, int n) {
  breaksOut<<<1, 128>>>(data, n); // divergent-barrier: finding
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'breaksOut' diverge at '__syncthreads' in this launch; with n = 1000, thread 0 of block 0 reaches it, but thread 104 of block 0 does not, and leaves element 104 of 'tile' unset [dimcheck-divergent-barrier]
  // CHECK: :[[@LINE-11]]:5: note: the two part here
  // CHECK: :[[@LINE-9]]:5: note: the other threads wait here
  // CHECK: :[[@LINE-9]]:33: note: the element is read here
}

// The halving threads alone wait, and the others have nothing more to do.
__global__ void innerBarrier(float *sums, const float *in) {
  __shared__ float slot[128];
  slot[threadIdx.x] = in[globalId()];
  __syncthreads();
  for (int half = 64; half > 0; half /= 2)
    if (threadIdx.x < half) {
      slot[threadIdx.x] += slot[threadIdx.x + half];
      __syncthreads();
    }
  if (threadIdx.x == 0)
    sums[blockIdx.x] = slot[0];
}
void barrierInStep(float *sums, const float *in, int rows) {
  innerBarrier<<<rows, 128>>>(sums, in); // divergent-barrier: undecided
}

// A length that the whole block loads is as free as one that is passed.
__global__ void raggedSum(float *sums, const float *in, const int *lengths) {
  __shared__ float slot[128];
  if (threadIdx.x >= lengths[blockIdx.x])
    return;
  slot[threadIdx.x] = in[globalId()];
  __syncthreads();
  if (threadIdx.x == 0)
    for (int k = 0; k < 128; ++k)
      sums[blockIdx.x] += slot[k];
}
void loadedLength(float *sums, const float *in, const int *lengths, int rows) {
  raggedSum<<<rows, 128>>>(sums, in, lengths); // divergent-barrier: finding
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'raggedSum' diverge at '__syncthreads' in this launch; with rows = 1 and lengths[...] = 1, thread 0 of block 0 reaches it, but thread 1 of block 0 does not, and leaves element 1 of 'slot' unset [dimcheck-divergent-barrier]
  // CHECK: :[[@LINE-11]]:3: note: the two part here
  // CHECK: :[[@LINE-9]]:3: note: the other threads wait here
  // CHECK: :[[@LINE-7]]:27: note: the element is read here
}

// Silent: only a radius that the host may refuse reads on into another thread's row.
__global__ void blurColumns(float *image, int width, int radius) {
  __shared__ float rows[16][32];
  int x = blockIdx.x * 16 + threadIdx.x;
  if (x >= width)
    return;
  rows[threadIdx.x][threadIdx.y] = image[threadIdx.y * width + x];
  __syncthreads();
  float sum = 0;
  for (int j = -radius; j <= radius; ++j)
    sum += rows[threadIdx.x][16 + j];
  image[threadIdx.y * width + x] = sum;
}
void checkRadius(int radius);
void radiusIsChecked(float *image, int width, int radius) {
  checkRadius(radius);
  dim3 block(16, 32);
  blurColumns<<<(width + 15) / 16, block>>>(image, width, radius); // divergent-barrier: undecided
}

// Lanes read on into the next warp's slots, but only the first lane's sum counts.
template <int Result> __global__ void sumRows(float *sums, const float *in, int rows) {
  __shared__ float slot[128 + 16];
  int t = threadIdx.x, row = globalId() / 32;
  if (row >= rows)
    return;
  float sum = slot[t] = in[globalId()];
  __syncthreads();
  slot[t] = sum = sum + slot[t + 16];
  __syncthreads();
  slot[t] = sum = sum + slot[t + 8];
  __syncthreads();
  if (t % 32 == Result)
    sums[row] = slot[t];
}
template <int Result> __global__ void sumRowsInLoop(float *sums, const float *in, int rows) {
  __shared__ float slot[128 + 16];
  int t = threadIdx.x, row = globalId() / 32;
  if (row >= rows)
    return;
  slot[t] = in[globalId()];
  __syncthreads();
  for (int d = 16; d > 0; d /= 2)
    slot[t] += slot[t + d];
  if (t % 32 == Result)
    sums[row] = slot[t];
}
void unsetSlotsDoNotCount(float *sums, const float *in, int rows) {
  sumRows<0><<<(rows + 3) / 4, 128>>>(sums, in, rows);       // divergent-barrier: undecided
  sumRowsInLoop<0><<<(rows + 3) / 4, 128>>>(sums, in, rows); // divergent-barrier: undecided
}
void unsetSlotsCount(float *sums, const float *in, int rows) {
  sumRows<8><<<(rows + 3) / 4, 128>>>(sums, in, rows); // divergent-barrier: finding
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'sumRows' {{.*}} leaves element 32 of 'slot' unset
  // CHECK-COUNT-3: note:
  sumRowsInLoop<1><<<(rows + 3) / 4, 128>>>(sums, in, rows); // divergent-barrier: finding
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'sumRowsInLoop' {{.*}} leaves element 32 of 'slot' unset
  // CHECK-COUNT-3: note:
}
