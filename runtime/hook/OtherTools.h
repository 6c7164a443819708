#ifndef DIMCHECK_HOOK_OTHERTOOLS_H
#define DIMCHECK_HOOK_OTHERTOOLS_H

#include <string>

namespace dimcheck::hook {

/// The driver loads the library that this variable names into any program that starts CUDA.
inline constexpr const char *injectionVariable = "CUDA_INJECTION64_PATH";

/// The debugger or profiler that this process runs under, or nothing. They need the hook that
/// dimcheck would take, and break without saying so if it does.
std::string otherTool();

} // namespace dimcheck::hook

#endif
