// Clang's CUDA wrapper includes "cuda.h", which nvcc never does, and a project's own header of
// that name would hide the toolkit's. Only a toolkit has a crt folder.
#ifdef DIMCHECK_IN_PRELUDE
#include <crt/../cuda.h>
#else
#include_next <cuda.h>
#endif
