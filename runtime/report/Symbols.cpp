// This runs inside driver calls. It uses dl_iterate_phdr because dladdr waits for any dlopen in
// progress, whose constructors may in turn be waiting for the driver.
#include "report/Symbols.h"

#include "report/Demangle.h"

#include <backtrace.h>
#include <filesystem>
#include <link.h>
#include <mutex>
#include <optional>

namespace dimcheck::report {
namespace {

/// Calls `visit` for each loaded module until it returns true.
template <typename Visit> void forEachModule(Visit visit) {
  dl_iterate_phdr([](dl_phdr_info *module, std::size_t,
                     void *data) { return (*static_cast<Visit *>(data))(*module) ? 1 : 0; },
                  &visit);
}

std::string pathOf(const dl_phdr_info &module) {
  if (module.dlpi_name[0] != '\0')
    return module.dlpi_name;
  std::error_code ignored;
  // Never destroyed: findings are reported while the process exits.
  static const auto &program =
      *new std::string(std::filesystem::read_symlink("/proc/self/exe", ignored));
  return program;
}

bool contains(const dl_phdr_info &module, std::uintptr_t address) {
  for (int i = 0; i < module.dlpi_phnum; ++i) {
    const auto &segment = module.dlpi_phdr[i];
    if (segment.p_type == PT_LOAD && address - module.dlpi_addr - segment.p_vaddr < segment.p_memsz)
      return true;
  }
  return false;
}

std::optional<std::uintptr_t> addressOf(const StackFrame &call) {
  std::optional<std::uintptr_t> address;
  forEachModule([&](const dl_phdr_info &module) {
    if (pathOf(module) == call.module)
      address = module.dlpi_addr + call.offset;
    return address.has_value();
  });
  return address;
}

/// Missing debug information is ordinary, and shows in the frame.
void ignoreError(void *, const char *, int) {}

/// libbacktrace knows only the modules that were loaded when it began, and cannot be freed. So it
/// starts again only if more have been loaded.
backtrace_state *currentState() {
  static backtrace_state *state = nullptr;
  static unsigned long long loadsSeen = 0;
  unsigned long long loads = 0;
  forEachModule([&](const dl_phdr_info &module) {
    loads = module.dlpi_adds;
    return true;
  });
  if (state == nullptr || loads != loadsSeen)
    state = backtrace_create_state(nullptr, /*threaded=*/0, ignoreError, nullptr);
  loadsSeen = loads;
  return state;
}

struct Lookup {
  const StackFrame &call;
  std::vector<StackFrame> frames;
};

int addLine(void *data, std::uintptr_t, const char *file, int line, const char *function) {
  auto &lookup = *static_cast<Lookup *>(data);
  lookup.frames.push_back({function ? demangle(function) : "", file ? file : "", line,
                           lookup.call.module, lookup.call.offset});
  return 0;
}

void setSymbol(void *data, std::uintptr_t, const char *symbol, std::uintptr_t, std::uintptr_t) {
  if (symbol != nullptr)
    static_cast<StackFrame *>(data)->function = demangle(symbol);
}

std::vector<StackFrame> framesOf(const StackFrame &call, backtrace_state *state) {
  const std::optional<std::uintptr_t> address = addressOf(call);
  if (!address || state == nullptr)
    return {call};
  Lookup lookup{call, {}};
  backtrace_pcinfo(state, *address, addLine, ignoreError, &lookup);
  if (lookup.frames.empty())
    lookup.frames.push_back(call);
  if (lookup.frames.back().function.empty())
    backtrace_syminfo(state, *address, setSymbol, ignoreError, &lookup.frames.back());
  return lookup.frames;
}

} // namespace

StackFrame locate(std::uintptr_t address) {
  StackFrame frame;
  frame.offset = address;
  forEachModule([&](const dl_phdr_info &module) {
    if (!contains(module, address))
      return false;
    frame.module = pathOf(module);
    frame.offset = address - module.dlpi_addr;
    return true;
  });
  return frame;
}

std::vector<StackFrame> symbolize(const std::vector<StackFrame> &calls) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  backtrace_state *state = currentState();
  std::vector<StackFrame> frames;
  for (const StackFrame &call : calls) {
    const std::vector<StackFrame> named = framesOf(call, state);
    frames.insert(frames.end(), named.begin(), named.end());
  }
  return frames;
}

} // namespace dimcheck::report
