// RUN: %outcomes %s

// Objects that hold a shape: their getters, their loops over axes, and their members by index.

#include "Inputs/clear.cuh"
#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

struct Extents {
  std::vector<int> sizes;
  int folded() const { return std::accumulate(sizes.begin(), sizes.end(), 1, std::multiplies<>()); }
  int from(int first) const {
    int count = 1;
    for (size_t axis = first; axis < sizes.size(); ++axis)
      count *= sizes[axis];
    return count;
  }
  int sum() const {
    int total = 0;
    for (int size : sizes)
      total += size;
    return total;
  }
};

void askedTwice(float *x, const Extents &e) {
  clear<<<(e.folded() + 63) / 64, 64>>>(x, e.folded()); // grid-coverage: clean
  clear<<<e.folded() / 64, 64>>>(x, e.folded());        // grid-coverage: finding
  clear<<<e.from(1) / 64, 64>>>(x, e.from(1));          // grid-coverage: finding
  clear<<<e.sum() / 64, 64>>>(x, e.sum());              // grid-coverage: finding
}

void askedOtherwise(float *x, Extents &e, const Extents &other) {
  clear<<<(e.from(1) + 63) / 64, 64>>>(x, e.from(2)); // grid-coverage: undecided unrelated-inputs
  clear<<<(e.sum() + 63) / 64, 64>>>(x, other.sum()); // grid-coverage: undecided unrelated-inputs
  int before = e.folded();
  e.sizes.push_back(2);
  clear<<<(before + 63) / 64, 64>>>(x, e.folded()); // grid-coverage: undecided
}

struct View {
  float *data;
  int sizes[3], rank;
  __host__ __device__ int volume() const {
    int count = 1;
    for (int axis = 0; axis < 3; ++axis)
      count *= sizes[axis];
    return count;
  }
  __host__ __device__ int count() const {
    int count = 1;
    for (int axis = 0; axis < rank; ++axis)
      count *= sizes[axis];
    return count;
  }
};

template <bool Fixed> __global__ void clearView(View v) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < (Fixed ? v.volume() : v.count()))
    v.data[i] = 0;
}

void onBothSides(View v) {
  clearView<true><<<(v.volume() + 63) / 64, 64>>>(v); // grid-coverage: clean
  clearView<true><<<v.volume() / 64, 64>>>(v);        // grid-coverage: finding
  clearView<false><<<(v.count() + 63) / 64, 64>>>(v); // grid-coverage: clean
  clearView<false><<<v.count() / 64, 64>>>(v);        // grid-coverage: finding
}

struct FromFirst {
  int x, y;
  __host__ __device__ int &operator[](int axis) { return (&x)[axis]; }
};

struct FromThis {
  int x, y;
  __host__ __device__ int &operator[](int axis) { return reinterpret_cast<int *>(this)[axis]; }
};

struct Synonyms {
  union {
    int x, width;
  };
  union {
    int y, height;
  };
  __host__ __device__ Synonyms(int w, int h) : x(w), y(h) {}
  __host__ __device__ int &operator[](int axis) { return axis ? height : width; }
};

template <class Size> __global__ void clearRows(float *out, Size size) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < size[1])
    out[i] = 0;
}

void membersByIndex(float *x, int w, int h) {
  clearRows<<<(h + 63) / 64, 64>>>(x, FromFirst{w, h}); // grid-coverage: clean
  clearRows<<<h / 64, 64>>>(x, FromFirst{w, h});        // grid-coverage: finding
  clearRows<<<h / 64, 64>>>(x, FromThis{w, h});         // grid-coverage: finding
  clearRows<<<h / 64, 64>>>(x, Synonyms(w, h));         // grid-coverage: finding
}

void anyMemberIsSet(float *x, int axis, int n) {
  FromFirst size{64, 64};
  size[axis] = n;
  clear<<<1, 64>>>(x, size.y); // grid-coverage: undecided
}

void copiedSizes(float *x, int rows, int columns) {
  int given[] = {rows, columns}, kept[2], again[2];
  std::copy(given, given + 2, kept);
  std::copy_n(kept, 2, again);
  clear<<<(columns + 63) / 64, 64>>>(x, kept[1]); // grid-coverage: clean
  clear<<<columns / 64, 64>>>(x, again[1]);       // grid-coverage: finding
}

void throughMemberPointer(float *x) {
  FromFirst blocks{1, 1};
  int FromFirst::*member = &FromFirst::y;
  blocks.*member = 4;
  clear<<<blocks.y, 256>>>(x, 1000); // grid-coverage: undecided
}
