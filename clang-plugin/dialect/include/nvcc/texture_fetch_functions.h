// Clang 19's CUDA wrapper includes this header, which CUDA 13 removed.
#if __has_include_next(<texture_fetch_functions.h>)
#include_next <texture_fetch_functions.h>
#endif
