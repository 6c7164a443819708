// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{warning|error|note}}:'
// RUN: %tidy %s -- --cuda-host-only | %{check}
// RUN: %tidy %s -- --cuda-device-only | %{check}

template <int Slots> __global__ void blockSum(const float *in, float *sums) {
  __shared__ float partial[Slots];
  partial[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
  for (unsigned half = blockDim.x / 2; half > 0; half >>= 1) {
    __syncthreads();
    if (threadIdx.x < half)
      partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0)
    sums[blockIdx.x] = partial[0];
}

__global__ void reverse(double *data) {
  extern __shared__ double staged[];
  staged[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

// A block of 40 would fit, but that does not make it a swap.
void blockOutgrowsArray(const float *in, float *sums) {
  blockSum<128><<<40, 256>>>(in, sums);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'blockSum' runs past shared memory; thread 128 of block 0 writes element 128 of 'partial', which has 128 [dimcheck-shared-bounds]
  // CHECK: :7:3: note: the access is here
  // CHECK: :6:20: note: 'partial' is declared here
  // CHECK: :[[@LINE-4]]:23: note: the block is (256, 1, 1) here
}

void oneBranch(const float *in, float *sums, bool large) {
  blockSum<256><<<10, large ? 512 : 256>>>(in, sums);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'blockSum' runs past shared memory; with large = 1, thread 256 of block 0 writes element 256 of 'partial', which has 256 [dimcheck-shared-bounds]
  // CHECK: :7:3: note: the access is here
  // CHECK: :6:20: note: 'partial' is declared here
  // CHECK: :[[@LINE-4]]:23: note: the block is (512, 1, 1) here
}

// The occupancy API may well choose more than 256 threads.
void occupancy(const float *in, float *sums) {
  int blocks, threads;
  cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, blockSum<256>);
  blockSum<256><<<blocks, threads>>>(in, sums);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'blockSum' runs past shared memory; with blocks = 216 and threads = 1024, thread 256 of block 0 writes element 256 of 'partial', which has 256 [dimcheck-shared-bounds]
  // CHECK: :7:3: note: the access is here
  // CHECK: :6:20: note: 'partial' is declared here
  // CHECK: :[[@LINE-4]]:27: note: 'threads' is (1024, 1, 1) here
}

void noBytes(double *data) {
  reverse<<<1, 64>>>(data);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'reverse' runs past shared memory; thread 0 of block 0 writes element 0 of 'staged', which has 0 in the launch's 0 bytes [dimcheck-shared-bounds]
  // CHECK: :19:3: note: the access is here
  // CHECK: :18:28: note: 'staged' is declared here
  // CHECK: :[[@LINE-4]]:16: note: the block is (64, 1, 1) here
}

void countForBytes(double *data, int n) {
  reverse<<<1, n, n>>>(data);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'reverse' runs past shared memory; with n = 256, thread 32 of block 0 writes element 32 of 'staged', which has 32 in the launch's 256 bytes [dimcheck-shared-bounds]
  // CHECK: :19:3: note: the access is here
  // CHECK: :18:28: note: 'staged' is declared here
  // CHECK: :[[@LINE-4]]:16: note: 'n' is (256, 1, 1) here
}

void wrongElementType(double *data) {
  reverse<<<1, 64, 64 * sizeof(float)>>>(data);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'reverse' runs past shared memory; thread 32 of block 0 writes element 32 of 'staged', which has 32 in the launch's 256 bytes [dimcheck-shared-bounds]
  // CHECK: :19:3: note: the access is here
  // CHECK: :18:28: note: 'staged' is declared here
  // CHECK: :[[@LINE-4]]:16: note: the block is (64, 1, 1) here
}

// The tile has room for every thread, but is declared the other way round.
__global__ void staged2d(float *out) {
  __shared__ float tile[32][8];
  tile[threadIdx.y][threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.y][0];
}
void transposedTile(float *out) {
  staged2d<<<1, dim3(32, 8)>>>(out);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'staged2d' runs past shared memory; thread (8, 0) of block 0 writes index 8 in a dimension of 'tile' that has 8 [dimcheck-shared-bounds]
  // CHECK: :[[@LINE-7]]:3: note: the access is here
  // CHECK: :[[@LINE-9]]:20: note: 'tile' is declared here
  // CHECK: :[[@LINE-4]]:17: note: the block is (32, 8, 1) here
}

__global__ void blur(const float *in, float *out) {
  __shared__ float line[128 + 2];
  int i = blockIdx.x * 128 + threadIdx.x;
  line[threadIdx.x + 2] = in[i];
  if (threadIdx.x < 2)
    line[threadIdx.x + 128 + 2] = in[i + 128];
  __syncthreads();
  out[i] = line[threadIdx.x];
}
void haloOnOneSide(const float *in, float *out) {
  blur<<<10, 128>>>(in, out);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'blur' runs past shared memory; thread 0 of block 0 writes element 130 of 'line', which has 130 [dimcheck-shared-bounds]
  // CHECK: :[[@LINE-7]]:5: note: the access is here
  // CHECK: :[[@LINE-12]]:20: note: 'line' is declared here
  // CHECK: :[[@LINE-4]]:14: note: the block is (128, 1, 1) here
}

__device__ void publish(float *slots, float value) {
  if (threadIdx.x % warpSize == 0)
    slots[threadIdx.x / warpSize] = value;
}
__global__ void perWarp(float *out) {
  __shared__ float slots[8];
  publish(slots, 1);
  __syncthreads();
  out[threadIdx.x] = slots[0];
}
void tooManyWarps(float *out) {
  perWarp<<<1, 512>>>(out);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'perWarp' runs past shared memory; thread 256 of block 0 writes element 8 of 'slots', which has 8 [dimcheck-shared-bounds]
  // CHECK: :[[@LINE-11]]:5: note: the access is here
  // CHECK: :[[@LINE-9]]:20: note: 'slots' is declared here
  // CHECK: :[[@LINE-4]]:16: note: the block is (512, 1, 1) here
}

// Two arrays are carved from the dynamic bytes, and the launch pays for one.
__global__ void keysAndValues(int *out) {
  extern __shared__ char bytes[];
  int *keys = reinterpret_cast<int *>(bytes);
  float *values = reinterpret_cast<float *>(keys + blockDim.x);
  keys[threadIdx.x] = 0;
  values[threadIdx.x] = 0;
  out[threadIdx.x] = keys[0];
}
void secondArray(int *out) {
  keysAndValues<<<1, 96, 96 * sizeof(int)>>>(out);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'keysAndValues' runs past shared memory; thread 0 of block 0 writes element 384 of 'bytes', which has 384 in the launch's 384 bytes [dimcheck-shared-bounds]
  // CHECK: :[[@LINE-6]]:3: note: the access is here
  // CHECK: :[[@LINE-11]]:26: note: 'bytes' is declared here
  // CHECK: :[[@LINE-4]]:22: note: the block is (96, 1, 1) here
}

// The loop's limit says whether the slot is used, and not which.
__global__ void stagedInLoop(float *out, int n) {
  __shared__ float slots[64];
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[i] = slots[threadIdx.x] = i;
}
void insideStrideLoop(float *out, int n) {
  stagedInLoop<<<4, 128>>>(out, n);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'stagedInLoop' runs past shared memory; with n = 256, thread 64 of block 0 writes element 64 of 'slots', which has 64 [dimcheck-shared-bounds]
  // CHECK: :[[@LINE-5]]:14: note: the access is here
  // CHECK: :[[@LINE-8]]:20: note: 'slots' is declared here
  // CHECK: :[[@LINE-4]]:21: note: the block is (128, 1, 1) here
}

// Silent: all of these fit.
void fits(const float *in, float *sums, double *data, int *out, int n) {
  blockSum<256><<<n, 256>>>(in, sums);
  blockSum<256><<<n, 64>>>(in, sums);
  reverse<<<1, n, n * sizeof(double)>>>(data);
  perWarp<<<1, 256>>>(sums);
  keysAndValues<<<1, 96, 96 * (sizeof(int) + sizeof(float))>>>(out);
}

void occupancyWithLimit(const float *in, float *sums) {
  int blocks, threads;
  cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, blockSum<256>, 0, 256);
  blockSum<256><<<blocks, threads>>>(in, sums);
}

// Silent: each instantiation gets its own block.
void dispatch(const float *in, float *sums, int threads) {
  switch (threads) {
  case 128:
    return blockSum<128><<<4, threads>>>(in, sums);
  case 512:
    return blockSum<512><<<4, threads>>>(in, sums);
  }
}

// Silent: a guard or a loop keeps the large block inside the small array.
__global__ void loadsTable(const float *in, float *out) {
  __shared__ float weights[9], bins[100];
  if (threadIdx.x < 9)
    weights[threadIdx.x] = in[threadIdx.x];
  for (int bin = threadIdx.x; bin < 100; bin += blockDim.x)
    bins[bin] = 0;
  __syncthreads();
  out[threadIdx.x] = weights[threadIdx.x % 9] + bins[threadIdx.x & 63];
}
void smallTables(const float *in, float *out) { loadsTable<<<1, 1024>>>(in, out); }

// Silent: the tile is filled as one flat array.
__global__ void flatFill(float *out) {
  __shared__ float tile[16][16];
  (&tile[0][0])[threadIdx.x] = 0;
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x / 16][threadIdx.x % 16];
}
void flattened(float *out) { flatFill<<<1, 256>>>(out); }

// Known limit: a caller out of sight chooses the block, and is trusted.
void callersBlock(const float *in, float *sums, int threads) {
  blockSum<256><<<4, threads>>>(in, sums);
}

// Known limit: an index before the start of the array is not reported.
__global__ void looksLeft(float *out) {
  __shared__ float line[64];
  line[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = line[(int)threadIdx.x - 1];
}
void belowZero(float *out) { looksLeft<<<1, 64>>>(out); }

// Silent: the array is a way into memory that the assembly sets aside.
__global__ void reservedByAssembly(float *out) {
  asm(".shared .align 16 .b32 reserved[64];");
  extern __shared__ float line[];
  line[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = line[63 - threadIdx.x];
}
void noDynamicBytes(float *out) { reservedByAssembly<<<1, 64>>>(out); }

// No device has the shared memory of the only sizes at which this goes wrong.
__global__ void pastHugeTile(float *out, int rows) {
  extern __shared__ float huge[];
  huge[rows * 1024 + threadIdx.x] = 0;
  out[threadIdx.x] = huge[threadIdx.x];
}
void onlyWhenHuge(float *out, int rows) {
  int bytes = (rows + (rows < 100)) * 4096;
  cudaFuncSetAttribute(pastHugeTile, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  pastHugeTile<<<1, 256, bytes>>>(out, rows); // shared-bounds: clean
}

__global__ void cached(float *out, const float *table, int entries) {
  extern __shared__ float cache[];
  for (int k = threadIdx.x; k < entries; k += blockDim.x)
    cache[k] = table[k];
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = cache[0];
}

__global__ void tally(const int *labels) {
  extern __shared__ int counts[];
  atomicAdd(&counts[labels[blockIdx.x * blockDim.x + threadIdx.x]], 1);
}

__global__ void cachedIfAsked(float *out, bool hasMemory) {
  extern __shared__ float cache[];
  if (hasMemory)
    out[blockIdx.x * blockDim.x + threadIdx.x] = cache[int(out[0])];
}

void noBytes(float *out, const float *table, const int *labels, int rows, int entries, bool mode) {
  // CHECK: :[[@LINE+4]]:{{.*}} warning: {{.*}} writes element 0 of 'cache', which has 0 in the launch's 0 bytes
  // CHECK: note: the access is here
  // CHECK: note: 'cache' is declared here
  // CHECK: note: the block is
  cached<<<rows, 128>>>(out, table, entries);
  // CHECK: :[[@LINE+4]]:{{.*}} warning: {{.*}} writes 'counts', which has 0 in the launch's 0 bytes
  // CHECK: note: the access is here
  // CHECK: note: 'counts' is declared here
  // CHECK: note: the block is
  tally<<<rows, 128>>>(labels);
  cachedIfAsked<<<rows, 128>>>(out, mode);
}

__global__ void padded(float *out) {
  extern __shared__ float rows[];
  rows[threadIdx.y * (blockDim.x + 1) + threadIdx.x] = 1;
  __syncthreads();
  out[(blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x] = rows[0];
}

void anySide(float *out, int tiles, int side) {
  padded<<<tiles, dim3(side, side), side * (side + 1) * sizeof(float)>>>(out);
  // CHECK: :[[@LINE+4]]:{{.*}} warning: {{.*}} side = 16, {{.*}} in the launch's 1024 bytes
  // CHECK: note: the access is here
  // CHECK: note: 'rows' is declared here
  // CHECK: note: the block is
  padded<<<tiles, dim3(side, side), side * side * sizeof(float)>>>(out);
}
