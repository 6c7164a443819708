#ifndef DIMCHECK_ANALYSIS_FACTS_STANDING_H
#define DIMCHECK_ANALYSIS_FACTS_STANDING_H

#include "model/Reason.h"
#include <algorithm>
#include <optional>

namespace dimcheck {

/// What silence rests on, from the firmest to the weakest.
enum class Basis {
  NotApplicable, ///< The fault cannot occur.
  Proved,        ///< The form of the code rules it out, for all sizes at which nothing wraps.
  Sampled,       ///< There was something to compare, and no sample showed the fault.
  Undecided,
};

/// The weakest basis among the parts of a question, and the first doubt.
struct Standing {
  Basis Is = Basis::NotApplicable;
  Doubt Why;

  void restOn(Basis Part) { Is = std::max(Is, Part); }
  /// Does nothing for an empty doubt.
  void doubt(const Doubt &New) {
    if (!New || Why)
      return;
    Is = Basis::Undecided;
    Why = New;
  }
  void merge(const Standing &Part) {
    doubt(Part.Why);
    restOn(Part.Is);
  }
};

/// A fault, or else what its absence rests on.
template <typename Fault> struct Evidence : Standing {
  std::optional<Fault> Found;
};

inline Doubt outOfSteps(Location Loc) {
  return {Reason::TooComplex, "the search ran out of steps", Loc};
}

inline Doubt unrelated(Location Loc) {
  return {Reason::UnrelatedInputs, "the shape and the kernel's sizes depend on separate inputs",
          Loc};
}

} // namespace dimcheck

#endif
