// RUN: %outcomes %s

// Fewer are judged of a long kernel.
// RUN: awk '/^    out/ { printf "%%9000s", "" } /^  fill<V/ { sub(/clean/, "undecided too-complex") } 1' %s > %t.cu
// RUN: %outcomes %t.cu

// Of very many kernels of a launch, some are judged. That is enough for a finding, and not for clean.

#include <utility>

template <int Variant> __global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = Variant;
}

template <int Variant> void few(float *out, int n) {
  fill<Variant><<<(n + 255) / 256, 256>>>(out, n); // grid-coverage: clean
}
template <int Variant> void many(float *out, int n) {
  fill<100 + Variant><<<(n + 255) / 256, 256>>>(out, n); // grid-coverage: undecided too-complex
}
template <int Variant> void wrong(float *out, int n) {
  fill<1000 + Variant><<<n / 256, 256>>>(out, n); // grid-coverage: finding
}

template <int... Small, int... Large>
void dispatch(int which, float *a, float *b, float *c, int n, std::integer_sequence<int, Small...>,
              std::integer_sequence<int, Large...>) {
  ((which == Small ? few<Small>(a, n) : void()), ...);
  ((which == Large ? many<Large>(b, n) : void()), ...);
  ((which == Large ? wrong<Large>(c, n) : void()), ...);
}

void run(int which, float *a, float *b, float *c, int n) {
  dispatch(which, a, b, c, n, std::make_integer_sequence<int, 32>(),
           std::make_integer_sequence<int, 60>());
}
