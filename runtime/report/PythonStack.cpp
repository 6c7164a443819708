#include "report/PythonStack.h"

#include "support/Strings.h"

#include <cstdlib>
#include <sys/mman.h>
#include <unistd.h>

// Python's own names, null unless the process is an interpreter. These are what faulthandler uses:
// they need no GIL, which could deadlock if it were taken inside a driver call.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
[[gnu::weak]] DIMCHECK_API void *PyGILState_GetThisThreadState();
[[gnu::weak]] DIMCHECK_API void _Py_DumpTraceback(int descriptor, void *thread);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace dimcheck::report {

std::vector<StackFrame> currentPythonFrames() {
  if (PyGILState_GetThisThreadState == nullptr || _Py_DumpTraceback == nullptr)
    return {};
  void *thread = PyGILState_GetThisThreadState();
  const int file = thread != nullptr ? memfd_create("traceback", MFD_CLOEXEC) : -1;
  if (file < 0)
    return {};
  _Py_DumpTraceback(file, thread);
  std::string text(std::max<off_t>(lseek(file, 0, SEEK_CUR), 0), '\0');
  text.resize(std::max<ssize_t>(pread(file, text.data(), text.size(), 0), 0));
  close(file);
  return parsePythonTraceback(text);
}

std::vector<StackFrame> parsePythonTraceback(std::string_view text) {
  constexpr std::string_view beforeFile = "  File \"";
  constexpr std::string_view beforeLine = "\", line ";
  constexpr std::string_view beforeFunction = " in ";
  std::vector<StackFrame> frames;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines, line);) {
    const std::size_t fileEnd = line.rfind(beforeLine);
    const std::size_t lineEnd = line.find(beforeFunction, fileEnd);
    if (!startsWith(line, beforeFile) || lineEnd == std::string::npos)
      continue;
    StackFrame &frame = frames.emplace_back();
    frame.file = line.substr(beforeFile.size(), fileEnd - beforeFile.size());
    frame.line = static_cast<int>(std::strtol(&line[fileEnd + beforeLine.size()], nullptr, 10));
    frame.function = line.substr(lineEnd + beforeFunction.size());
  }
  return frames;
}

} // namespace dimcheck::report
