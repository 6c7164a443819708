// RUN: %tidy %s -- | FileCheck %s --implicit-check-not='{{warning|error}}:'

// Many conditions on quotients, which no choice of one input after another meets.

#include <cassert>

__global__ void clear(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 0;
}

static void checkLayout(int images, int rows, int filters, int colours, int groups, int modulesY,
                        int weights, int stride) {
  assert(colours % groups == 0 && colours / groups % 64 == 0);
  assert(filters % (groups * 48) == 0 && groups > 1);
  assert(rows % filters == 0 && rows / filters % modulesY == 0 && rows / filters / modulesY > 2);
  assert(weights / (colours / groups) % 25 == 0 && stride <= weights / colours);
  assert(images % modulesY == 1);
}

void truncated(float *out, int images, int rows, int filters, int colours, int groups, int modulesY,
               int weights, int stride) {
  checkLayout(images, rows, filters, colours, groups, modulesY, weights, stride);
  clear<<<images / 256, 256>>>(out, images);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x;
}

void roundedUp(float *out, int images, int rows, int filters, int colours, int groups, int modulesY,
               int weights, int stride) {
  checkLayout(images, rows, filters, colours, groups, modulesY, weights, stride);
  clear<<<(images + 255) / 256, 256>>>(out, images);
}
