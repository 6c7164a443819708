// Words a Summary.
#ifndef DIMCHECK_COVERAGE_REPORT_H
#define DIMCHECK_COVERAGE_REPORT_H

#include "coverage/Summary.h"

#include <string>
#include <vector>

namespace dimcheck::coverage {

std::string headline(const Summary &summary);

/// The counts, missed ranges, launches and likely causes.
std::vector<std::string> reportLines(const Summary &summary);

/// Those lines and, unless all is well, the map.
std::string reportText(const Summary &summary);

} // namespace dimcheck::coverage

#endif
