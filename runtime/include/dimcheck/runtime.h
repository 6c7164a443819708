// The launch checker's interface. Linking dimcheck::runtime is enough to check every launch; this
// header is for tests that want to look at launches and findings themselves.
#ifndef DIMCHECK_RUNTIME_H
#define DIMCHECK_RUNTIME_H

#include <dimcheck/export.h>

#include <cstdint>
#include <functional>
#include <ostream>
#include <stdexcept>
#include <string>
#include <vector>

namespace dimcheck {

/// Misuse, or a request that cannot be answered truthfully.
class DIMCHECK_API Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// The extents of a grid, a block or a cluster.
struct Dim3 {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  friend bool operator==(const Dim3 &a, const Dim3 &b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
  }
  friend bool operator!=(const Dim3 &a, const Dim3 &b) { return !(a == b); }
  friend std::ostream &operator<<(std::ostream &out, const Dim3 &d) {
    return out << '(' << d.x << ", " << d.y << ", " << d.z << ')';
  }
};

struct LaunchRecord {
  std::string kernel; ///< Demangled, as in "relax(float*, int)".
  Dim3 grid;
  Dim3 block;
  std::uint32_t sharedBytes = 0; ///< Dynamic shared memory; not known, and so 0, in a graph.
  bool inGraph = false;          ///< The launch is a kernel node of a graph.

  friend std::ostream &operator<<(std::ostream &out, const LaunchRecord &launch) {
    out << launch.kernel << " with grid " << launch.grid << ", block " << launch.block;
    if (launch.sharedBytes != 0)
      out << ", " << launch.sharedBytes << " shared bytes";
    return out;
  }
};

/// One call on the host stack. `file` is empty where the code has no debug information.
struct StackFrame {
  std::string function;
  std::string file;
  int line = 0;
  std::string module;        ///< The executable or shared library.
  std::uintptr_t offset = 0; ///< The call's address within `module`.
};

struct Finding {
  std::string kind;    ///< "launch-limits", "missing-axis", "unused-axis" or "grid-coverage".
  std::string message; ///< What is wrong, in one line.
  LaunchRecord launch;
  std::vector<StackFrame> stack; ///< Innermost first, from the line that made the launch.
  std::string report;            ///< The whole text, as it is printed.

  friend std::ostream &operator<<(std::ostream &out, const Finding &finding) {
    return out << finding.report;
  }
};

/// Runs `body` and returns the launches that any thread made meanwhile, in order. A launch that the
/// driver refused is not among them. Throws Error if launches cannot be seen in this process.
DIMCHECK_API std::vector<LaunchRecord> recordLaunches(const std::function<void()> &body);

/// Judges now what is otherwise judged at exit, and returns the findings about the launches made
/// since the previous call. A finding prints once, but is returned again whenever it recurs.
DIMCHECK_API std::vector<Finding> checkNow();

/// While one lives, this thread's launches are not judged. recordLaunches still sees them.
class DIMCHECK_API ScopedDisable {
public:
  ScopedDisable();
  ~ScopedDisable();
  ScopedDisable(const ScopedDisable &) = delete;
  ScopedDisable &operator=(const ScopedDisable &) = delete;
};

using FindingCallback = std::function<void(const Finding &)>;

/// Has `callback` called after each finding is printed, and returns the callback that it replaces.
/// It may run inside the launch, on the launching thread, so it must not call CUDA or throw.
/// It is not called for what is judged at exit, when its captures may be gone: call checkNow()
/// first.
DIMCHECK_API FindingCallback setFindingCallback(FindingCallback callback);

} // namespace dimcheck

/// A program may define this to give settings that DIMCHECK_OPTIONS then overrides. It is called
/// before the program's own constructors, so it should return a literal.
extern "C" DIMCHECK_API const char *dimcheck_default_options();

#endif
