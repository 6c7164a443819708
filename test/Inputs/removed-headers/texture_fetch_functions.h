// Empty: Clang 19 includes this header, and CUDA 13 no longer has it.
