// RUN: %outcomes %s

// Where a kernel takes the grid's size for a limit, a verdict depends on what sizes the grid.

__global__ void warpTotals(int *sums) {
  __shared__ int totals[32];
  for (unsigned i = threadIdx.x; i < gridDim.x; i += blockDim.x)
    totals[i / 32] = sums[i];
  __syncthreads();
  sums[blockIdx.x] = totals[0];
}

__global__ void slotPerBlock(int *sums) {
  __shared__ int slots[3200];
  slots[blockIdx.x] = sums[threadIdx.x];
  __syncthreads();
  sums[blockIdx.x] = slots[blockIdx.x];
}

__global__ void sumOfBlocks(int *sums) {
  __shared__ int parts[512];
  parts[threadIdx.x] = sums[threadIdx.x];
  __syncthreads();
  int total = 0;
  for (unsigned i = 0; i < gridDim.x; ++i)
    total += parts[i];
  sums[blockIdx.x * 256 + threadIdx.x] = total;
}

void fixed(int *sums) {
  warpTotals<<<1024, 1024>>>(sums); // shared-bounds: clean
  warpTotals<<<1025, 1024>>>(sums); // shared-bounds: finding
  sumOfBlocks<<<32, 256>>>(sums);   // block-size-assumption: finding
}

void anySize(int *sums, int n) {
  warpTotals<<<(n + 1023) / 1024, 1024>>>(sums);   // shared-bounds: undecided
  slotPerBlock<<<(n + 1023) / 1024, 1024>>>(sums); // shared-bounds: undecided
}

void computedByLoop(int *sums, int rounds) {
  int blocks = 256;
  for (int round = 0; round < rounds; ++round) {
    warpTotals<<<blocks, 1024>>>(sums); // shared-bounds: undecided
    sumOfBlocks<<<blocks, 256>>>(sums); // block-size-assumption: undecided loop-value
    blocks = (blocks * blocks + blocks) % 256 + 256;
  }
}
