#ifndef DIMCHECK_REPORT_LOG_H
#define DIMCHECK_REPORT_LOG_H

#include <mutex>
#include <string>
#include <string_view>

namespace dimcheck::report {

/// Where the checker's text goes. It bypasses the program's streams, and is thread-safe.
class Log {
public:
  /// `destination` is "stderr", "stdout", or a path to which ".PID" is added. That file is made
  /// only once there is something to say; if it cannot be, the text goes to stderr.
  explicit Log(std::string destination) : destination(std::move(destination)) {}

  void write(std::string_view text);

private:
  std::string destination;
  std::mutex mutex;
};

enum class WriteMode { Replace, Append };

/// Returns the problem, or nothing.
std::string writeFile(const std::string &path, std::string_view text, WriteMode mode);

} // namespace dimcheck::report

#endif
