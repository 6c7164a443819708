// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{warning|error|note}}:'
// RUN: %tidy %s -- | %{check}
// RUN: %if dimcheck %{ %outcomes %s %}

#include <algorithm>
#include <cassert>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>

__device__ float rowPart(const float *in, int n) {
  float v = 0;
  for (int k = threadIdx.x; k < n; k += blockDim.x)
    v += in[blockIdx.x * n + k];
  return v;
}

// Halving loops

__global__ void halving(float *out, const float *in, int n) {
  extern __shared__ float slot[];
  slot[threadIdx.x] = rowPart(in, n);
  __syncthreads();
  for (unsigned half = blockDim.x >> 1; half; half >>= 1) {
    if (threadIdx.x < half)
      slot[threadIdx.x] = fmaxf(slot[threadIdx.x], slot[threadIdx.x + half]);
    __syncthreads();
  }
  for (int k = threadIdx.x; k < n; k += blockDim.x)
    out[blockIdx.x * n + k] = in[blockIdx.x * n + k] - slot[0];
}
void constantBlock(float *out, const float *in, int rows, int n) {
  halving<<<rows, 384, 384 * 4>>>(out, in, n); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'halving' does not work with this block; with rows = 256, the block is (384, 1, 1), but its halving loop needs a power of two, and never adds element 2 of 'slot' [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-10]]:5: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:19: note: the block is (384, 1, 1) here
}
void oddBlock(float *out, const float *in, int rows, int n) {
  halving<<<rows, 129, 129 * 4>>>(out, in, n); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'halving' does not work with this block; with rows = 256, the block is (129, 1, 1), but nothing reads element 128 of 'slot', where its last threads put their part [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-19]]:3: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:19: note: the block is (129, 1, 1) here
}
void wholeWarps(float *out, const float *in, int rows, int n) {
  int threads = std::min((n + 31) / 32 * 32, 1024);
  halving<<<rows, threads, threads * 4>>>(out, in, n); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'halving' does not work with this block; with rows = 129 and n = 129, the block is (160, 1, 1), but its halving loop needs a power of two, and never adds element 4 of 'slot' [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-23]]:5: note: the kernel assumes so here
  // CHECK: :[[@LINE-4]]:7: note: 'threads' is (160, 1, 1) here
}
void clampedByChoice(float *out, const float *in, int rows, int n) {
  int threads = n < 512 ? n : 512;
  halving<<<rows, threads, threads * 4>>>(out, in, n); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'halving' does not work with this block; with rows = 17 and n = 17, the block is (17, 1, 1), but nothing reads element 16 of 'slot', where its last threads put their part [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-33]]:3: note: the kernel assumes so here
  // CHECK: :[[@LINE-4]]:7: note: 'threads' is (17, 1, 1) here
}
void boundedSize(float *out, const float *in, int rows, int n) {
  assert(n <= 1024);
  halving<<<rows, n, n * 4>>>(out, in, n); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'halving' does not work with this block; with rows = 1000 and n = 1000, the block is (1000, 1, 1), but its halving loop needs a power of two, and never adds element 124 of 'slot' [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-37]]:5: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:19: note: 'n' is (1000, 1, 1) here
}
// Silent: the block is doubled until it fits.
void powerOfTwo(float *out, const float *in, int rows, int n) {
  int threads = 32;
  while (threads < n && threads < 1024)
    threads *= 2;
  halving<<<rows, threads, threads * 4>>>(out, in, n); // block-size-assumption: clean
}
void testedPowerOfTwo(float *out, const float *in, int rows, int n) {
  if (n <= 1024 && (n & (n - 1)) == 0)
    halving<<<rows, n, n * 4>>>(out, in, n); // block-size-assumption: clean
}
// Silent: the caller promises a fitting block.
void callersBlock(float *out, const float *in, int rows, int n, int threads) {
  halving<<<rows, threads, threads * 4>>>(out, in, n); // block-size-assumption: undecided
}

// The comparison guards the store, and the count is halved before its use.
__global__ void argmax(int *out, const float *in) {
  __shared__ float best[200];
  __shared__ int where[200];
  int t = threadIdx.y * blockDim.x + threadIdx.x;
  best[t] = in[blockIdx.x * 200 + t];
  where[t] = t;
  int live = blockDim.x * blockDim.y;
  while (live > 1) {
    live /= 2;
    __syncthreads();
    if (t < live && best[t + live] > best[t]) {
      best[t] = best[t + live];
      where[t] = where[t + live];
    }
  }
  if (t == 0)
    out[blockIdx.x] = where[0];
}
void squareBlock(int *out, const float *in, int rows) {
  argmax<<<rows, dim3(20, 10)>>>(out, in); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'argmax' does not work with this block; with rows = 256, the block is (20, 10, 1), but its halving loop needs a power of two, and never adds element 24 of 'best' [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-11]]:9: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:18: note: the block is (20, 10, 1) here
}

__global__ void columns(float *out, const float *in) {
  __shared__ float slot[12][32];
  slot[threadIdx.y][threadIdx.x] = in[(blockIdx.x * 12 + threadIdx.y) * 32 + threadIdx.x];
  for (int half = blockDim.y / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.y < half)
      slot[threadIdx.y][threadIdx.x] += slot[threadIdx.y + half][threadIdx.x];
  }
  if (threadIdx.y == 0)
    out[blockIdx.x * 32 + threadIdx.x] = slot[0][threadIdx.x];
}
void treeAlongY(float *out, const float *in, int rows) {
  columns<<<rows, dim3(32, 12)>>>(out, in); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'columns' does not work with this block; with rows = 256, the block is (32, 12, 1), but its halving loop needs a power of two, and never adds element 64 of 'slot' [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-9]]:5: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:19: note: the block is (32, 12, 1) here
}

// Silent: the first thread takes the odd slot.
__global__ void takesOdd(float *out, const float *in, int n) {
  __shared__ float slot[96];
  slot[threadIdx.x] = rowPart(in, n);
  for (int live = blockDim.x; live > 1; live /= 2) {
    __syncthreads();
    if (threadIdx.x < live / 2)
      slot[threadIdx.x] += slot[threadIdx.x + live / 2];
    if (threadIdx.x == 0 && live % 2)
      slot[0] += slot[live - 1];
  }
  if (threadIdx.x == 0)
    out[blockIdx.x] = slot[0];
}
void oddSlotApart(float *out, const float *in, int rows, int n) {
  takesOdd<<<rows, 96>>>(out, in, n); // block-size-assumption: clean
}

// Silent: the tree is that of the next power of two.
template <bool Guarded> __global__ void padded(float *out, const float *in, int n) {
  __shared__ float slot[256];
  slot[threadIdx.x] = rowPart(in, n);
  for (int half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half && (!Guarded || threadIdx.x + half < blockDim.x))
      slot[threadIdx.x] += slot[threadIdx.x + half];
  }
  if (threadIdx.x == 0)
    out[blockIdx.x] = slot[0];
}
void guardedPartner(float *out, const float *in, int rows, int n) {
  padded<true><<<rows, 192>>>(out, in, n); // block-size-assumption: clean
}

// Slots that are read and not written, or written and not read

void fewerThanTheTree(float *out, const float *in, int rows, int n) {
  padded<false><<<rows, 192>>>(out, in, n); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'padded' does not work with this block; with rows = 256, the block is (192, 1, 1), but it reads element 255 of 'slot', which only a larger block would write [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-14]]:28: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:25: note: the block is (192, 1, 1) here
}

template <int Threads> __global__ void unrolled(float *out, const float *in, int n) {
  extern __shared__ float slot[];
  int t = threadIdx.x;
  slot[t] = rowPart(in, n);
  __syncthreads();
  if (Threads >= 256 && t < 128)
    slot[t] += slot[t + 128];
  __syncthreads();
  if (Threads >= 128 && t < 64)
    slot[t] += slot[t + 64];
  __syncthreads();
  if (t < 32) {
    volatile float *v = slot;
    if (Threads >= 64)
      v[t] += v[t + 32];
    v[t] += v[t + 16], v[t] += v[t + 8], v[t] += v[t + 4], v[t] += v[t + 2], v[t] += v[t + 1];
  }
  if (t == 0)
    out[blockIdx.x] = slot[0];
}
void moreThanTheTemplate(float *out, const float *in, int rows, int n) {
  unrolled<128><<<rows, 256, 1024>>>(out, in, n); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'unrolled' does not work with this block; with rows = 256, the block is (256, 1, 1), but nothing reads element 128 of 'slot', where its last threads put their part [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-20]]:3: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:25: note: the block is (256, 1, 1) here
}
void fewerThanTheTemplate(float *out, const float *in, int rows, int n) {
  unrolled<256><<<rows, 128, 1024>>>(out, in, n); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'unrolled' does not work with this block; with rows = 256, the block is (128, 1, 1), but it reads element 255 of 'slot', which only a larger block would write [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-23]]:16: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:25: note: the block is (128, 1, 1) here
}
void asTheTemplate(float *out, const float *in, int rows, int n) {
  unrolled<256><<<rows, 256, 1024>>>(out, in, n); // block-size-assumption: clean
}
// Silent: the upper lanes read unset slots, and nothing takes their sums.
void lockstep(float *out, const float *in, int rows, int n) {
  unrolled<32><<<rows, 32, 256>>>(out, in, n); // block-size-assumption: undecided
}

__global__ void interleaved(float *out, const float *in, int n) {
  __shared__ float slot[1024];
  slot[threadIdx.x] = rowPart(in, n);
  for (int step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    if (threadIdx.x % (2 * step) == 0)
      slot[threadIdx.x] += slot[threadIdx.x + step];
  }
  if (threadIdx.x == 0)
    out[blockIdx.x] = slot[0];
}
void doubling(float *out, const float *in, int rows, int n) {
  interleaved<<<rows, 96>>>(out, in, n); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'interleaved' does not work with this block; with rows = 256, the block is (96, 1, 1), but it reads element 96 of 'slot', which only a larger block would write [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-8]]:28: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:23: note: the block is (96, 1, 1) here
}
void doublingFits(float *out, const float *in, int rows, int n) {
  interleaved<<<rows, 64>>>(out, in, n); // block-size-assumption: clean
}

__global__ void stages(float *out, const float *a) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = a[(blockIdx.x * 32 + threadIdx.y) * 32 + threadIdx.x];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 32; ++k)
    sum += tile[k][threadIdx.x];
  if (threadIdx.y == 0)
    out[blockIdx.x * 32 + threadIdx.x] = sum;
}
void shortTile(float *out, const float *a, int tiles) {
  stages<<<tiles, dim3(32, 8)>>>(out, a); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'stages' does not work with this block; with tiles = 256, the block is (32, 8, 1), but it reads element 992 of 'tile', which only a larger block would write [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-7]]:12: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:19: note: the block is (32, 8, 1) here
}

// Warps

__device__ float warpSum(float v) {
  for (int d = 16; d > 0; d /= 2)
    v += __shfl_xor_sync(0xffffffff, v, d);
  return v;
}
__device__ float blockSum(float v, int warps) {
  __shared__ float ofWarp[32];
  int lane = threadIdx.x & 31;
  v = warpSum(v);
  if (lane == 0)
    ofWarp[threadIdx.x >> 5] = v;
  __syncthreads();
  return warpSum(lane < warps ? ofWarp[lane] : 0);
}
template <int Warps> __global__ void twoStages(float *out, const float *in, int n) {
  float v = blockSum(rowPart(in, n), Warps ? Warps : blockDim.x / 32);
  if (threadIdx.x == 0)
    out[blockIdx.x] = v;
}
void partialWarp(float *out, const float *in, int rows, int n) {
  twoStages<0><<<rows, std::min(n, 1024)>>>(out, in, n); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'twoStages' does not work with this block; with rows = 1000 and n = 1000, the block is (1000, 1, 1), but a shuffle needs whole warps, and reads lane 16, which the last warp lacks [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-20]]:10: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:24: note: the block is (1000, 1, 1) here
}
void allLanesRead(float *out, const float *in, int rows, int n) {
  twoStages<32><<<rows, 256>>>(out, in, n); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'twoStages' does not work with this block; with rows = 256, the block is (256, 1, 1), but it reads element 8 of 'ofWarp', which only a larger block would write [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-16]]:33: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:25: note: the block is (256, 1, 1) here
}
void moreWarps(float *out, const float *in, int rows, int n) {
  twoStages<4><<<rows, 256>>>(out, in, n); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'twoStages' does not work with this block; with rows = 256, the block is (256, 1, 1), but nothing reads element 4 of 'ofWarp', where its last threads put their part [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-24]]:5: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:24: note: the block is (256, 1, 1) here
}
void roundedToWarps(float *out, const float *in, int rows, int n) {
  twoStages<0><<<rows, std::min((n + 31) & ~31, 1024)>>>(out, in, n); // block-size-assumption: clean
}
void chosenBySize(float *out, const float *in, int rows, int n) {
  twoStages<0><<<rows, n < 1024 ? 32 : 1024>>>(out, in, n); // block-size-assumption: clean
}

__global__ void planeSum(float *out, const float *in) {
  float v = blockSum(in[(blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x],
                     blockDim.x * blockDim.y / 32);
  if (threadIdx.x == 0 && threadIdx.y == 0)
    out[blockIdx.x] = v;
}
void rankIsOnlyX(float *out, const float *in, int planes) {
  planeSum<<<planes, dim3(32, 8)>>>(out, in); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'planeSum' does not work with this block; with planes = 256, the block is (32, 8, 1), but threads that differ only in y store different values to one element of 'ofWarp' [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-43]]:5: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:22: note: the block is (32, 8, 1) here
}

// No shuffle is at fault here, but the last warp's slot is not counted.
__global__ void countVotes(int *out, const int *votes) {
  __shared__ int ofWarp[32];
  int mine = __popc(__ballot_sync(__activemask(), votes[blockIdx.x * blockDim.x + threadIdx.x]));
  if (threadIdx.x % 32 == 0)
    ofWarp[threadIdx.x / 32] = mine;
  __syncthreads();
  if (threadIdx.x == 0)
    for (int w = 0; w < blockDim.x / warpSize; ++w)
      out[blockIdx.x] += ofWarp[w];
}
void warpsRoundedDown(int *out, const int *votes, int rows) {
  countVotes<<<rows, 100>>>(out, votes); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'countVotes' does not work with this block; with rows = 256, the block is (100, 1, 1), but nothing reads element 3 of 'ofWarp', where its last threads put their part [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-9]]:5: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:22: note: the block is (100, 1, 1) here
}

template <int First, bool Tested> __global__ void downTree(float *out, const float *in, int n) {
  float v = rowPart(in, n);
  for (int d = First; d > 0; d /= 2) {
    float other = __shfl_down_sync(0xffffffff, v, d);
    if (!Tested || threadIdx.x + d < blockDim.x)
      v += other;
  }
  if (threadIdx.x == 0)
    out[blockIdx.x] = v;
}
void halfAWarp(float *out, const float *in, int rows, int n) {
  downTree<16, false><<<rows, 16>>>(out, in, n); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'downTree' does not work with this block; with rows = 256, the block is (16, 1, 1), but a shuffle needs whole warps, and reads lane 16, which the last warp lacks [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-10]]:19: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:31: note: the block is (16, 1, 1) here
}
// Silent: what the upper lanes take in never comes to the first.
void treeOfSixteen(float *out, const float *in, int rows, int n) {
  downTree<8, false><<<rows, 16>>>(out, in, n); // block-size-assumption: clean
}
// Silent: what absent lanes return is dropped.
void absentLanesDropped(float *out, const float *in, int rows, int n) {
  downTree<16, true><<<rows, 20>>>(out, in, n); // block-size-assumption: undecided
}

__global__ void scanRow(int *data) {
  int v = data[blockIdx.x * blockDim.x + threadIdx.x];
  for (int d = 1; d < 32; d *= 2) {
    int other = __shfl_up_sync(0xffffffff, v, d);
    if (threadIdx.x >= d)
      v += other;
  }
  data[blockIdx.x * blockDim.x + threadIdx.x] = __shfl_sync(0xffffffff, v, 31) - v;
}
void lastLane(int *data, int rows) {
  scanRow<<<rows, 24>>>(data); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'scanRow' does not work with this block; with rows = 256, the block is (24, 1, 1), but a shuffle needs whole warps, and reads lane 31, which the last warp lacks [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-5]]:49: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:19: note: the block is (24, 1, 1) here
}

__global__ void tileSum(float *out, const float *in, int n) {
  namespace cg = cooperative_groups;
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  float v = rowPart(in, n);
  v += warp.shfl_down(v, 16), v += warp.shfl_down(v, 8), v += warp.shfl_down(v, 4);
  v += warp.shfl_down(v, 2), v += warp.shfl_down(v, 1);
  if (warp.thread_rank() == 0)
    atomicAdd(out + blockIdx.x, v);
}
void groupShuffle(float *out, const float *in, int rows, int n) {
  tileSum<<<rows, 80>>>(out, in, n); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'tileSum' does not work with this block; with rows = 256, the block is (80, 1, 1), but a shuffle needs whole warps, and reads lane 16, which the last warp lacks [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-8]]:8: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:19: note: the block is (80, 1, 1) here
}

// The count that a kernel states

template <bool Counted> __global__ void primitive(float *out, const float *in, int n) {
  using Reduce = cub::BlockReduce<float, 256>;
  __shared__ typename Reduce::TempStorage room;
  float v = rowPart(in, n);
  v = Counted ? Reduce(room).Sum(v, blockDim.x) : Reduce(room).Sum(v);
  if (threadIdx.x == 0)
    out[blockIdx.x] = v;
}
void smallerThanPrimitive(float *out, const float *in, int rows, int n) {
  primitive<false><<<rows, std::min(n, 256)>>>(out, in, n); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'primitive' does not work with this block; with rows = 17 and n = 17, the block is (17, 1, 1), but 'BlockReduce' is instantiated for a block of (256, 1, 1) [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-7]]:51: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:28: note: the block is (17, 1, 1) here
}
void largerThanPrimitive(float *out, const float *in, int rows, int n) {
  primitive<true><<<rows, 512>>>(out, in, n); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'primitive' does not work with this block; with rows = 256, the block is (512, 1, 1), but 'BlockReduce' is instantiated for a block of (256, 1, 1) [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-13]]:17: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:27: note: the block is (512, 1, 1) here
}
// Silent: the reduction is told how many threads there are.
void countedPrimitive(float *out, const float *in, int rows, int n) {
  primitive<true><<<rows, std::min(n, 256)>>>(out, in, n); // block-size-assumption: clean
}

__global__ void planeScan(int *data) {
  using Scan = cub::BlockScan<int, 256>;
  __shared__ Scan::TempStorage room;
  int &mine = data[(blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x];
  Scan(room).InclusiveSum(mine, mine);
}
void primitiveInPlane(int *data, int planes) {
  planeScan<<<planes, dim3(16, 16)>>>(data); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'planeScan' does not work with this block; with planes = 256, the block is (16, 16, 1), but 'BlockScan' is instantiated for a block of (256, 1, 1) [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-5]]:3: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:23: note: the block is (16, 16, 1) here
}

__global__ void asserting(float *data) {
  assert(blockDim.x == 128);
  data[blockIdx.x * blockDim.x + threadIdx.x] = 0;
}
void failedAssertion(float *data, int rows) {
  asserting<<<rows, 256>>>(data); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'asserting' does not work with this block; with rows = 256, the block is (256, 1, 1), but it asserts another block [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-6]]:3: note: the kernel assumes so here
  // CHECK: note: expanded from macro 'assert'
  // CHECK: :[[@LINE-4]]:21: note: the block is (256, 1, 1) here
}

#define THREADS 128
__global__ void fixedStride(float *out, const float *in, int n) {
  float v = 0;
  for (int k = threadIdx.x; k < n; k += THREADS)
    v += in[blockIdx.x * n + k];
  atomicAdd(out + blockIdx.x, v);
}
void countedTwice(float *out, const float *in, int rows, int n) {
  fixedStride<<<rows, 256>>>(out, in, n); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'fixedStride' does not work with this block; with rows = 256 and n = 256, the block is (256, 1, 1), but a loop advances by 128 threads, so that some elements are taken twice [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-7]]:29: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:23: note: the block is (256, 1, 1) here
}
void countedNever(float *out, const float *in, int rows, int n) {
  fixedStride<<<rows, 64>>>(out, in, n); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'fixedStride' does not work with this block; with rows = 256 and n = 256, the block is (64, 1, 1), but a loop advances by 128 threads, so that some elements are taken by none [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-13]]:29: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:23: note: the block is (64, 1, 1) here
}

__global__ void planeAtomic(float *out, const float *in) {
  float v = warpSum(in[(blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x]);
  if (threadIdx.x % 32 == 0)
    atomicAdd(out, v);
}
void twoLeadersInAWarp(float *out, const float *in, int planes) {
  planeAtomic<<<planes, dim3(16, 16)>>>(out, in); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'planeAtomic' does not work with this block; with planes = 256, the block is (16, 16, 1), but a warp spans several rows, and the first thread of each adds the warp's result [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-5]]:5: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:25: note: the block is (16, 16, 1) here
}
void oneLeaderInAWarp(float *out, const float *in, int planes) {
  planeAtomic<<<planes, dim3(32, 8)>>>(out, in); // block-size-assumption: clean
}

template <bool Cub> __global__ void librarySum(float *out, const float *in, int n) {
  namespace cg = cooperative_groups;
  __shared__ cub::WarpReduce<float>::TempStorage room[32];
  float v = rowPart(in, n);
  v = Cub ? cub::WarpReduce<float>(room[threadIdx.x / 32]).Sum(v)
          : cg::reduce(cg::tiled_partition<32>(cg::this_thread_block()), v, cg::plus<float>());
  if (threadIdx.x % 32 == 0)
    atomicAdd(out + blockIdx.x, v);
}
void warpPrimitive(float *out, const float *in, int rows, int n) {
  librarySum<true><<<rows, 100>>>(out, in, n); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'librarySum' does not work with this block; with rows = 256, the block is (100, 1, 1), but a shuffle needs whole warps, and reads lane 31, which the last warp lacks [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-8]]:13: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:28: note: the block is (100, 1, 1) here
}
void groupReduction(float *out, const float *in, int rows, int n) {
  librarySum<false><<<rows, 100>>>(out, in, n); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'librarySum' does not work with this block; with rows = 256, the block is (100, 1, 1), but a shuffle needs whole warps, and reads lane 31, which the last warp lacks [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-13]]:13: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:29: note: the block is (100, 1, 1) here
}
void groupOfWholeWarps(float *out, const float *in, int rows, int n) {
  librarySum<false><<<rows, 96>>>(out, in, n); // block-size-assumption: clean
}

// The tree ends a round early for this block.
__global__ void shortTree(float *out, const float *in, int n) {
  __shared__ float slot[256];
  slot[threadIdx.x] = rowPart(in, n);
  for (int step = 1; step < THREADS; step *= 2) {
    __syncthreads();
    if (threadIdx.x % (2 * step) == 0)
      slot[threadIdx.x] += slot[threadIdx.x + step];
  }
  if (threadIdx.x == 0)
    out[blockIdx.x] = slot[0];
}
void secondRoot(float *out, const float *in, int rows, int n) {
  shortTree<<<rows, 256>>>(out, in, n); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'shortTree' does not work with this block; with rows = 256, the block is (256, 1, 1), but nothing reads element 128 of 'slot', where its last threads put their part [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-8]]:7: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:21: note: the block is (256, 1, 1) here
}

// Silent: a setting stays the caller's promise, though the program bounds it.
void boundedSetting(float *out, const float *in, int rows, int n, int threads) {
  if (threads <= 1024)
    halving<<<rows, threads, threads * 4>>>(out, in, n); // block-size-assumption: undecided
}

// Silent: the last thread has no neighbour to read its slot, whatever the block.
__global__ void previous(float *data) {
  __shared__ float tile[257];
  tile[threadIdx.x + 1] = data[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  if (threadIdx.x > 0)
    data[blockIdx.x * blockDim.x + threadIdx.x] = tile[threadIdx.x];
}
void margin(float *data, int rows, int n) {
  previous<<<rows, std::min(n, 256)>>>(data); // block-size-assumption: clean
}

// The sizes around the divisor all give powers of two here.
void multipleOfWarps(float *out, const float *in, int rows, int n) {
  assert(n % 32 == 0);
  int threads = std::min((n + 31) / 32 * 32, 512);
  interleaved<<<rows, threads>>>(out, in, n); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'interleaved' does not work with this block; with rows = 256 and n = 96, the block is (96, 1, 1), but it reads element 96 of 'slot', which only a larger block would write [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-321]]:28: note: the kernel assumes so here
  // CHECK: :[[@LINE-4]]:7: note: 'threads' is (96, 1, 1) here
}

// Silent: nothing says that the lanes of a warp may be any number.
void roundedToSetting(float *out, const float *in, int rows, int n, int lanes) {
  int threads = std::min((n + lanes - 1) / lanes * lanes, 256);
  twoStages<0><<<rows, threads>>>(out, in, n); // block-size-assumption: undecided unseen-caller
}

// Silent: each round of a cyclic reduction has other slots, and not all of the last are needed.
__global__ void cyclic(float *data) {
  __shared__ float row[128];
  int t = threadIdx.x;
  row[t] = data[t], row[t + 64] = data[t + 64];
  for (int step = 2; step <= 64; step *= 2) {
    __syncthreads();
    if (t < 128 / step)
      row[step * t + step - 1] += row[step * t + step / 2 - 1];
  }
  __syncthreads();
  data[t] = row[63];
}
void lastRoundHasTwo(float *data) {
  cyclic<<<1, 64>>>(data); // block-size-assumption: clean
}

// A switch lists the blocks that the program supports.
void dispatched(float *out, const float *in, int rows, int n, int threads) {
  switch (threads) {
  case 256:
    unrolled<128><<<rows, threads, 1024>>>(out, in, n); // block-size-assumption: finding
    // CHECK: :[[@LINE-1]]:5: warning: 'unrolled' does not work with this block; with rows = 256 and threads = 256, the block is (256, 1, 1), but nothing reads element 128 of 'slot', where its last threads put their part [dimcheck-block-size-assumption]
    // CHECK: :[[@LINE-397]]:3: note: the kernel assumes so here
    // CHECK: :[[@LINE-3]]:27: note: 'threads' is (256, 1, 1) here
    break;
  case 128:
    unrolled<128><<<rows, threads, 1024>>>(out, in, n); // block-size-assumption: clean
    break;
  }
}

// Silent: a stride that is no count of warps may be meant.
__global__ void overlapping(float *out, const float *in, int n) {
  for (int k = threadIdx.x; k < n; k += 48)
    atomicAdd(out + blockIdx.x, in[k]);
}
void oddStride(float *out, const float *in, int rows, int n) {
  overlapping<<<rows, 64>>>(out, in, n); // block-size-assumption: undecided
}

// The first thread has its own part already, and adds only those of its warp.
__global__ void serial(float *out, const float *in, int n) {
  __shared__ float slot[64];
  float v = rowPart(in, n);
  slot[threadIdx.x] = v;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int k = 1; k < 32; ++k)
      v += slot[k];
    out[blockIdx.x] = v;
  }
}
void secondWarpIsLost(float *out, const float *in, int rows, int n) {
  serial<<<rows, 64>>>(out, in, n); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'serial' does not work with this block; with rows = 256, the block is (64, 1, 1), but nothing reads element 32 of 'slot', where its last threads put their part [dimcheck-block-size-assumption]
  // CHECK: :[[@LINE-11]]:3: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:18: note: the block is (64, 1, 1) here
}

// Code beside the step takes the odd slot, and a guard, not the block, ends the stores.
__global__ void leastOfAngles(const int *areas, int *least, int count) {
  __shared__ int slots[91];
  if (threadIdx.x <= count)
    slots[threadIdx.x] = areas[threadIdx.x];
  __syncthreads();
  for (int half = count / 2; half > 0; half >>= 1) {
    if (threadIdx.x < half)
      slots[threadIdx.x] = min(slots[threadIdx.x], slots[threadIdx.x + half]);
    __syncthreads();
    if (half % 2 == 1 && threadIdx.x == 0)
      slots[0] = min(slots[0], slots[half - 1]);
    __syncthreads();
  }
  if (threadIdx.x == 0)
    *least = slots[0];
}
void oddSlotsAreTaken(const int *areas, int *least) {
  leastOfAngles<<<1, 256>>>(areas, least, 90); // block-size-assumption: clean
}

__global__ void haloRows(float *out, const float *in, int n) {
  __shared__ float tile[8][40];
  const float *row = in + (blockIdx.y * 8 + threadIdx.y) * n;
  int last = n - blockIdx.x * 32;
  if (threadIdx.x < 4 && last >= 0 && last < 32)
    tile[threadIdx.y][last + threadIdx.x] = row[n - 1];
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.y][threadIdx.x];
}
void slotOfRowAndBlock(float *out, const float *in, int n) {
  haloRows<<<dim3(n / 32 + 1, 4), dim3(32, 8)>>>(out, in, n); // block-size-assumption: clean
}

__global__ void treeThenShuffles(float *out, const float *in) {
  __shared__ float part[128];
  part[threadIdx.x] = in[blockIdx.x * 128 + threadIdx.x];
  __syncthreads();
  float sum = part[threadIdx.x];
  for (int half = blockDim.x >> 1; half > 16; half >>= 1) {
    if (threadIdx.x < half) {
      sum += part[threadIdx.x + half];
      part[threadIdx.x] = sum;
    }
    __syncthreads();
  }
  for (int lane = 16; lane > 0; lane /= 2)
    sum += __shfl_down_sync(~0U, sum, lane);
  if (threadIdx.x == 0)
    part[0] = sum;
  __syncthreads();
  out[blockIdx.x] = part[0];
}
void lastWarpUsesRegisters(float *out, const float *in, int rows) {
  treeThenShuffles<<<rows, 128>>>(out, in); // block-size-assumption: clean
}

__global__ void pairOfRows(float *out, const float *in, int n) {
  __shared__ float part[256];
  for (int tile = 0; tile < 2; ++tile) {
    int i = blockIdx.x * 256 + tile * 128 + threadIdx.x;
    part[threadIdx.x * 2 + threadIdx.y] = i < n ? in[threadIdx.y * n + i] : 0;
    __syncthreads();
    if (threadIdx.y == 0 && i < n)
      out[i] = part[threadIdx.x * 2] + part[threadIdx.x * 2 + 1];
    __syncthreads();
  }
}
void dataEndsInTheBlock(float *out, const float *in) {
  pairOfRows<<<1, dim3(128, 2)>>>(out, in, 96); // block-size-assumption: clean
}

// The window never comes to the last row of its tile, which the second pass fills all the same.
__global__ void slide(float *out, const float *in) {
  __shared__ float tile[256];
  int row = threadIdx.x / 32, column = threadIdx.x % 32;
  tile[row * 32 + column] = in[row * 32 + column];
  tile[(row + 4) * 32 + column] = in[(row + 4) * 32 + column];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 4; ++k)
    sum += tile[(row + k) * 32 + column];
  out[threadIdx.x] = sum;
}
void marginOfSecondPass(float *out, const float *in) {
  slide<<<1, 128>>>(out, in); // block-size-assumption: clean
}

// It is the count of taps, and not the block, that leaves rows of the tile unwritten.
__global__ void applyTaps(float *out, const float *in, const float *weights, int taps) {
  __shared__ float tile[4][32];
  if (threadIdx.y < taps)
    tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  float sum = 0;
  for (int row = 0; row < 4; ++row)
    sum += tile[row][threadIdx.x] * weights[row];
  out[threadIdx.y * 32 + threadIdx.x] = sum;
}
void fewTaps(float *out, const float *in, const float *weights, int taps) {
  if (taps < 4)
    applyTaps<<<1, dim3(32, 4)>>>(out, in, weights, taps); // block-size-assumption: clean
}

// Each row of the block has a tree, and the rows past the data keep their sums to themselves.
__global__ void treeInEachRow(float *out, const float *in, int rows) {
  __shared__ float sums[512];
  int row = blockIdx.x * blockDim.y + threadIdx.y, own = threadIdx.y * blockDim.x + threadIdx.x;
  sums[own] = row < rows ? in[row * blockDim.x + threadIdx.x] : 0;
  __syncthreads();
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half)
      sums[own] += sums[own + half];
    __syncthreads();
  }
  if (threadIdx.x == 0 && row < rows)
    out[row] = sums[own];
}
void fewRows(float *out, const float *in) {
  treeInEachRow<<<1, dim3(8, 64)>>>(out, in, 17); // block-size-assumption: clean
}

template <bool Apart> __global__ void rowPrimitive(float *out, const float *in) {
  using Reduce = cub::BlockReduce<float, 64>;
  __shared__ typename Reduce::TempStorage room[4];
  int row = blockIdx.x * 4 + threadIdx.y;
  float sum = Reduce(room[Apart ? threadIdx.y : 0]).Sum(in[row * 64 + threadIdx.x]);
  if (threadIdx.x == 0)
    out[row] = sum;
}
// Silent: each row is a block to the primitive, with storage of its own.
void primitiveForEachRow(float *out, const float *in, int groups) {
  rowPrimitive<true><<<groups, dim3(64, 4)>>>(out, in); // block-size-assumption: undecided
}
void oneStorageForAllRows(float *out, const float *in, int groups) {
  rowPrimitive<false><<<groups, dim3(64, 4)>>>(out, in); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'rowPrimitive' does not work with this block
  // CHECK: note: the kernel assumes so here
  // CHECK: note: the block is (64, 4, 1) here
}

__device__ float sumOfWarp(float value) {
  for (int apart = 16; apart > 0; apart /= 2)
    value += __shfl_down_sync(~0U, value, apart);
  return value;
}
template <int Every> __global__ void rowSums(float *out, const float *in, int columns) {
  float sum = 0;
  for (int column = threadIdx.x; column < columns; column += blockDim.x)
    sum += in[blockIdx.x * columns + column];
  sum = sumOfWarp(sum);
  if (threadIdx.x % Every == 0)
    atomicAdd(out + blockIdx.x, sum);
}
void keepsFirstWarp(float *out, const float *in, int rows, int columns) {
  rowSums<1024><<<rows, 128>>>(out, in, columns); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: 'rowSums' does not work with this block; {{.*}}the block is (128, 1, 1), but only the first warp's result is kept, and another warp takes element 32 of 'in'
  // CHECK: note: the kernel assumes so here
  // CHECK: note: the block is (128, 1, 1) here
}
void keepsEveryWarp(float *out, const float *in, int rows, int columns) {
  rowSums<32><<<rows, 128>>>(out, in, columns);  // block-size-assumption: clean
  rowSums<1024><<<rows, 32>>>(out, in, columns); // block-size-assumption: clean
  rowSums<1024><<<rows, 128>>>(out, in, 20);     // block-size-assumption: clean
}

// Silent: only data of one or two items would make the block too small.
__global__ void scaleByThree(float *out, const float *weights, int count) {
  __shared__ float three[3];
  if (threadIdx.x < 3)
    three[threadIdx.x] = weights[threadIdx.x];
  __syncthreads();
  out[blockIdx.x * count + threadIdx.x] *= three[0] + three[1] + three[2];
}
void blockOfTheData(float *out, const float *weights, int rows, int count) {
  if (count <= 1024)
    scaleByThree<<<rows, count>>>(out, weights, count); // block-size-assumption: undecided
}

// Nothing reads the corners of the tile.
__global__ void fivePoints(const float *in, float *out, int width, int height) {
  __shared__ float tile[16][32];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * 30 + tx, y = blockIdx.y * 14 + ty;
  if (x >= width || y >= height)
    return;
  tile[ty][tx] = in[y * width + x];
  __syncthreads();
  if (x >= width - 1 || y >= height - 1 || tx < 1 || ty < 1 || tx >= 31 || ty >= 15)
    return;
  out[y * width + x] = tile[ty][tx - 1] + tile[ty][tx + 1] + tile[ty - 1][tx] + tile[ty + 1][tx];
}
void smooth(const float *in, float *out, int width, int height) {
  dim3 grid((width + 29) / 30, (height + 13) / 14);
  fivePoints<<<grid, dim3(32, 16)>>>(in, out, width, height); // block-size-assumption: clean
}

template <bool Adds> __global__ void planeDown(int *out, const int *in) {
  int v = in[(blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x];
  for (int ahead = 16; ahead > 0; ahead /= 2) {
    int other = __shfl_down_sync(~0U, v, ahead);
    v = Adds ? v + other : max(v, other);
  }
  if (threadIdx.x == 0)
    Adds ? atomicAdd(out, v) : atomicMax(out, v);
}
void twoLeadersDown(int *out, const int *in, int planes) {
  planeDown<true><<<planes, dim3(16, 16)>>>(out, in); // block-size-assumption: finding
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} but a warp spans several rows, and the first thread of each adds the warp's result
  // CHECK: :[[@LINE-5]]:12: note: the kernel assumes so here
  // CHECK: :[[@LINE-3]]:29: note: the block is (16, 16, 1) here
  planeDown<false><<<planes, dim3(16, 16)>>>(out, in); // block-size-assumption: clean
}

// Each warp stores again, and only the first has the total.
__global__ void sumForAll(float *out, const float *in, int n) {
  __shared__ float ofWarp[32];
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  float v = warpSum(rowPart(in, n));
  if (lane == 0)
    ofWarp[warp] = v;
  __syncthreads();
  if (warp == 0)
    v = lane < blockDim.x / 32 ? ofWarp[lane] : 0;
  v = warpSum(v);
  if (lane == 0)
    ofWarp[warp] = v;
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = ofWarp[0];
}
void storesAgain(float *out, const float *in, int rows, int n) {
  sumForAll<<<rows, 1024>>>(out, in, n); // block-size-assumption: clean
}

template <int Bins, class Item> __global__ void count(unsigned *totals, const Item *in, int n) {
  __shared__ unsigned bins[Bins];
  bins[threadIdx.x] = 0;
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    atomicAdd(&bins[in[i]], 1);
  __syncthreads();
  atomicAdd(&totals[threadIdx.x], bins[threadIdx.x]);
}
__global__ void permute(float *x, const unsigned char *from) {
  __shared__ float items[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  items[threadIdx.x] = x[i];
  __syncthreads();
  x[i] = items[from[i]];
}
void ownItems(float *x, const unsigned char *from, int n) {
  permute<<<n, 128>>>(x, from); // block-size-assumption: clean
}
void tables(unsigned *totals, const unsigned char *bytes, const int *labels, int n) {
  count<256><<<(n + 255) / 256, 256>>>(totals, bytes, n); // block-size-assumption: clean
  // Nothing says how many labels there are.
  count<1024><<<(n + 127) / 128, 128>>>(totals, labels, n); // block-size-assumption: clean
  // CHECK: :[[@LINE+3]]:{{.*}} warning: {{.*}} reads element 255 of 'bins', which only a larger block
  // CHECK: note: the kernel assumes so here
  // CHECK: note: the block is (128, 1, 1) here
  count<256><<<(n + 127) / 128, 128>>>(totals, bytes, n); // block-size-assumption: finding
}

__global__ void treeSum(float *sums) {
  __shared__ float slot[1024];
  slot[threadIdx.x] = sums[threadIdx.x];
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half)
      slot[threadIdx.x] += slot[threadIdx.x + half];
  }
  if (threadIdx.x == 0)
    sums[0] = slot[0];
}
void suggested(float *sums) {
  int blocks, threads;
  cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, treeSum, 0, 256);
  treeSum<<<1, threads>>>(sums); // block-size-assumption: clean
  cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, treeSum);
  // CHECK: :[[@LINE+3]]:{{.*}} warning: {{.*}} the block is (768, 1, 1), but its halving loop needs a power of two
  // CHECK: note: the kernel assumes so here
  // CHECK: note: {{.*}} (768, 1, 1) here
  treeSum<<<1, threads>>>(sums); // block-size-assumption: finding
}

__global__ void sweepUp(int *x) {
  __shared__ int slot[256];
  int t = threadIdx.x, apart = 1;
  slot[2 * t] = x[2 * t], slot[2 * t + 1] = x[2 * t + 1];
  for (int pairs = blockDim.x; pairs > 0; pairs /= 2, apart *= 2) {
    __syncthreads();
    if (t < pairs)
      slot[apart * (2 * t + 2) - 1] += slot[apart * (2 * t + 1) - 1];
  }
  __syncthreads();
  x[2 * t] = slot[2 * t], x[2 * t + 1] = slot[2 * t + 1];
}
void scans(int *x, int *y) {
  sweepUp<<<1, 128>>>(x); // block-size-assumption: clean
  sweepUp<<<1, 96>>>(y);  // block-size-assumption: undecided
}

// Silent: a second loop takes what the first steps over.
__global__ void twoHalves(float *x, int n) {
  x += blockIdx.x * n;
  for (int i = threadIdx.x; i < n; i += 256)
    x[i] *= 2;
  for (int i = threadIdx.x + 128; i < n; i += 256)
    x[i] *= 2;
}
void halves(float *x, int rows, int n) {
  twoHalves<<<rows, 128>>>(x, n); // block-size-assumption: clean
}
__global__ void halfForEachBlock(float *x, int n) {
  x += blockIdx.x * n + blockIdx.y * 128;
  for (int i = threadIdx.x; i < n; i += 256)
    x[i] *= 2;
}
void halvesOfBlocks(float *x, int rows, int n) {
  halfForEachBlock<<<dim3(rows, 2), 128>>>(x, n); // block-size-assumption: clean
}
