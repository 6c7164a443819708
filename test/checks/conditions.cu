// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{warning|error|note}}:'
// RUN: %tidy %s -- | %{check}
// Under NDEBUG the plugin leaves the two launches with an assertion undecided.
// RUN: %tidy %s -- -DNDEBUG | grep warning: | count 3
// RUN: %if dimcheck %{ not %dimcheck %s -- -DNDEBUG | %{check} %}

// A witness passes every condition on the way to the launch. Each grid here truncates.

#include <cassert>
#include <cstdlib>

__global__ void clear(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 0;
}

void earlyReturn(float *out, int n) {
  if (n < 1000)
    return;
  clear<<<n / 128, 128>>>(out, n);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; with n = 1000, 7 blocks of 128 threads leave 'i' = 896 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:11: note: the grid is (7, 1, 1) here
  // CHECK: :[[@LINE-10]]:3: note: this guard admits values up to 999
}

void assertionTooWeak(float *out, int n) {
  assert(n % 32 == 0);
  clear<<<n / 128, 128>>>(out, n);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; with n = 992, 7 blocks of 128 threads leave 'i' = 896 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:11: note: the grid is (7, 1, 1) here
  // CHECK: :14:3: note: this guard admits values up to 991
}

static void checkedByOneCaller(float *out, int n) {
  clear<<<n / 128, 128>>>(out, n);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; with size = 129, one block of 128 threads leaves 'i' = 128 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:11: note: the grid is (1, 1, 1) here
  // CHECK: :14:3: note: this guard admits values up to 128
  // CHECK: :[[@LINE+6]]:45: note: reached through this call
}
void carefulCaller(float *out, int n) {
  if (n % 128 == 0)
    checkedByOneCaller(out, n);
}
void carelessCaller(float *out, int size) { checkedByOneCaller(out, size); }

// Silent: no size with a remainder gets through.
void asserted(float *out, int n) {
  assert(n % 128 == 0 && "whole blocks only");
  clear<<<n / 128, 128>>>(out, n);
}

void exits(float *out, int n) {
  if (n & 127)
    std::exit(1);
  clear<<<n / 128, 128>>>(out, n);
}

static void require(bool condition) {
  if (!condition)
    throw 0;
}
void checkedByHelper(float *out, int n) {
  require(n / 128 * 128 == n);
  clear<<<n / 128, 128>>>(out, n);
}

static void checkedByEveryCaller(float *out, int n) { clear<<<n / 128, 128>>>(out, n); }
void onlyCaller(float *out, int n) {
  if (n % 256 == 0)
    checkedByEveryCaller(out, n);
}

// Silent: a condition on the size cannot be modelled, so the launch is undecided.
bool isSupported(int n);
void hiddenCondition(float *out, int n) {
  if (isSupported(n))
    clear<<<n / 128, 128>>>(out, n);
}

// A condition on something else hides nothing.
bool isEnabled();
void unrelatedCondition(float *out, int n) {
  if (isEnabled())
    clear<<<n / 128, 128>>>(out, n);
    // CHECK: :[[@LINE-1]]:5: warning: this launch of 'clear' is too small in x; with n = 129, one block of 128 threads leaves 'i' = 128 unreached [dimcheck-grid-coverage]
    // CHECK: :[[@LINE-2]]:13: note: the grid is (1, 1, 1) here
    // CHECK: :14:3: note: this guard admits values up to 128
}
