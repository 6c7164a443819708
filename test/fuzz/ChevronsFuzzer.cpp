// A repair only moves bytes, so it keeps the length and the count of each.

#include "dialect/Chevrons.h"
#include <algorithm>
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  std::optional<std::string> Repaired = dimcheck::dialect::repairChevrons({Data, Size});
  if (Repaired && !std::is_permutation(Repaired->begin(), Repaired->end(), Data, Data + Size))
    std::abort();
  return 0;
}
