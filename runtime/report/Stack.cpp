#include "report/Stack.h"

#include "report/Demangle.h"
#include "report/PythonStack.h"
#include "report/Symbols.h"
#include "support/Strings.h"

#include <array>
#include <execinfo.h>

namespace dimcheck::report {
namespace {

constexpr std::size_t maxCalls = 64;

std::vector<StackFrame> currentCalls() {
  std::array<void *, maxCalls> returnAddresses;
  const int depth = backtrace(returnAddresses.data(), returnAddresses.size());
  std::vector<StackFrame> calls;
  calls.reserve(depth);
  for (int i = 0; i < depth; ++i)
    calls.push_back(locate(reinterpret_cast<std::uintptr_t>(returnAddresses[i]) - 1));
  return calls;
}

bool isInCudaLibrary(const StackFrame &frame) {
  constexpr std::array libraries = {"libdimcheck-rt.", "libsanitizer-public.", "libcuda.so",
                                    "libcudart"};
  return startsWithAny(fileName(frame.module), libraries);
}

/// The name without its scope, template arguments, return type and parameters.
std::string_view baseName(std::string_view signature) {
  std::string_view name = qualifiedName(signature);
  name = name.substr(0, name.find('<'));
  return name.substr(name.find_last_of(": ") + 1);
}

/// An entry point of a statically linked cudart, a wrapper from its headers, or one of nvcc's
/// stubs.
bool isLaunchPlumbing(const StackFrame &frame) {
  constexpr std::array prefixes = {"__cudaLaunch",
                                   "__device_stub_",
                                   "__wrapper__device_stub_",
                                   "cudaLaunchKernel",
                                   "cudaLaunchCooperativeKernel",
                                   "cudaGraphLaunch",
                                   "cudaGraphAdd",
                                   "cudaGraphKernelNodeSet",
                                   "cudaGraphExecKernelNodeSet"};
  return startsWithAny(baseName(frame.function), prefixes) ||
         fileName(frame.file) == "cuda_runtime.h";
}

/// The inner functions of a static cudart have scrambled names, or none.
bool mayBeInsideCudart(const StackFrame &frame) {
  return frame.file.empty() &&
         (frame.function.empty() || startsWith(frame.function, "libcudart_") ||
          startsWith(frame.function, "__cudart"));
}

bool isPython(const StackFrame &frame) { return frame.module.empty() && !frame.file.empty(); }

} // namespace

Stack Stack::capture() {
  Stack stack;
  stack.calls = currentCalls();
  stack.pythonFrames = currentPythonFrames();
  return stack;
}

std::vector<StackFrame> Stack::framesFromLaunch(std::string_view kernel) const {
  std::vector<StackFrame> frames = trimToProgram(symbolize(calls), kernel);
  if (pythonFrames.empty())
    return frames;
  // The script's own frames say more than those of the interpreter that runs it.
  constexpr std::array interpreter = {"python", "libpython"};
  frames.erase(std::find_if(frames.begin(), frames.end(),
                            [&](const StackFrame &frame) {
                              return startsWithAny(fileName(frame.module), interpreter);
                            }),
               frames.end());
  frames.insert(frames.end(), pythonFrames.begin(), pythonFrames.end());
  return frames;
}

std::vector<StackFrame> trimToProgram(std::vector<StackFrame> frames, std::string_view kernel) {
  auto first = std::find_if_not(frames.begin(), frames.end(), isInCudaLibrary);
  for (auto frame = first; frame != frames.end(); ++frame) {
    if (isLaunchPlumbing(*frame))
      first = frame + 1;
    else if (!mayBeInsideCudart(*frame))
      break;
  }
  // On the host, a kernel is a function of the same name that launches it.
  if (first != frames.end() && baseName(first->function) == baseName(kernel))
    ++first;
  frames.erase(frames.begin(), first);

  const auto main = std::find_if(frames.begin(), frames.end(),
                                 [](const StackFrame &frame) { return frame.function == "main"; });
  frames.erase(main == frames.end() ? main : main + 1, frames.end());
  return frames;
}

std::string launchSite(const std::vector<StackFrame> &frames) {
  if (frames.empty())
    return "";
  // All of a script's launches pass through the same native code.
  auto site = std::find_if(frames.begin(), frames.end(), isPython);
  if (site == frames.end())
    site = frames.begin();
  return site->file.empty() ? concat(site->module, '+', site->offset)
                            : concat(site->file, ':', site->line);
}

std::string callerOfCuda() {
  const std::vector<StackFrame> calls = currentCalls();
  const auto caller = std::find_if_not(calls.begin(), calls.end(), isInCudaLibrary);
  return caller == calls.end() ? "" : caller->module;
}

} // namespace dimcheck::report
