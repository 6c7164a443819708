// RUN: %outcomes %s

// Host code that tests a size, or may, prevents a finding that the test would explain.

#include "Inputs/clear.cuh"
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

void fatal(const char *message);
void requireMultiple(int value, int of);
void report(const char *format, ...);

void declaredOnlyExit(float *x, int n) {
  if (n % 128)
    fatal("pad it");
  clear<<<n / 128, 128>>>(x, n); // grid-coverage: undecided unseen-check
}

void exitAfterEarlyReturn(float *x, int n) {
  [&] {
    if (n % 128 == 0)
      return;
    fatal("pad it");
  }();
  clear<<<n / 128, 128>>>(x, n); // grid-coverage: undecided unseen-check
}

void callOnTheWayToTheLaunch(float *x, int n) {
  if (n > 0) {
    fatal("only a name");
    clear<<<n / 128, 128>>>(x, n); // grid-coverage: finding
  }
}

void unrelatedBranch(float *x, int n, bool verbose) {
  if (verbose)
    fatal("only a name");
  clear<<<n / 128, 128>>>(x, n); // grid-coverage: finding
}

void givenOnlyNumbers(float *x, int n) {
  requireMultiple(n, 128);
  clear<<<n / 128, 128>>>(x, n); // grid-coverage: undecided unseen-check
}

void doubtLeavesAProof(float *x, int n) {
  requireMultiple(n, 128);
  clear<<<(n + 127) / 128, 128>>>(x, n); // grid-coverage: clean
}

void onlyPrinted(float *x, int n) {
  report("%d", n);
  if (n % 128)
    printf("a remainder\n");
  clear<<<n / 128, 128>>>(x, n); // grid-coverage: finding
}

struct Abort {
  Abort();
  [[noreturn]] ~Abort();
};

void noreturnDestructor(float *x, int n) {
  if (n % 128)
    Abort();
  clear<<<n / 128, 128>>>(x, n); // grid-coverage: clean
}

void shortLoop(float *x, int n, int m) {
  for (int size : {n, m})
    if (size % 128)
      abort();
  clear<<<m / 128, 128>>>(x, m); // grid-coverage: clean
}

void loopOverElements(float *x, const std::vector<int> &sizes) {
  for (int size : sizes)
    if (size % 128)
      abort();
  clear<<<sizes[2] / 128, 128>>>(x, sizes[2]); // grid-coverage: undecided unseen-check
}

void searchedFor(float *x, int n, const std::vector<int> &allowed) {
  if (std::find(allowed.begin(), allowed.end(), n) == allowed.end())
    return;
  clear<<<n / 128, 128>>>(x, n); // grid-coverage: undecided
}

void gatheredErrors(float *x, int n) {
  std::string errors;
  if (n % 128)
    errors += "pad it";
  if (errors.empty())
    clear<<<n / 128, 128>>>(x, n); // grid-coverage: undecided
}

void optionalError(float *x, int n) {
  std::optional<int> error;
  if (n % 128)
    error = 1;
  if (!error)
    clear<<<n / 128, 128>>>(x, n); // grid-coverage: undecided
}

int jumpsPast(float *x, int n) {
  int status = 1;
  if (n % 128)
    goto done;
  clear<<<n / 128, 128>>>(x, n); // grid-coverage: clean
  status = 0;
done:
  clear<<<n / 64, 64>>>(x, n); // grid-coverage: finding
  return status;
}

int padded(int n);

void assumedOfOpaqueValue(float *x, int n) {
  int size = padded(n);
  __builtin_assume(size % 128 == 0);
  clear<<<size / 128, 128>>>(x, size); // grid-coverage: clean
}

// A bound on each element says nothing of the bound.
void testsElements(float *x, const int *index, int count, int n) {
  for (int i = 0; i < count; ++i)
    if (index[i] >= n)
      __builtin_trap();
  clear<<<n / 256, 256>>>(x, n); // grid-coverage: finding
}

void quotientPicksKernel(float *x, int rows, int side) {
  int colours = rows / (side * side);
  if (colours * side * side == rows && colours == 3)
    clear<<<side * side / 256, 256>>>(x, side * side); // grid-coverage: finding
}

// No sample meets these tests, but they cannot mend a grid that is short at every size.
bool opens(int n, unsigned a, unsigned b) {
  return ((a * 2654435761u) ^ (b * 40503u) ^ n) == 0x9e3779b1 && (a ^ b) % 1000003 == 77777;
}
void hardToReach(float *x, int n, unsigned a, unsigned b) {
  if (opens(n, a, b))
    clear<<<(n + 255) / 256 - 1, 256>>>(x, n); // grid-coverage: finding
}
void hardToReachAndRoundedDown(float *x, int n, unsigned a, unsigned b) {
  if (opens(n, a, b))
    clear<<<n / 256, 256>>>(x, n); // grid-coverage: undecided not-reached
}

int threadsOfDevice();
void equalSizes(float *x, int n, int m) {
  int threads = threadsOfDevice();
  if (n == m)
    clear<<<(m + threads - 1) / threads - 1, threads>>>(x, n); // grid-coverage: finding
}

struct Column {
  int rows;
  float *cells;
};
void unlessSame(Column *from, Column *to) {
  if (from == to)
    return;
  int n = from ? from->rows : 0;
  clear<<<n / 256, 256>>>(to->cells, n); // grid-coverage: finding
}
