// Kernels that have to be built apart from the tests.
#ifndef DIMCHECK_TEST_COVERAGE_LIBRARY_H
#define DIMCHECK_TEST_COVERAGE_LIBRARY_H

#include <dimcheck/export.h>

/// Writes and visits out[begin, end).
DIMCHECK_API void fillFromLibrary(float *out, int begin, int end);

/// Writes out[0, 256) with one bulk copy or reduction. Needs compute capability 9.
DIMCHECK_API void fillByBulkCopy(unsigned *out, bool reduce);

/// Launches a kernel that has a tensor store in its code, but does not reach it.
DIMCHECK_API void launchWithTensorStore();

/// Has a kernel launch another, which writes and visits out[0, 32).
DIMCHECK_API void fillFromChildKernel(float *out);

#endif
