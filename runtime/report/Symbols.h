// From code addresses to functions, files and lines.
#ifndef DIMCHECK_REPORT_SYMBOLS_H
#define DIMCHECK_REPORT_SYMBOLS_H

#include <dimcheck/runtime.h>

namespace dimcheck::report {

/// A frame with only the module and the offset of `address`.
StackFrame locate(std::uintptr_t address);

/// Names the located `calls`, adding a frame for each function that was inlined.
std::vector<StackFrame> symbolize(const std::vector<StackFrame> &calls);

} // namespace dimcheck::report

#endif
