#ifndef DIMCHECK_REPORT_JSON_H
#define DIMCHECK_REPORT_JSON_H

#include "report/Summary.h"

namespace dimcheck::report {

/// The report that docs/runtime.md describes. Fields may be added, but never changed or removed.
std::string jsonReport(const Summary &summary);

/// An array, like the report's "findings".
std::string jsonFindings(const std::vector<Finding> &findings);

} // namespace dimcheck::report

#endif
