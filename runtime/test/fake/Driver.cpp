#include "Driver.h"

#include <sanitizer.h>
// This one needs the types that sanitizer.h declares.
#include <generated_cuda_meta.h>

#include <cstdlib>
#include <dlfcn.h>
#include <fstream>
#include <functional>
#include <iterator>
#include <string>

namespace {

Sanitizer_CallbackFunc subscriber = nullptr;

void notify(Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id, const void *data) {
  if (subscriber != nullptr)
    subscriber(nullptr, domain, id, data);
}

} // namespace

CUresult cuDriverGetVersion(int *version) {
  *version = CUDA_VERSION;
  return std::getenv("FAKE_NO_DRIVER") != nullptr ? CUDA_ERROR_STUB_LIBRARY : CUDA_SUCCESS;
}

SanitizerResult sanitizerSubscribe(Sanitizer_SubscriberHandle *, Sanitizer_CallbackFunc callback,
                                   void *) {
  if (subscriber != nullptr || std::getenv("FAKE_HOOK_TAKEN") != nullptr)
    return SANITIZER_ERROR_MAX_LIMIT_REACHED;
  subscriber = callback;
  return SANITIZER_SUCCESS;
}

SanitizerResult sanitizerEnableCallback(uint32_t, Sanitizer_SubscriberHandle,
                                        Sanitizer_CallbackDomain, Sanitizer_CallbackId) {
  return SANITIZER_SUCCESS;
}

void fakeStart(const char *cubinPath) {
  if (const char *injected = std::getenv("CUDA_INJECTION64_PATH"))
    if (void *library = dlopen(injected, RTLD_NOW))
      reinterpret_cast<int (*)()>(dlsym(library, "InitializeInjection"))();
  std::ifstream file(cubinPath, std::ios::binary);
  const std::string cubin(std::istreambuf_iterator<char>(file), {});
  const Sanitizer_ResourceModuleData module = {nullptr, nullptr, cubin.size(), cubin.data(),
                                               nullptr};
  notify(SANITIZER_CB_DOMAIN_RESOURCE, SANITIZER_CBID_RESOURCE_MODULE_LOADED, &module);
}

CUresult fakeLaunch(const char *kernel, unsigned blocks, unsigned blockX, unsigned blockY) {
  constexpr unsigned sharedBytes = 48;
  const auto function = reinterpret_cast<CUfunction>(std::hash<std::string_view>()(kernel));
  const cuLaunchKernel_params parameters = {function, blocks,      1,       1,       blockX, blockY,
                                            1,        sharedBytes, nullptr, nullptr, nullptr};
  const CUresult result = blockX * blockY > 1024 ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
  Sanitizer_CallbackData call = {
      SANITIZER_API_ENTER, "cuLaunchKernel", &parameters, &result, kernel, nullptr};
  notify(SANITIZER_CB_DOMAIN_DRIVER_API, SANITIZER_CBID_DRIVER_API_cuLaunchKernel, &call);
  if (result == CUDA_SUCCESS) {
    Sanitizer_LaunchData launch = {};
    launch.function = function;
    launch.functionName = kernel;
    launch.gridDim_x = blocks;
    launch.blockDim_x = blockX;
    launch.blockDim_y = blockY;
    launch.gridDim_y = launch.gridDim_z = launch.blockDim_z = 1;
    notify(SANITIZER_CB_DOMAIN_LAUNCH, SANITIZER_CBID_LAUNCH_BEGIN, &launch);
    notify(SANITIZER_CB_DOMAIN_LAUNCH, SANITIZER_CBID_LAUNCH_END, &launch);
  }
  call.callbackSite = SANITIZER_API_EXIT;
  notify(SANITIZER_CB_DOMAIN_DRIVER_API, SANITIZER_CBID_DRIVER_API_cuLaunchKernel, &call);
  return result;
}
