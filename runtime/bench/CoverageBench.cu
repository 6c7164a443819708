// Times a five-point stencil alone, under both kinds of coverage, and under compute-sanitizer, for
// which it runs itself again. Each figure is the median wall time of a whole call.
#include <dimcheck/coverage.h>
#include <dimcheck/probe.h>

#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

namespace {

constexpr int kLarge = 8192;
constexpr int kSmall = 256;

enum class Probe { None, Plain, Interior, Mirrored };

template <Probe probe> __global__ void stencil(const float *in, float *out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n)
    return;
  if constexpr (probe == Probe::Plain)
    DIMCHECK_VISIT(x, y);
  if constexpr (probe == Probe::Interior) {
    if (x > 0 && y > 0 && x + 1 < n && y + 1 < n)
      DIMCHECK_VISIT(x, y);
  }
  if constexpr (probe == Probe::Mirrored)
    DIMCHECK_VISIT(n - 1 - x, y);
  const int i = y * n + x;
  out[i] = 0.25f * ((x > 0 ? in[i - 1] : 0) + (x + 1 < n ? in[i + 1] : 0) +
                    (y > 0 ? in[i - n] : 0) + (y + 1 < n ? in[i + n] : 0));
}

void require(bool holds, const char *what) {
  if (!holds) {
    std::fprintf(stderr, "coverage-bench: %s\n", what);
    std::exit(EXIT_FAILURE);
  }
}

void check(cudaError_t status) { require(status == cudaSuccess, cudaGetErrorString(status)); }

/// In microseconds, after one call to warm up. It waits for whatever `call` leaves running.
double median(int rounds, const std::function<void()> &call) {
  std::vector<double> times;
  for (int round = 0; round <= rounds; ++round) {
    const auto start = std::chrono::steady_clock::now();
    call();
    check(cudaDeviceSynchronize());
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    if (round > 0)
      times.push_back(time.count());
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

/// Zero if the tool could not run.
double underSanitizer(const char *self, const std::string &tool) {
  setenv("COVERAGE_BENCH", self, 1);
  const std::string command = "compute-sanitizer --tool " + tool + " \"$COVERAGE_BENCH\" --alone";
  FILE *output = popen(command.c_str(), "r");
  require(output != nullptr, "cannot start a shell");
  double time = 0;
  for (char line[256]; std::fgets(line, sizeof(line), output) != nullptr;)
    std::sscanf(line, "alone %lf", &time);
  return pclose(output) == 0 ? time : 0;
}

struct Plate {
  Plate() {
    for (float **plane : {&in, &out}) {
      check(cudaMalloc(plane, sizeof(float) * kLarge * kLarge));
      check(cudaMemset(*plane, 0, sizeof(float) * kLarge * kLarge));
    }
  }

  template <Probe probe> void step(int n = kLarge) const {
    stencil<probe><<<dim3(n / 16, n / 16), dim3(16, 16)>>>(in, out, n);
  }
  template <Probe probe> void countVisits() const {
    const auto visited = dimcheck::countVisits({kLarge, kLarge}, [&] { step<probe>(); });
    require(visited.coveredExactlyOnce(), "countVisits gave a wrong answer");
  }
  void countInterior() const {
    const auto extent = dimcheck::Extent(kLarge, kLarge).expect({{1, 1}, {kLarge - 1, kLarge - 1}});
    const auto visited = dimcheck::countVisits(extent, [&] { step<Probe::Interior>(); });
    require(visited.coveredExactlyOnce(), "countVisits gave a wrong answer");
  }
  void traceWrites(int n) const {
    const auto written = dimcheck::traceWrites(out, {n, n}, [&] { step<Probe::None>(n); });
    require(written.coveredExactlyOnce(), "traceWrites gave a wrong answer");
  }

  float *in = nullptr;
  float *out = nullptr;
};

} // namespace

int main(int argc, char **argv) {
  const Plate plate;
  const auto alone = [&] { plate.step<Probe::None>(); };
  if (argc > 1 && argv[1] == std::string("--alone")) {
    std::printf("alone %f\n", median(9, alone));
    return 0;
  }

  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0));
  std::printf("%d x %d stencil on %s\n", kLarge, kLarge, device.name);
  const double base = median(201, alone);
  const auto row = [base](const char *name, double time) {
    if (time == 0)
      std::printf("%-40s could not run\n", name);
    else
      std::printf("%-40s %9.0f us %7.2fx\n", name, time, time / base);
    std::fflush(stdout);
  };
  row("no probe", base);
  row("probe, outside countVisits", median(201, [&] { plate.step<Probe::Plain>(); }));
  row("countVisits", median(201, [&] { plate.countVisits<Probe::Plain>(); }));
  row("countVisits, interior only", median(201, [&] { plate.countInterior(); }));
  row("countVisits, unusual indexing", median(21, [&] { plate.countVisits<Probe::Mirrored>(); }));
  row("traceWrites", median(9, [&] { plate.traceWrites(kLarge); }));
  row("no probe, after traceWrites", median(201, alone));
  const double small = median(51, [&] { plate.traceWrites(kSmall); });
  row("compute-sanitizer memcheck", underSanitizer(argv[0], "memcheck"));
  row("compute-sanitizer initcheck", underSanitizer(argv[0], "initcheck"));
  std::printf("traceWrites at %d x %d: %.0f us\n", kSmall, kSmall, small);
}
