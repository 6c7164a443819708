// RUN: %outcomes %s

// An element of a host array at a computed index is one value, until the array changes.

#include <optional>
#include <vector>

__global__ void clear(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = 0;
}
static int blocks(int n) { return (n + 255) / 256; }

struct Part {
  int n;
  float *data;
};

void filledByLoop(float *x, int n, int levels) {
  int sizes[16];
  for (int l = 0; l < levels; ++l)
    sizes[l] = n >> l;
  for (int l = 0; l < levels; ++l) {
    clear<<<blocks(sizes[l]), 256>>>(x, sizes[l]);     // grid-coverage: clean
    clear<<<sizes[l] / 256, 256>>>(x, sizes[l]);       // grid-coverage: undecided untracked-memory
    clear<<<blocks(sizes[l + 1]), 256>>>(x, sizes[l]); // grid-coverage: undecided
  }
}

void shortAtEverySize(float *x, int n, int levels) {
  int sizes[16];
  for (int l = 0; l < levels; ++l)
    sizes[l] = n >> l;
  for (int l = 0; l < levels; ++l)
    clear<<<blocks(sizes[l]) - 1, 256>>>(x, sizes[l]); // grid-coverage: finding
}

void otherMemberChanges(int n, int devices) {
  std::vector<Part> parts;
  for (int d = 0; d < devices; ++d)
    parts.push_back({n / devices, nullptr});
  for (int d = 0; d < devices; ++d) {
    int grid = blocks(parts[d].n);
    cudaMalloc(&parts[d].data, 1 << 20);
    clear<<<grid, 256>>>(parts[d].data, parts[d].n); // grid-coverage: clean
  }
}

void readAfterWrite(float *x, int n, int i) {
  int sizes[16];
  sizes[i] = n;
  clear<<<n / 256, 256>>>(x, sizes[i]); // grid-coverage: finding
}

void mayBeOverwritten(float *x, int n, int i, int j, bool again) {
  int a[16], b[16], c[16] = {};
  a[i] = b[i] = n;
  a[j] = b[0] = 0;
  if (again)
    c[i] = n;
  clear<<<n / 256, 256>>>(x, a[i]);   // grid-coverage: undecided
  clear<<<n / 256, 256>>>(x, b[i]);   // grid-coverage: undecided
  clear<<<blocks(n), 256>>>(x, c[i]); // grid-coverage: undecided
}

void memberIsWritten(int count) {
  Part parts[2] = {{1000, nullptr}, {1000, nullptr}};
  for (int i = 0; i < count; ++i)
    parts[i].n = 1024;
  clear<<<parts[0].n / 256, 256>>>(parts[0].data, parts[0].n); // grid-coverage: undecided
}

void optionalValue(float *x, std::optional<int> &n) {
  if (n)
    clear<<<*n / 256, 256>>>(x, n.value()); // grid-coverage: finding
}

struct Settings {
  static Settings &instance();
  static Settings next();
  int size;
};
void singleton(float *x) {
  int grid = Settings::instance().size / 256;
  clear<<<grid, 256>>>(x, Settings::instance().size); // grid-coverage: finding
}
void twoObjects(float *x) {
  int grid = Settings::next().size / 256;
  clear<<<grid, 256>>>(x, Settings::next().size); // grid-coverage: undecided unrelated-inputs
}
