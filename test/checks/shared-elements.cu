// RUN: %tidy %s -- | FileCheck %s --implicit-check-not='{{warning|error}}:'

// An element that is used by all threads, or by the host, does not finish what a grid leaves.

__global__ void raiseFlag(int *sizes, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && sizes[i] < 0)
    sizes[n] = -1;
}

void fetch(int *to, const int *from);
void flagAfterData(int *sizes, int *flag, int n) {
  raiseFlag<<<n / 256, 256>>>(sizes, n);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'raiseFlag' is too small in x; with n = 257,
  fetch(flag, &sizes[n]);
}
