// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{warning|error|note}}:'
// RUN: %tidy --config='{CheckOptions: {dimcheck-size-limit.Enable: true}}' %s -- | %{check}
// RUN: %if dimcheck %{ %outcomes '--checks=dimcheck-*,dimcheck-size-limit' %s %}

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <vector>

__global__ void work(float *data);

__global__ void clear(float *data, size_t n) {
  size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n)
    data[i] = 0;
}

__global__ void clearInt(float *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    data[i] = 0;
}

void hostProduct(float *d, int r, int c) {
  if (r <= 0 || c <= 0)
    return;
  int n = r * c;
  clear<<<(n - 1) / 256 + 1, 256>>>(d, n); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' fails for large inputs; with r = 46341 and c = 46341, the host's arithmetic overflows and wraps, where 'n' should be 2147488281; that takes 8 GiB of data [dimcheck-size-limit]
}

void hostProductWidenedLate(float *d, int r, int c) {
  if (r <= 0 || c <= 0 || r > 100000 || c > 100000)
    return;
  size_t n = r * c;
  clear<<<(n + 255) / 256, 256>>>(d, n); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' fails for large inputs; with r = 46341 and c = 46341, the host's arithmetic overflows and wraps, where 'n' should be 2147488281; that takes 8 GiB of data [dimcheck-size-limit]
}

void hostProductWide(float *d, int r, int c) {
  if (r <= 0 || c <= 0 || r > 100000 || c > 100000)
    return;
  size_t n = size_t(r) * c;
  clear<<<(n + 255) / 256, 256>>>(d, n); // size-limit: clean
}

void narrowed(float *d, size_t n) {
  if (!n)
    return;
  clearInt<<<(n + 255) / 256, 256>>>(d, n); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clearInt' fails once n > 2147483647; with n = 2147483648, the host's arithmetic overflows and wraps, where 'n' should be 2147483648; that takes 8 GiB of data [dimcheck-size-limit]
}

void narrowedOnHost(float *d, size_t n) {
  if (!n)
    return;
  int count = n;
  clear<<<(count - 1) / 256 + 1, 256>>>(d, n); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' fails for large inputs; with n = 2147483649, the host's arithmetic overflows and wraps, where the grid's x extent should be 8388609; that takes 8 GiB of data [dimcheck-size-limit]
  // CHECK: :[[@LINE-2]]:11: note: the grid is computed here
}

void intAllSizes(float *d, int n) {
  if (n <= 0)
    return;
  clearInt<<<(n + 255) / 256, 256>>>(d, n); // size-limit: clean
}

__global__ void stage(float *d, int cols) {
  extern __shared__ float row[];
  for (int c = threadIdx.x; c < cols; c += blockDim.x)
    row[c] = d[size_t(blockIdx.x) * cols + c];
  __syncthreads();
  for (int c = threadIdx.x; c < cols; c += blockDim.x)
    d[size_t(blockIdx.x) * cols + c] = row[cols - 1 - c];
}

void sharedRow(float *d, int rows, int cols) {
  if (rows < 1 || cols < 1)
    return;
  stage<<<rows, 256, cols * sizeof(float)>>>(d, cols); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'stage' fails once cols > 12288; with rows = 1 and cols = 12289, it asks for 49156 bytes of shared memory, and the limit is 49152 unless cudaFuncSetAttribute raises it; that takes 48 KiB of data [dimcheck-size-limit]
}

void sharedRowCapped(float *d, int rows, int cols) {
  if (rows < 1 || cols < 1 || cols > 12288)
    return;
  stage<<<rows, 256, cols * sizeof(float)>>>(d, cols); // size-limit: clean
}

void sharedRowQueried(float *d, int rows, int cols) {
  cudaDeviceProp p;
  cudaGetDeviceProperties(&p, 0);
  if (rows < 1 || cols < 1 || cols * sizeof(float) > p.sharedMemPerBlock)
    return;
  stage<<<rows, 256, cols * sizeof(float)>>>(d, cols); // size-limit: clean
}

__global__ void rowLoad(float *out, const float *in, int cols) {
  float s = 0;
  for (int c = threadIdx.x; c < cols; c += blockDim.x)
    s += in[blockIdx.x * cols + c];
  atomicAdd(out + blockIdx.x, s);
}

void loadWraps(float *o, const float *in, int rows, int cols) {
  if (rows < 1 || cols < 1 || cols > 65536)
    return;
  rowLoad<<<rows, 256>>>(o, in, cols); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'rowLoad' fails for large inputs; with rows = 65537 and cols = 65536, a 32-bit index wraps; that takes 16 GiB of data [dimcheck-size-limit]
  // CHECK: :[[@LINE-9]]:10: note: it is used for this access
}

void loadSmall(float *o, const float *in, int rows, int cols) {
  if (rows < 1 || cols < 1 || cols > 4096 || rows > 4096)
    return;
  rowLoad<<<rows, 256>>>(o, in, cols); // size-limit: clean
}

__global__ void vol(float *v, int w, int h, int d) {
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x >= w || y >= h)
    return;
  for (int z = 0; z < d; ++z)
    v[(z * h + y) * w + x] += 1;
}

void cube(float *v, int w, int h, int d) {
  if (w < 1 || h < 1 || d < 1 || w > 2048 || h > 2048 || d > 2048)
    return;
  vol<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(v, w, h, d); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'vol' fails for large inputs; with w = 1291, h = 1291 and d = 1291, a 32-bit index wraps; that takes 8 GiB of data [dimcheck-size-limit]
  // CHECK: :[[@LINE-8]]:5: note: it is used for this access
}

__global__ void volMixed(float *v, int w, int h, int d) {
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x >= w || y >= h)
    return;
  for (int z = 0; z < d; ++z)
    v[size_t(z * h + y) * w + x] += 1;
}

void cubeOk(float *v, int w, int h, int d) {
  if (w < 1 || h < 1 || d < 1 || w > 2048 || h > 2048 || d > 2048)
    return;
  volMixed<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(v, w, h, d); // size-limit: clean
}

__global__ void strideInt(char *d, int64_t n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    d[i] = 0;
}

void counterWraps(char *d, int64_t n) {
  strideInt<<<1024, 256>>>(d, n); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'strideInt' fails once n > 2147483648; with n = 2147483649, a 32-bit index 'i' wraps; that takes 2 GiB of data [dimcheck-size-limit]
  // CHECK: :[[@LINE-7]]:12: note: 'i' is computed here
  // CHECK: :[[@LINE-7]]:5: note: it is used for this access
}

__global__ void strideLong(char *d, int64_t n) {
  for (int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    d[i] = 0;
}

void counterWide(char *d, int64_t n) {
  strideLong<<<1024, 256>>>(d, n); // size-limit: clean
}

__global__ void limitProduct(char *d, int m, int n) {
  for (int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < m * n; i += blockDim.x * gridDim.x)
    d[i] = 0;
}

void limitWraps(char *d, int m, int n) {
  if (m < 1 || n < 1)
    return;
  limitProduct<<<1024, 256>>>(d, m, n); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'limitProduct' fails for large inputs; with m = 46341 and n = 46341, a 32-bit index wraps; that takes 2 GiB of data [dimcheck-size-limit]
  // CHECK: :[[@LINE-8]]:5: note: it is used for this access
}

__global__ void channels(uchar1 *d, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    d[i * 3].x = 0;
}

void scaled(uchar1 *d, int n) {
  if (n > 0)
    channels<<<(n - 1) / 256 + 1, 256>>>(d, n); // size-limit: finding
    // CHECK: :[[@LINE-1]]:5: warning: this launch of 'channels' fails once n > 715827883; with n = 715827884, a 32-bit index wraps; that takes 2 GiB of data [dimcheck-size-limit]
    // CHECK: :[[@LINE-7]]:5: note: it is used for this access
}

__global__ void gather(float *o, const float *t, const int *id, int dim) {
  int row = id[blockIdx.x];
  for (int c = threadIdx.x; c < dim; c += blockDim.x)
    o[size_t(blockIdx.x) * dim + c] = t[row * dim + c];
}

void loadedRow(float *o, const float *t, const int *id, int n, int dim) {
  if (n > 0 && dim > 0 && dim <= 8192)
    gather<<<n, 128>>>(o, t, id, dim); // size-limit: undecided
}

void floorGrid(float *d, int n) {
  if (n <= 0)
    return;
  work<<<n / 256, 256>>>(d); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'work' fails for small or empty input; with n = 1, the grid's x extent is 0 [dimcheck-size-limit]
  // CHECK: :[[@LINE-2]]:10: note: the grid is (0, 1, 1) here
}

void emptyBlock(float *d, int n) {
  if (n < 0)
    return;
  work<<<8, std::min(n, 256)>>>(d); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'work' fails for small or empty input; with n = 0, the block's x extent is 0 [dimcheck-size-limit]
  // CHECK: :[[@LINE-2]]:13: note: the block is (0, 1, 1) here
}

void emptyDifference(float *d, int begin, int end) {
  if (begin < 0 || end < begin || end > 100000)
    return;
  work<<<(end - begin + 255) / 256, 256>>>(d); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'work' fails for small or empty input; with begin = 256 and end = 256, the grid's x extent is 0 [dimcheck-size-limit]
  // CHECK: :[[@LINE-2]]:10: note: the grid is (0, 1, 1) here
}

void emptyInterior(float *d, int w) {
  if (w < 2 || w > 100000)
    return;
  work<<<(w - 2 + 255) / 256, 256>>>(d); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'work' fails for small or empty input; with w = 2, the grid's x extent is 0 [dimcheck-size-limit]
  // CHECK: :[[@LINE-2]]:10: note: the grid is (0, 1, 1) here
}

void zProduct(float *d, int b, int c) {
  if (b < 1 || c < 1 || b > 512 || c > 512)
    return;
  work<<<dim3(4, 4, b * c), 256>>>(d); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'work' fails for large inputs; with b = 256 and c = 256, the grid's z extent is 65536, and the limit is 65535; that takes 256 MiB of data [dimcheck-size-limit]
  // CHECK: :[[@LINE-2]]:10: note: the grid is (4, 4, 65536) here
}

void zTriple(float *d, int b, int c, int t) {
  if (b < 1 || c < 1 || t < 1 || b > 64 || c > 2048 || t > 16)
    return;
  work<<<dim3(4, 4, b * c * t), 256>>>(d); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'work' fails for large inputs; with b = 64, c = 64 and t = 16, the grid's z extent is 65536, and the limit is 65535; that takes 256 MiB of data [dimcheck-size-limit]
  // CHECK: :[[@LINE-2]]:10: note: the grid is (4, 4, 65536) here
}

void quotient(float *d, int n, int k) {
  if (n < 1 || k < 1 || n > 1000000 || k > 1024)
    return;
  work<<<dim3(1, (n + k - 1) / k), 256>>>(d); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'work' fails once n > 65535; with n = 65536 and k = 1, the grid's y extent is 65536, and the limit is 65535; that takes 16 MiB of data [dimcheck-size-limit]
  // CHECK: :[[@LINE-2]]:10: note: the grid is (1, 65536, 1) here
}

void branchy(float *d, int rows, bool t) {
  if (rows < 1)
    return;
  dim3 g(rows);
  if (!t)
    g = dim3(1, rows);
  work<<<g, 256>>>(d); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'work' fails once rows > 65535; with rows = 65536 and t = 0, the grid's y extent is 65536, and the limit is 65535; that takes 16 MiB of data [dimcheck-size-limit]
  // CHECK: :[[@LINE-3]]:9: note: 'g' is (1, 65536, 1) here
}

void window(float *d, int rows) {
  if (rows < 1)
    return;
  dim3 g(1, rows);
  if (rows > 100000)
    g = dim3(rows);
  work<<<g, 256>>>(d); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'work' fails once rows > 65535; with rows = 65536, the grid's y extent is 65536, and the limit is 65535; that takes 16 MiB of data [dimcheck-size-limit]
  // CHECK: :[[@LINE-3]]:9: note: 'g' is (1, 65536, 1) here
}

void offByOne(float *d, int rows) {
  if (rows < 1)
    return;
  work<<<dim3(1, std::min(rows, 65536)), 256>>>(d); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'work' fails once rows > 65535; with rows = 65536, the grid's y extent is 65536, and the limit is 65535; that takes 16 MiB of data [dimcheck-size-limit]
  // CHECK: :[[@LINE-2]]:10: note: the grid is (1, 65536, 1) here
}

void offByOneBranch(float *d, int rows) {
  if (rows < 1 || rows > 65536)
    return;
  work<<<dim3(1, rows), 256>>>(d); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'work' fails once rows > 65535; with rows = 65536, the grid's y extent is 65536, and the limit is 65535; that takes 16 MiB of data [dimcheck-size-limit]
  // CHECK: :[[@LINE-2]]:10: note: the grid is (1, 65536, 1) here
}

void pow2(float *d, int n) {
  if (n < 1 || n > 100000)
    return;
  int t = 1;
  while (t < n)
    t *= 2;
  work<<<1, t>>>(d); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'work' fails once n > 1024; with n = 1025, the block has 2048 threads, and the limit is 1024; that takes 2 KiB of data [dimcheck-size-limit]
  // CHECK: :[[@LINE-2]]:13: note: 't' is (2048, 1, 1) here
}

void vec(float *d, const std::vector<int> &v) {
  if (v.empty())
    return;
  work<<<dim3(8, v.size()), 64>>>(d); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'work' fails once v.size() > 65535; with v.size() = 65536, the grid's y extent is 65536, and the limit is 65535; that takes 32 MiB of data [dimcheck-size-limit]
  // CHECK: :[[@LINE-2]]:10: note: the grid is (8, 65536, 1) here
}

void chunks(float *d, int64_t rows) {
  for (int64_t f = 0; f < rows; f += 65535)
    work<<<dim3(1, std::min<int64_t>(rows - f, 65535)), 64>>>(d); // size-limit: undecided unseen-kernel
}

void lastChunkEmpty(float *d, int rows) {
  if (rows < 1)
    return;
  for (int f = 0; f <= rows / 1000; ++f)
    work<<<std::min(rows - f * 1000, 1000), 64>>>(d); // size-limit: finding
    // CHECK: :[[@LINE-1]]:5: warning: this launch of 'work' fails for small or empty input; with rows = 1000 and f = 1, the grid's x extent is 0 [dimcheck-size-limit]
    // CHECK: :[[@LINE-2]]:12: note: the grid is (0, 1, 1) here
}

void remainder(float *d, int n) {
  if (n < 1)
    return;
  work<<<1, n % 256>>>(d); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'work' fails for small or empty input; with n = 256, the block's x extent is 0 [dimcheck-size-limit]
  // CHECK: :[[@LINE-2]]:13: note: the block is (0, 1, 1) here
}

__global__ void attn(float *s, int T) {
  int b = blockIdx.z, q = blockIdx.x;
  float *row = s + b * T * T + q * T;
  for (int k = threadIdx.x; k < T; k += blockDim.x)
    row[k] = 0;
}

void batchOffset(float *s, int B, int T) {
  if (B < 1 || B > 1024 || T < 1 || T > 8192)
    return;
  attn<<<dim3(T, 1, B), 256>>>(s, T); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'attn' fails for large inputs; with B = 1024 and T = 1449, a 32-bit index wraps; that takes 8 GiB of data [dimcheck-size-limit]
  // CHECK: :[[@LINE-8]]:5: note: it is used for this access
}

__global__ void pitched(char *s, int pitch, int w, int h) {
  int x = blockIdx.y * 256 + threadIdx.x, y = blockIdx.x;
  if (x < w)
    s[y * pitch + x] = 0;
}

void pitchWraps(char *s, int pitch, int w, int h) {
  if (w < 1 || h < 1 || pitch < w || pitch > 1 << 20)
    return;
  pitched<<<dim3(h, (w + 255) / 256), 256>>>(s, pitch, w, h); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'pitched' fails for large inputs; with pitch = 46341, w = 46341 and h = 46341, a 32-bit index wraps; that takes 2 GiB of data [dimcheck-size-limit]
  // CHECK: :[[@LINE-8]]:5: note: it is used for this access
}

__global__ void unguardedStride(char *s, int stride) { s[blockIdx.x * stride + threadIdx.x] = 0; }

void strideOnly(char *s, int rows, int stride) {
  if (rows < 1 || rows > 1000000 || stride < 256 || stride > 1 << 20)
    return;
  unguardedStride<<<rows, 256>>>(s, stride); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'unguardedStride' fails for large inputs; with rows = 65537 and stride = 65537, a 32-bit index wraps; that takes 4 GiB of data [dimcheck-size-limit]
  // CHECK: :[[@LINE-7]]:56: note: it is used for this access
}

__global__ void split(float *o, int64_t n, int w) {
  int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  int j = i;
  o[int64_t(j / w) * (w + 1) + j % w] = 0;
}

void underQuotient(float *o, int64_t n, int w) {
  if (n < 1 || w < 1)
    return;
  split<<<(n + 255) / 256, 256>>>(o, n, w); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'split' fails once n > 2147483648; with n = 2147483649 and w = 1, a 32-bit index wraps; that takes 16 GiB of data [dimcheck-size-limit]
  // CHECK: :[[@LINE-8]]:3: note: it is used for this access
}

void hostOffset(float *d, int l, int n) {
  if (l < 0 || n < 1 || n > 1 << 24 || l > 1000)
    return;
  clearInt<<<(n + 255) / 256, 256>>>(d + l * n, n); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clearInt' fails for large inputs; with l = 1000 and n = 2147484, the host's arithmetic overflows and wraps, where the byte offset of 'data' should be 8589936000; that takes 8 GiB of data [dimcheck-size-limit]
}

void floatGrid(float *d, int n) {
  if (n > 0)
    clearInt<<<int(ceil(n / 256.0)), 256>>>(d, n); // size-limit: clean
}

void shortGrid(float *d, int n) {
  if (n < 1)
    return;
  unsigned short g = (n + 255) / 256;
  clearInt<<<g, 256>>>(d, n); // size-limit: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clearInt' fails once n > 16776960; with n = 16776961, the host's arithmetic overflows and wraps, where the grid's x extent should be 65536; that takes 63 MiB of data [dimcheck-size-limit]
  // CHECK: :[[@LINE-3]]:18: note: the grid is computed here
}

__global__ void strideI(float *d, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    d[i] = 0;
}

void full(float *d, int n) {
  if (n > 0)
    strideI<<<(n - 1) / 512 + 1, 512>>>(d, n); // size-limit: finding
    // CHECK: :[[@LINE-1]]:5: warning: this launch of 'strideI' fails once n > 1073741824; with n = 1073741825, a 32-bit index wraps; that takes 4 GiB of data [dimcheck-size-limit]
    // CHECK: :[[@LINE-7]]:5: note: it is used for this access
}

void cappedS(float *d, int n) {
  if (n > 0)
    strideI<<<std::min((n - 1) / 1024 + 1, 65535), 1024>>>(d, n); // size-limit: clean
}

// Silent: these two are the shape itself, and no sizes of the data.
void handedOver(float *d, int n, int blocks, int threads) {
  clearInt<<<blocks, threads>>>(d, n); // size-limit: undecided unseen-caller
}

// The block is too large long before its shared memory is, so only that is reported.
void blockFailsFirst(float *d, int cols) {
  if (cols > 0)
    stage<<<8, cols, cols * sizeof(float)>>>(d, cols); // size-limit: finding
    // CHECK: :[[@LINE-1]]:5: warning: this launch of 'stage' fails once cols > 1024; with cols = 1025, the block has 1025 threads, and the limit is 1024; that takes 32 KiB of data [dimcheck-size-limit]
    // CHECK: :[[@LINE-2]]:16: note: 'cols' is (1025, 1, 1) here
}

// Only the empty grid is reported. A start beyond the end is no large input.
void negativeCount(float *d, int first, int end) {
  if (end <= 100000)
    clear<<<(end - first + 255) / 256, 256>>>(d + first, end - first); // size-limit: finding
    // CHECK: :[[@LINE-1]]:5: warning: this launch of 'clear' fails for small or empty input; with first = 256 and end = 256, the grid's x extent is 0 [dimcheck-size-limit]
    // CHECK: :[[@LINE-2]]:13: note: the grid is (0, 1, 1) here
}

// The shared memory is refused long before the index wraps, so only that is reported.
void sharedFailsFirst(float *d, int n) {
  if (n > 0)
    strideI<<<(n - 1) / 512 + 1, 512, n>>>(d, n); // size-limit: finding
    // CHECK: :[[@LINE-1]]:5: warning: this launch of 'strideI' fails once n > 49152; with n = 49153, it asks for 49153 bytes of shared memory, and the limit is 49152 unless cudaFuncSetAttribute raises it; that takes 192 KiB of data [dimcheck-size-limit]
}

// A size may arrive as a real number.
void fromReal(float *d, const double *settings) {
  int cols = int(settings[1]);
  if (cols > 0)
    stage<<<8, cols, cols * sizeof(float)>>>(d, cols); // size-limit: finding
    // CHECK: :[[@LINE-1]]:5: warning: this launch of 'stage' fails once settings[1] > 1024; with settings[1] = 1025, the block has 1025 threads
    // CHECK: :[[@LINE-4]]:7: note: 'cols' is (1025, 1, 1) here
}
