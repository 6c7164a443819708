// Built with -rdc.
#include "Library.h"

#include <dimcheck/probe.h>

namespace {

__global__ void child(float *out) {
  DIMCHECK_VISIT(threadIdx.x);
  out[threadIdx.x] = 1;
}

__global__ void parent(float *out) { child<<<1, 32>>>(out); }

} // namespace

void fillFromChildKernel(float *out) { parent<<<1, 1>>>(out); }
