#include "report/Log.h"

#include "report/Text.h"
#include "support/Strings.h"

#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <unistd.h>

namespace dimcheck::report {
namespace {

bool writeAll(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor, text.data(), text.size());
    if (written >= 0)
      text.remove_prefix(written);
    else if (errno != EINTR)
      return false;
  }
  return true;
}

} // namespace

void Log::write(std::string_view text) {
  const std::lock_guard lock(mutex);
  if (destination != "stderr" && destination != "stdout") {
    const std::string problem =
        writeFile(concat(destination, '.', getpid()), text, WriteMode::Append);
    if (problem.empty())
      return;
    destination = "stderr";
    writeAll(STDERR_FILENO, warningLine(problem));
  }
  writeAll(destination == "stdout" ? STDOUT_FILENO : STDERR_FILENO, text);
}

std::string writeFile(const std::string &path, std::string_view text, WriteMode mode) {
  const int flags =
      O_WRONLY | O_CREAT | O_CLOEXEC | (mode == WriteMode::Append ? O_APPEND : O_TRUNC);
  const int descriptor = open(path.c_str(), flags, 0666);
  const int error = descriptor >= 0 && writeAll(descriptor, text) ? 0 : errno;
  if (descriptor >= 0)
    close(descriptor);
  return error == 0 ? "" : concat("cannot write '", path, "': ", std::strerror(error));
}

} // namespace dimcheck::report
