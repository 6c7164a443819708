#ifndef DIMCHECK_LAUNCH_SASS_H
#define DIMCHECK_LAUNCH_SASS_H

#include "launch/Features.h"

#include <string_view>

namespace dimcheck::launch {

/// Whether the tests vouch for the encoding of this architecture (90 for sm_90).
bool isKnownArchitecture(unsigned architecture);

/// What the instructions of one function do. Its callees are not followed.
Features scanInstructions(std::string_view code, unsigned architecture);

} // namespace dimcheck::launch

#endif
