// nvcc has this header from GCC, and clang only from a package that is often not installed.
#if __has_include_next(<omp.h>)
#include_next <omp.h>
#else
#include "../nvcc/dimcheck_omp.h"
#endif
