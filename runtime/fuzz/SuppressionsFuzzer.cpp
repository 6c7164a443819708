#include "report/Suppressions.h"

#include <algorithm>
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  using namespace dimcheck::report;
  const std::string_view text(data, size);
  Suppressions fromFile;
  fromFile.parse(text, "file");
  fromFile.matches(Kind::MissingAxis, "void ns::scale<float [3]>(float (*) [3], int)");

  // Whatever a kernel is called, the line that its report prints must suppress it.
  if (std::all_of(text.begin(), text.end(), [](char c) { return c >= ' ' && c <= '~'; })) {
    Suppressions printed;
    printed.parse(suppressionLine(Kind::UnusedAxis, text), "file");
    if (!printed.matches(Kind::UnusedAxis, text))
      std::abort();
  }
  return 0;
}
