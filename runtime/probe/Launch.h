// A launch, with all that it takes to run it again.
#ifndef DIMCHECK_PROBE_LAUNCH_H
#define DIMCHECK_PROBE_LAUNCH_H

#include "hook/Events.h"
#include "launch/Features.h"
#include "probe/Budget.h"
#include "probe/Manner.h"

#include <memory>
#include <string>

namespace dimcheck::probe {

/// One kernel in one context.
struct Kernel {
  virtual ~Kernel() = default;

  std::string signature;
  launch::Features features = 0;
  const CUctx_st *context = nullptr;
  std::string problem; ///< Why it cannot be probed, if that is known.

  // The prober's own.
  Budget budget;
  std::uint64_t period = 0;
  bool isTiled = false; ///< One of its launches has seemed to be part of a sweep.
};

inline double volume(const Dim3 &d) { return 1.0 * d.x * d.y * d.z; }

struct Launch {
  std::shared_ptr<Kernel> kernel;
  hook::Shape shape;
  std::string arguments; ///< As they lie in the kernel's parameter space.
  bool inGraph = false;
  bool inputsPending = false; ///< Earlier nodes of its graph have yet to run.
  Manner manner = Manner::Exact;

  Launch in(Manner other) const {
    Launch copy = *this;
    copy.manner = other;
    return copy;
  }
  double threads() const { return volume(shape.grid) * volume(shape.block); }
  /// Equal for launches that differ at most in their pointers.
  std::uint64_t key() const;
  /// Those words of the arguments that could be pointers.
  std::vector<std::uint64_t> pointers() const;

  friend bool operator==(const Launch &a, const Launch &b) {
    return a.kernel == b.kernel && a.shape == b.shape && a.arguments == b.arguments;
  }
};

inline std::uint32_t &along(Dim3 &d, unsigned axis) {
  return axis == 0 ? d.x : axis == 1 ? d.y : d.z;
}
inline std::uint32_t along(const Dim3 &d, unsigned axis) {
  return axis == 0 ? d.x : axis == 1 ? d.y : d.z;
}

} // namespace dimcheck::probe

#endif
