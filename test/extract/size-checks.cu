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
