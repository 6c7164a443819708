// Including the header is not having a probe.
#include <dimcheck/probe.h>

__global__ void unprobed(float *out) { out[threadIdx.x] = 1; }
