#include "hook/OtherTools.h"

#include "support/Strings.h"

#include <array>
#include <cstdlib>
#include <fstream>
#include <unistd.h>

namespace dimcheck::hook {
namespace {

struct Marker {
  std::string_view variablePrefix;
  const char *tool;
};

/// What each tool puts in the environment of the program that it starts.
constexpr std::array<Marker, 4> markers = {{
    {"NV_SANITIZER_INJECTION_", "compute-sanitizer"},
    {"NV_NSIGHT_INJECTION_", "Nsight Compute"},
    {"NV_COMPUTE_PROFILER_PERFWORKS_DIR=", "Nsight Compute"},
    {"NSYS_PROFILING_SESSION_ID=", "Nsight Systems"},
}};

std::string tracerName() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "TracerPid:") {
  }
  std::string name;
  if (status >> word)
    std::ifstream("/proc/" + word + "/comm") >> name;
  return name;
}

} // namespace

std::string otherTool() {
  for (char **variable = environ; variable != nullptr && *variable != nullptr; ++variable)
    for (const Marker &marker : markers)
      if (startsWith(*variable, marker.variablePrefix))
        return marker.tool;
  if (startsWith(tracerName(), "cuda-gdb"))
    return "cuda-gdb";
  const char *injected = std::getenv(injectionVariable);
  if (injected != nullptr && !startsWith(fileName(injected), "libdimcheck-rt."))
    return injected;
  return "";
}

} // namespace dimcheck::hook
