// The host's call stack at a launch.
#ifndef DIMCHECK_REPORT_STACK_H
#define DIMCHECK_REPORT_STACK_H

#include <dimcheck/runtime.h>

#include <string_view>

namespace dimcheck::report {

/// Cheap to capture; debug information is read only when the frames are asked for.
class Stack {
public:
  static Stack capture();

  /// The frames from the line that launched `kernel` outwards.
  std::vector<StackFrame> framesFromLaunch(std::string_view kernel) const;

private:
  /// With a module and an offset but no names, since the module may be unloaded later.
  std::vector<StackFrame> calls;
  std::vector<StackFrame> pythonFrames;
};

/// Drops the frames of dimcheck, of CUDA and of the stubs that nvcc writes, and those beyond main.
std::vector<StackFrame> trimToProgram(std::vector<StackFrame> frames, std::string_view kernel);

/// Text that is equal for two stacks if they launch from the same place.
std::string launchSite(const std::vector<StackFrame> &frames);

/// The path of the executable or library whose call to CUDA this thread is in.
std::string callerOfCuda();

} // namespace dimcheck::report

#endif
