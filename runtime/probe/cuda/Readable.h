#ifndef DIMCHECK_PROBE_CUDA_READABLE_H
#define DIMCHECK_PROBE_CUDA_READABLE_H

#include "probe/cuda/Station.h"

namespace dimcheck::probe {

/// The memory that a replica may read. It is learnt from the driver, as addresses turn up, and
/// holds for as long as the gate stays closed.
class Readable {
public:
  /// Whether the address has become readable by this call.
  bool admit(std::uint64_t address);
  void admit(const Variable &variable);

  Allocation allocationAt(std::uint64_t address) const;
  const std::vector<device::Range> &ranges() const { return sorted; }

private:
  bool insert(std::uint64_t address, device::Range range);

  std::vector<device::Range> sorted;
  std::vector<Variable> variables;
};

} // namespace dimcheck::probe

#endif
