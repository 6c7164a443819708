#include "hook/RuntimeCalls.h"

#include "report/Symbols.h"

namespace dimcheck::hook {
namespace {

constexpr int invalidConfiguration = 9;

// The beginnings of cudart's own structures, whose headers are not among the driver's.

struct PlainCall {
  const void *stub;
  Dim3 grid;
  Dim3 block;
  void **arguments;
  std::size_t sharedBytes;
};

struct Configuration {
  Dim3 grid;
  Dim3 block;
  std::size_t sharedBytes;
};

struct ConfiguredCall {
  const Configuration *configuration;
  const void *stub;
};

/// On the host, a kernel is a function of the same name.
std::string nameOfStub(const void *stub) {
  const std::vector<StackFrame> frames =
      report::symbolize({report::locate(reinterpret_cast<std::uintptr_t>(stub))});
  return frames.empty() || frames.back().function.empty() ? "unknown kernel"
                                                          : frames.back().function;
}

} // namespace

bool hasRefusedShape(const Sanitizer_CallbackData &call) {
  return *static_cast<const int *>(call.functionReturnValue) == invalidConfiguration;
}

RefusalEvent refusalOf(Sanitizer_CallbackId id, const Sanitizer_CallbackData &call) {
  RefusalEvent event;
  event.error = "cudaErrorInvalidConfiguration";
  const auto takeShape = [&event](const auto &from) {
    event.shape = {from.grid, from.block, {}, static_cast<std::uint32_t>(from.sharedBytes)};
  };
  if (id == SANITIZER_CBID_RUNTIME_API_cudaLaunchKernelExC ||
      id == SANITIZER_CBID_RUNTIME_API_cudaLaunchKernelExC_ptsz) {
    const auto &parameters = *static_cast<const ConfiguredCall *>(call.functionParams);
    takeShape(*parameters.configuration);
    event.mangledName = nameOfStub(parameters.stub); // symbolName is not valid in this call.
  } else {
    const auto &parameters = *static_cast<const PlainCall *>(call.functionParams);
    takeShape(parameters);
    event.mangledName = call.symbolName != nullptr ? call.symbolName : nameOfStub(parameters.stub);
  }
  return event;
}

} // namespace dimcheck::hook
