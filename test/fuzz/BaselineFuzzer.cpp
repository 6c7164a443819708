// Whatever parses as a baseline must survive being written and read again.

#include "tool/report/Baseline.h"
#include <cstdlib>

using dimcheck::tool::Baseline;

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  if (auto Parsed = llvm::expectedToOptional(Baseline::parse({Data, Size}))) {
    auto Again = llvm::expectedToOptional(Baseline::parse(Parsed->text()));
    if (!Again || Again->text() != Parsed->text())
      std::abort();
  }
  return 0;
}
