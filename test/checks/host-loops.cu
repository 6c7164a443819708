// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{warning|error}}:'
// RUN: %tidy %s -- | %{check}

// What a host loop changes, directly or through the functions that launch.

#include <cstdio>
#include <cstdlib>

__global__ void clear(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 0;
}

// A size that one option parses and another reads from a file is an input either way.
int order;
void parsesOptions(float *out, int count, char **options, FILE *file) {
  for (int i = 0; i < count; ++i) {
    if (options[i][0] == 'n')
      order = atoi(options[i] + 1);
    else if (options[i][0] == 'f')
      fscanf(file, "%d", &order);
  }
  clear<<<order / 64, 64>>>(out, order);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; with order = 65, one block of 64 threads leaves 'i' = 64 unreached [dimcheck-grid-coverage]
}

struct Dataset {
  int rounds;
};
void derive(Dataset *set, int n);

// The rounds may be zero whenever n is not round.
void derivesRounds(float *out, int n) {
  Dataset set;
  derive(&set, n);
  for (int round = 0; round < set.rounds; ++round)
    clear<<<n / 64, 64>>>(out, n);
}

// The first two of these take a block of 2,048 threads down to 1,024 in four calls.
static void shrinkByPointer(float *out, int *threads) {
  clear<<<1, 32>>>(out, 32);
  *threads -= 256;
}
static int shared;
static void shrinkShared() { shared -= 256; }
static void shrinkGlobal(float *out) {
  clear<<<1, 32>>>(out, 32);
  shrinkShared();
}
static void onlyLaunch(float *out, int threads) {
  clear<<<1, 32>>>(out, 32);
  threads -= 256;
}

void throughPointer(float *out) {
  int threads = 2048;
  for (int i = 0; i < 4; ++i)
    shrinkByPointer(out, &threads);
  clear<<<1, threads>>>(out, 1024);
}

void throughGlobal(float *out) {
  shared = 2048;
  for (int i = 0; i < 4; ++i)
    shrinkGlobal(out);
  clear<<<1, shared>>>(out, 1024);
}

void throughCopy(float *out) {
  int threads = 2048;
  for (int i = 0; i < 4; ++i)
    onlyLaunch(out, threads);
  clear<<<1, threads>>>(out, 1024);
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'clear': the block has 2048 threads, and the limit is 1024 [dimcheck-launch-limits]
}

// A loop that wants each file to be long enough says nothing against a size.
long lengthOf(FILE *file);
void eachFileSuffices(float *out, int n, FILE **files, int count) {
  for (int i = 0; i < count; ++i)
    if (lengthOf(files[i]) < n + 1)
      exit(1);
  clear<<<n / 256, 256>>>(out, n);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; with n = 257,
}

// An option's text is an input, whether it is given or left at its default.
void textOption(float *out, int n, int count, char **words) {
  const char *mode = "all";
  for (int i = 1; i + 1 < count; i += 2)
    if (words[i][1] == 'm')
      mode = words[i + 1];
  if (mode[0] != 'a' && n > 100)
    return;
  clear<<<n / 256, 256>>>(out, n);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; with n = 257,
}

// A loop with too much in it to summarise still has a first iteration.
struct Model {
  int size, total;
};
#define TIMES_8(step) step step step step step step step step
static void accumulate(Model *model, float *out) {
  TIMES_8(TIMES_8(TIMES_8(model->total = model->total * 3 + 1;)))
  clear<<<1, 32>>>(out, 32);
}
void costlyLoop(Model *model, float *out, int steps) {
  for (int step = 0; step < steps; ++step) {
    clear<<<model->size / 256, 256>>>(out, model->size);
    // CHECK: :[[@LINE-1]]:5: warning: this launch of 'clear' is too small in x; with model->size = 257,
    TIMES_8(accumulate(model, out); accumulate(model, out); accumulate(model, out);)
  }
}

// Either of two tables of inputs is a table of inputs.
void chosenTable(float *out, int *fine, int *coarse, int count, bool isFine) {
  int *sizes = isFine ? fine : coarse;
  for (int i = 0; i < count; ++i)
    clear<<<sizes[i] / 256, 256>>>(out, sizes[i]);
    // CHECK: :[[@LINE-1]]:5: warning: this launch of 'clear' is too small in x;
}

// A loop that folds a large grid leaves a small one as it is.
__global__ void clearFolded(float *out, int n) {
  int i = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 0;
}
dim3 folded(int wide) {
  int high = 1;
  while (wide > 65535) {
    wide = (wide + 1) / 2;
    high *= 2;
  }
  return dim3(wide, high);
}
void folds(float *out, int n) {
  clearFolded<<<folded((n + 255) / 256), 256>>>(out, n);
  clearFolded<<<folded(n / 256), 256>>>(out, n);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clearFolded' is too small in x; with n = 257
}

// Each pass of a scan goes over all of the data, and takes up nothing that another has left.
__global__ void addAhead(float *out, const float *in, int stride, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i + stride < n)
    out[i] += in[i + stride];
}
void passes(float *out, float *in, int n) {
  for (int stride = 1; stride < n; stride *= 2) {
    addAhead<<<(n + 255) / 256, 256>>>(out, in, stride, n);
    addAhead<<<(n - stride + 255) / 256, 256>>>(in, out, stride, n);
  }
}
void shortPasses(float *out, float *in, int n) {
  for (int stride = 1; stride < n; stride *= 2)
    addAhead<<<n / 256, 256>>>(out, in, stride, n);
  // CHECK: :[[@LINE-1]]:5: warning: this launch of 'addAhead' is too small in x;
}

// Each chunk fills the same staging buffer.
__global__ void stage(float *staged, const float *in, int first, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (first + i < n)
    staged[i] = in[first + i];
}
void chunks(float *staged, float *in, int n) {
  for (int first = 0; first < n; first += 1024)
    stage<<<4, 256>>>(staged, in, first, n);
}

// Four items are left, and a flag has four bytes. Reading the flag does none of their work.
__global__ void relax(float *cost, int *changed, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && cost[i] > 1) {
    cost[i] = 1;
    *changed = 1;
  }
}
void untilSettled(float *cost) {
  int *flag, changed = 1;
  cudaMalloc(&flag, sizeof(int));
  while (changed) {
    changed = 0;
    cudaMemcpy(flag, &changed, sizeof(int), cudaMemcpyHostToDevice);
    relax<<<6, 16>>>(cost, flag, 100);
    // CHECK: :[[@LINE-1]]:5: warning: this launch of 'relax' is too small in x; 6 blocks of 16 threads leave 'i' = 96 unreached
    cudaMemcpy(&changed, flag, sizeof(int), cudaMemcpyDeviceToHost);
  }
}
