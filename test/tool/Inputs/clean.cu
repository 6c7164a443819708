#include "fill.cuh"
void runWell(float *a) { fill<<<1, dim3(16, 16)>>>(a); }
