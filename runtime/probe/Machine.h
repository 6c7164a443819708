// Runs blocks of a launch without their effects. The real one is the GPU; the tests have a model.
#ifndef DIMCHECK_PROBE_MACHINE_H
#define DIMCHECK_PROBE_MACHINE_H

#include "probe/Launch.h"
#include "probe/device/Control.h"

#include <map>
#include <optional>
#include <set>
#include <stdexcept>

namespace dimcheck::probe {

/// The launch cannot be probed. The text completes "skipped, because ...".
struct Skip : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The driver is about to refuse the launch.
struct Refused : Skip {
  Refused() : Skip("its launch breaks a limit") {}
};

/// The sizes of accesses, by address.
using Accesses = std::map<std::uint64_t, std::uint32_t>;
using Addresses = std::set<std::uint64_t>;

/// What the threads did.
struct Trace {
  std::uint32_t events = 0;    ///< Of device::Event.
  std::uint64_t loadHash = 0;  ///< Of the addresses, for a baseline.
  std::uint64_t writeHash = 0; //
  Accesses loads;              ///< Each thread's first guarded load, for a comparison.
  Accesses writes;             ///< Its first and last guarded write.
  Addresses hits;              ///< For a watch.

  bool has(std::uint32_t anyOf) const { return (events & anyOf) != 0; }
  bool isComplete() const {
    return !has(device::StrayLoad | device::StrayWrite | device::Halted | device::OutOfSteps);
  }
};

struct Watch {
  bool writes = true; ///< Or else loads.
  Addresses addresses;
  std::size_t enoughHits = 0; ///< The run may end once it has so many.
};

struct Allocation {
  std::uint64_t begin = 0;
  std::uint64_t bytes = 0;

  bool holds(std::uint64_t address) const { return address - begin < bytes; }
};

/// Each method may throw Skip. A step is a memory access or a round of a loop, by one thread.
class Machine {
public:
  virtual ~Machine() = default;

  /// Runs one block, whose instructions count as unguarded from now on.
  virtual Trace baseline(const Launch &launch, Dim3 block, std::uint32_t steps) = 0;
  /// Runs one block against the last baseline. Each thread ends at its first event of `stopAt`.
  virtual Trace compare(const Launch &launch, Dim3 block, std::uint32_t steps,
                        std::uint32_t stopAt) = 0;
  /// Runs one block, or else the whole grid.
  virtual Trace watch(const Launch &launch, std::optional<Dim3> block, std::uint32_t steps,
                      const Watch &watch) = 0;
  /// Empty if the address is in none.
  virtual Allocation allocationAt(std::uint64_t address) = 0;
};

} // namespace dimcheck::probe

#endif
