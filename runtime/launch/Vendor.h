// Library kernels, whose launches the user neither wrote nor can change.
#ifndef DIMCHECK_LAUNCH_VENDOR_H
#define DIMCHECK_LAUNCH_VENDOR_H

#include <string_view>

namespace dimcheck::launch {

/// By the kernel's demangled name: this covers header-only and statically linked libraries.
bool isVendorKernel(std::string_view signature);

/// By the path of the shared library that called CUDA.
bool isVendorLibrary(std::string_view path);

} // namespace dimcheck::launch

#endif
