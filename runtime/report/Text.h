// Everything that the checker prints.
#ifndef DIMCHECK_REPORT_TEXT_H
#define DIMCHECK_REPORT_TEXT_H

#include "report/Kind.h"
#include "report/Summary.h"

namespace dimcheck::report {

struct Draft {
  Kind kind = Kind::LaunchLimits;
  std::string message; ///< Completes "'KERNEL' ...".
  LaunchRecord launch;
  std::string reads; ///< Empty if it has no bearing on the finding.
  std::vector<StackFrame> stack;
  std::string advice;
};

Finding makeFinding(Draft draft);

/// "==PID==WARNING: dimcheck: TEXT", with its newline.
std::string warningLine(std::string_view text);

std::string summaryText(const Summary &summary);
std::string kernelTable(const Summary &summary);

} // namespace dimcheck::report

#endif
