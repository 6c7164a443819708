#ifndef RELAX_H
#define RELAX_H

/// One Jacobi step over a plate in device memory. Beyond its edge the value is 0.
void relax(const float *in, float *out, int width, int height);

/// The same with a bug in its launch, which CUDA does not report.
void relaxWithBug(const float *in, float *out, int width, int height);

#endif
