// Outlines are read outside the workers, where a crash would end the whole run.

#include "tool/project/Outline.h"

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  std::string Source(Data, Size);
  dimcheck::tool::outlineDirectives(Source);
  dimcheck::tool::outlineDefinitions(Source);
  return 0;
}
