// A stand-in for libcuda and the Sanitizer API, so that the whole library can run without a GPU.
// It makes the callbacks that the real pair makes, in their order, and runs no kernel.
#ifndef DIMCHECK_TEST_FAKE_DRIVER_H
#define DIMCHECK_TEST_FAKE_DRIVER_H

#include <cuda.h>

extern "C" {
/// Loads any injected library, as cuInit does, and then the one module.
void fakeStart(const char *cubinPath);

/// Launches one row of blocks. Refuses a block of over 1024 threads.
CUresult fakeLaunch(const char *kernel, unsigned blocks, unsigned blockX, unsigned blockY);
}

#endif
