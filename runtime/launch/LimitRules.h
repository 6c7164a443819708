#ifndef DIMCHECK_LAUNCH_LIMITRULES_H
#define DIMCHECK_LAUNCH_LIMITRULES_H

#include "hook/Refusal.h"

#include <string>
#include <vector>

namespace dimcheck::launch {

struct Violation {
  std::string limit;   ///< Which limit, whatever the value: "block.z".
  std::string message; ///< The value and the limit.
  std::string advice;
};

/// The limits that `shape` breaks, the most telling first.
std::vector<Violation> findViolations(const hook::Shape &shape, const hook::Limits &limits);

} // namespace dimcheck::launch

#endif
