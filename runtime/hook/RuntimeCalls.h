// The cudart of CUDA 12 refuses a shape that is over the device's limits by itself, so the driver
// never sees it. That of CUDA 13 leaves it to the driver, and its <<< >>> makes none of these
// calls.
#ifndef DIMCHECK_HOOK_RUNTIMECALLS_H
#define DIMCHECK_HOOK_RUNTIMECALLS_H

#include "hook/Refusal.h"

#include <sanitizer.h>

#include <array>

namespace dimcheck::hook {

inline constexpr std::array runtimeLaunchCalls = {
    SANITIZER_CBID_RUNTIME_API_cudaLaunchKernel,
    SANITIZER_CBID_RUNTIME_API_cudaLaunchKernel_ptsz,
    SANITIZER_CBID_RUNTIME_API_cudaLaunchCooperativeKernel,
    SANITIZER_CBID_RUNTIME_API_cudaLaunchCooperativeKernel_ptsz,
    SANITIZER_CBID_RUNTIME_API_cudaLaunchKernelExC,
    SANITIZER_CBID_RUNTIME_API_cudaLaunchKernelExC_ptsz};

/// Whether one of them, which has returned, failed on its shape.
bool hasRefusedShape(const Sanitizer_CallbackData &call);

RefusalEvent refusalOf(Sanitizer_CallbackId id, const Sanitizer_CallbackData &call);

} // namespace dimcheck::hook

#endif
