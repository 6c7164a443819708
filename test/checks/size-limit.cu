// DEFINE: %{enabled} = %tidy --config='{CheckOptions: {dimcheck-size-limit.Enable: true}}'
// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{warning|error|note}}:'
// RUN: %{enabled} %s -- --cuda-host-only | %{check}
// RUN: %{enabled} %s -- --cuda-device-only | %{check}
// Without the option, `dimcheck-*` has nothing to say about this file.
// RUN: %tidy %s -- | count 0

#include <algorithm>
#include <cassert>

__global__ void work(float *data);

__global__ void clear(float *data, size_t n) {
  size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n)
    data[i] = 0;
}

void rowsOnY(float *data, int rows) {
  if (rows > 0)
    work<<<dim3(1, (rows + 3) / 4), dim3(64, 4)>>>(data);
    // CHECK: :[[@LINE-1]]:5: warning: this launch of 'work' fails once rows > 262140; with rows = 262141, the grid's y extent is 65536, and the limit is 65535; that takes 16 MiB of data [dimcheck-size-limit]
    // CHECK: :[[@LINE-2]]:12: note: the grid is (1, 65536, 1) here
}

void headsOnZ(float *data, int batch) {
  assert(batch > 0);
  work<<<dim3(8, 1, batch * 12), 128>>>(data);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'work' fails once batch > 5461; with batch = 5462, the grid's z extent is 65544, and the limit is 65535; that takes 64 MiB of data [dimcheck-size-limit]
  // CHECK: :[[@LINE-2]]:10: note: the grid is (8, 1, 65544) here
}

void blockFromData(float *data, int channels) {
  if (channels < 1)
    return;
  work<<<16, (channels + 31) / 32 * 32>>>(data);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'work' fails once channels > 1024; with channels = 1025, the block has 1056 threads, and the limit is 1024; that takes 16 KiB of data [dimcheck-size-limit]
  // CHECK: :[[@LINE-2]]:14: note: the block is (1056, 1, 1) here
}

void squareBlock(float *data, int side) {
  if (side > 0)
    work<<<1, dim3(side, side)>>>(data);
    // CHECK: :[[@LINE-1]]:5: warning: this launch of 'work' fails once side > 32; with side = 33, the block has 1089 threads, and the limit is 1024; that takes 1 KiB of data [dimcheck-size-limit]
    // CHECK: :[[@LINE-2]]:15: note: the block is (33, 33, 1) here
}

__global__ void __launch_bounds__(256) bounded(float *data) {}
void pastLaunchBounds(float *data, int width) {
  if (width > 0)
    bounded<<<1, width>>>(data);
    // CHECK: :[[@LINE-1]]:5: warning: this launch of 'bounded' fails once width > 256; with width = 257, the block has 257 threads, and the kernel's launch bounds allow 256; that takes 257 bytes of data [dimcheck-size-limit]
    // CHECK: :[[@LINE-2]]:18: note: 'width' is (257, 1, 1) here
}

void emptyInput(float *data, int n) {
  clear<<<(n + 255LL) / 256, 256>>>(data, n);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' fails for small or empty input; with n = 0, the grid's x extent is 0 [dimcheck-size-limit]
  // CHECK: :[[@LINE-2]]:11: note: the grid is (0, 1, 1) here
}

// The product is formed in 32 bits before it is widened.
__global__ void widensLate(float *data, size_t n) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    data[i] = 0;
}
void unsignedIndex(float *data, size_t n) {
  if (n)
    widensLate<<<(n + 255) / 256, 256>>>(data, n);
    // CHECK: :[[@LINE-1]]:5: warning: this launch of 'widensLate' fails once n > 4294967296; with n = 4294967297, a 32-bit index 'i' wraps; that takes 16 GiB of data [dimcheck-size-limit]
    // CHECK: :[[@LINE-8]]:10: note: 'i' is computed here
    // CHECK: :[[@LINE-7]]:5: note: it is used for this access
}

__global__ void embed(float *table, int tokens) {
  int offset = blockIdx.x * 4096 + threadIdx.x;
  for (int k = 0; k < 4096; k += 256)
    table[offset + k] = 0;
}
void signedOffset(float *table, int tokens) {
  if (tokens > 0)
    embed<<<tokens, 256>>>(table, tokens);
    // CHECK: :[[@LINE-1]]:5: warning: this launch of 'embed' fails once tokens > 524288; with tokens = 524289, a 32-bit index wraps; that takes 8 GiB of data [dimcheck-size-limit]
    // CHECK: :[[@LINE-6]]:5: note: it is used for this access
}

// The columns must grow with the rows to reach the launch.
void linkedSizes(float *data, int rows, int columns) {
  if (rows > 0 && columns % 8 == 0 && columns >= rows)
    work<<<dim3(1, (rows + 7) / 8), 64>>>(data);
    // CHECK: :[[@LINE-1]]:5: warning: this launch of 'work' fails once rows > 524280; with rows = 524281 and columns = 524288, the grid's y extent is 65536, and the limit is 65535; that takes 4 MiB of data [dimcheck-size-limit]
    // CHECK: :[[@LINE-2]]:12: note: the grid is (1, 65536, 1) here
}

// The limit is on the rows, though they must also grow with the columns.
void tallerThanWide(float *data, int columns, int rows) {
  if (columns > 0 && columns < rows && rows % 16 == 0)
    work<<<dim3((columns + 7) / 8, rows / 16), 64>>>(data);
    // CHECK: :[[@LINE-1]]:5: warning: this launch of 'work' fails once rows > 1048560; with columns = 1 and rows = 1048576, the grid's y extent is 65536, and the limit is 65535; that takes 4 MiB of data [dimcheck-size-limit]
    // CHECK: :[[@LINE-2]]:12: note: the grid is (1, 65536, 1) here
}

// The limit is the last size that reaches the launch and works.
void oddSizes(float *data, int rows) {
  if (rows % 2 == 1)
    work<<<dim3(1, (rows + 3) / 4), 64>>>(data);
    // CHECK: :[[@LINE-1]]:5: warning: this launch of 'work' fails once rows > 262139; with rows = 262141, the grid's y extent is 65536, and the limit is 65535; that takes 4 MiB of data [dimcheck-size-limit]
    // CHECK: :[[@LINE-2]]:12: note: the grid is (1, 65536, 1) here
}

// Silent: empty input returns early, and the index has 64 bits.
void safeAtAllSizes(float *data, size_t n) {
  if (n == 0)
    return;
  clear<<<(n + 255) / 256, 256>>>(data, n);
}

// Silent: the program states its limit.
void checked(float *data, int rows) {
  if (rows < 1 || rows > 65535)
    throw rows;
  work<<<dim3(1, rows), 64>>>(data);
}

void clamped(float *data, int rows) { work<<<dim3(1, std::clamp(rows, 1, 65535)), 64>>>(data); }

void inSlices(float *data, int rows) {
  for (int first = 0; first < rows; first += 65535)
    work<<<dim3(1, std::min(rows - first, 65535)), 64>>>(data);
}

// Silent: the type cannot hold a size that is too large.
void narrowType(float *data, unsigned short rows) {
  if (rows)
    work<<<dim3(1, rows), 64>>>(data);
}

// Silent: the only caller passes a size that works.
static void perRow(float *data, int rows) { work<<<dim3(1, rows), 64>>>(data); }
void fixedCaller(float *data) { perRow(data, 1080); }

__global__ void clearCounted(float *out, int n) {
  size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 0;
}

void countIsNarrowed(float *out, size_t n) {
  if (n > 0)
    clearCounted<<<(n + 255) / 256, 256>>>(out, n);
    // CHECK: :[[@LINE-1]]:5: warning: this launch of 'clearCounted' fails once n > 2147483647; with n = 2147483648, the host's arithmetic overflows and wraps, where 'n' should be 2147483648; that takes 8 GiB of data [dimcheck-size-limit]
}
