// The grid divides one count, and the guard has another.
// RUN: %tidy %s -- --cuda-host-only | FileCheck %s --implicit-check-not='{{warning|error}}:'

struct View {
  float *data;
  int cols, rows;
};

__global__ void copy(View from, View to) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < to.cols && y < to.rows)
    to.data[y * to.cols + x] = from.data[y * from.cols + x];
}

__global__ void clear(float *values, int first, int end) {
  int i = first + blockIdx.x * blockDim.x + threadIdx.x;
  if (i < end)
    values[i] = 0;
}

void forgetsToAddOne(View from, View to) {
  copy<<<dim3((from.cols - 1) / 32, (from.rows - 1) / 8 + 1), dim3(32, 8)>>>(from, to);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'copy' is too small in x; with from.cols = 64, {{.*}}to.cols = 64{{.*}} 'x' = 32 unreached [dimcheck-grid-coverage]
}

void forgetsItForRows(View from, View to) {
  copy<<<dim3((from.cols - 1) / 32 + 1, (from.rows - 1) >> 3), dim3(32, 8)>>>(from, to);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'copy' is too small in y; with {{.*}}from.rows = 16{{.*}}to.rows = 16{{.*}} 'y' = 8 unreached [dimcheck-grid-coverage]
}

void forgetsItForRange(float *values, int width, int height, int first, int end, int threads) {
  clear<<<(width * height - 1) / threads, threads>>>(values, first, end);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; with width = 32, height = 32, first = 0, end = 1024 {{.*}} 'i' = 768 unreached [dimcheck-grid-coverage]
}

void roundsUp(View from, View to) {
  copy<<<dim3((from.cols + 31) / 32, (from.rows - 1) / 8 + 1), dim3(32, 8)>>>(from, to);
}

void isPadded(float *values, int padded, int end) {
  clear<<<padded / 256, 256>>>(values, 0, end);
}

void halves(View from, View to) {
  copy<<<dim3((from.cols + 63) / 64, (from.rows + 15) / 16), dim3(32, 8)>>>(from, to);
}

void crops(View from, View to) {
  copy<<<dim3((from.cols - 2 + 31) / 32, (from.rows - 24 + 7) / 8), dim3(32, 8)>>>(from, to);
}

void saysThatTheyDiffer(float *values, int points, int cells) {
  if (cells >= points)
    return;
  clear<<<(points - 1) / 256, 256>>>(values, 0, cells);
}

void leavesLastBlockToAnother(float *values, int count, int end) {
  int blocks = (count - 1) / 256;
  clear<<<blocks, 256>>>(values, 0, end);
  clear<<<1, 256>>>(values, blocks * 256, end);
}

void skipsFirstBlock(float *values, int count, int end) {
  clear<<<(count - 1) / 256, 256>>>(values + 256, 0, end);
}
