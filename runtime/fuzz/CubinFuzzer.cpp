// Seed it with the cubins that the unit tests build.
#include "launch/Cubin.h"
#include "probe/replica/Replica.h"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  using namespace dimcheck::launch;
  const CubinScan scan = scanCubin({data, size});
  for (const auto &[name, code] : scan.kernels)
    if (!scan.problem.empty() || !hasAll(code.possible, code.certain))
      std::abort();

  using namespace dimcheck::probe;
  const Replica replica = makeReplica({data, size}, {Indexing::Steered});
  if (replica.problem.empty() == replica.image.empty())
    std::abort();
  return 0;
}
