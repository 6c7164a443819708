// Asks of one axis of one launch whether the block after its last had work that no block did.
#ifndef DIMCHECK_PROBE_SEARCH_H
#define DIMCHECK_PROBE_SEARCH_H

#include "launch/ShortAxis.h"
#include "probe/Machine.h"
#include "report/Summary.h"

namespace dimcheck::probe {

/// Work that a launch left undone. Another launch may still do it.
struct Gap {
  launch::ShortAxis finding;
  Allocation allocation;
  Addresses beyond; ///< Some of what the missing block would have written, or else read.
  Addresses inside; ///< The same for a block that did run.
  bool isHurried = false;
};

struct Verdict {
  report::ProbeOutcome outcome = report::ProbeOutcome::Covered;
  std::string reason;     ///< For an undecided one.
  std::optional<Gap> gap; ///< For a short one.
};

/// The steps for a first look at a block, and for one that seems to have work.
constexpr std::uint32_t quickSteps = 192;
constexpr std::uint32_t longSteps = 1U << 16;

std::uint32_t wholeGridSteps(const Launch &launch);

Verdict searchAxis(Machine &machine, const Launch &launch, unsigned axis);

} // namespace dimcheck::probe

#endif
