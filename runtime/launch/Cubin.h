#ifndef DIMCHECK_LAUNCH_CUBIN_H
#define DIMCHECK_LAUNCH_CUBIN_H

#include "launch/Features.h"

#include <string>
#include <string_view>
#include <unordered_map>

namespace dimcheck::launch {

struct CubinScan {
  std::unordered_map<std::string, KernelCode> kernels; ///< By mangled name.
  std::string problem; ///< Why there are no kernels: the image is damaged or of an unknown kind.
};

/// Finds what each kernel in a cubin does, with its callees. Any bytes at all are safe to pass.
CubinScan scanCubin(std::string_view image);

} // namespace dimcheck::launch

#endif
