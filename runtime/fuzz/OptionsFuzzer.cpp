#include "report/Options.h"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  // dimcheck-run appends its flags to the user's text: after good text, they must take effect.
  const std::string text(data, size);
  dimcheck::report::Options options;
  if (options.parse(text).empty() &&
      !(options.parse(text + ":exitcode='7'").empty() && options.exitcode == 7))
    std::abort();
  return 0;
}
