// The attributes of a kernel that bear on its launch, in a form that every clang keeps in the AST.
#ifndef DIMCHECK_ATTRIBUTES_H
#define DIMCHECK_ATTRIBUTES_H
#pragma clang system_header

#undef __cluster_dims__
#define __cluster_dims__(...) __attribute__((annotate("dimcheck.cluster_dims", ##__VA_ARGS__)))

// It takes the block's size and perhaps the cluster's, each as three numbers in parentheses.
#undef __block_size__
#define DIMCHECK_UNPACK(...) __VA_ARGS__
#define __block_size__(block, ...)                                                                 \
  __attribute__((annotate("dimcheck.block_size",                                                   \
                          DIMCHECK_UNPACK block __VA_OPT__(, DIMCHECK_UNPACK __VA_ARGS__))))

// Such a kernel's launch may leave the block out.
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3 = 1, size_t, void *);

#undef __maxnreg__
#define __maxnreg__(...)

#endif
