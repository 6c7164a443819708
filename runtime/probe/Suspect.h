// A launch that left work undone, for as long as a launch near it may turn out to do the rest.
#ifndef DIMCHECK_PROBE_SUSPECT_H
#define DIMCHECK_PROBE_SUSPECT_H

#include "probe/Search.h"
#include "report/Stack.h"

#include <chrono>
#include <functional>

namespace dimcheck::probe {

class Suspect {
public:
  /// How many later launches may do the rest.
  static constexpr unsigned window = 64;

  Suspect(Launch launch, std::vector<Gap> gaps, report::Stack stack)
      : launch(std::move(launch)), gaps(std::move(gaps)), stack(std::move(stack)) {}

  /// Removes the gaps that `other` fills, or might. `machine` may throw Skip. Returns whether it is
  /// a pass over all the data, beyond which no launch can be a partner of this one.
  bool weigh(const Launch &other, const std::function<Machine &()> &machine);
  /// The same for a later launch, which narrows the window.
  void weighLater(const Launch &other, const std::function<Machine &()> &machine);

  bool isSettled() const { return gaps.empty() || later >= window; }

  Launch launch;
  std::vector<Gap> gaps;
  report::Stack stack;
  std::vector<unsigned> filledAxes;
  bool inDoubt = false; ///< A gap was removed that is not known to be filled.

private:
  enum class Role { Unrelated, Elsewhere, Again, FullPass, Rest, Unknown };

  /// After this, the other launches are run in a hurry.
  static constexpr std::chrono::milliseconds exactTime{150};
  /// After this, a launch that might do the rest is taken to do so.
  static constexpr std::chrono::milliseconds maxTime{500};

  Role roleOf(const Launch &other, const Gap &gap, const std::function<Machine &()> &machine) const;

  std::vector<Launch> weighed;
  unsigned later = 0;
  unsigned launchesElsewhere = 0; ///< Of the same kernel, on other parts of the same allocation.
  bool wasRepeated = false;
  std::chrono::steady_clock::duration spent{};
};

} // namespace dimcheck::probe

#endif
