// Names the launch mistake that a pattern of coverage points to.
#ifndef DIMCHECK_COVERAGE_CAUSES_H
#define DIMCHECK_COVERAGE_CAUSES_H

#include "coverage/Summary.h"

#include <string>
#include <vector>

namespace dimcheck::coverage {

/// Each is "name: evidence". Empty if all is well, or if the pattern shows no cause.
std::vector<std::string> likelyCauses(const Summary &summary);

} // namespace dimcheck::coverage

#endif
