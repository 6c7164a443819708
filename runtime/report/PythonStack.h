#ifndef DIMCHECK_REPORT_PYTHONSTACK_H
#define DIMCHECK_REPORT_PYTHONSTACK_H

#include <dimcheck/runtime.h>

#include <string_view>

namespace dimcheck::report {

/// This thread's Python frames, innermost first, with no module. Empty outside Python, and under
/// an interpreter that does not export its traceback dumper.
std::vector<StackFrame> currentPythonFrames();

/// Reads a traceback in the form that Python's faulthandler writes.
std::vector<StackFrame> parsePythonTraceback(std::string_view text);

} // namespace dimcheck::report

#endif
