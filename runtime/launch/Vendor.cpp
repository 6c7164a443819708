#include "launch/Vendor.h"

#include "report/Demangle.h"
#include "support/Strings.h"

#include <array>

namespace dimcheck::launch {

bool isVendorKernel(std::string_view signature) {
  constexpr std::array prefixes = {
      "cub::",      "thrust::",     "cutlass::",     "cutlass_",  "cublasLt::", "cudnn::",
      "cusparse::", "at::native::", "ncclDevKernel", "nvjet_",    "cupy_",      "sm75_xmma",
      "sm80_xmma",  "sm86_xmma",    "sm89_xmma",     "sm90_xmma", "sm100_xmma"};
  return startsWithAny(report::qualifiedName(signature), prefixes);
}

bool isVendorLibrary(std::string_view path) {
  constexpr std::array prefixes = {"libcublas",  "libcudnn",      "libcudss",       "libcufft",
                                   "libcurand",  "libcusolver",   "libcusparse",    "libcutensor",
                                   "libnccl",    "libnpp",        "libnvinfer",     "libnvjpeg",
                                   "libnvshmem", "libtorch_cuda", "xla_cuda_plugin"};
  return startsWithAny(fileName(path), prefixes);
}

} // namespace dimcheck::launch
