// Chooses the launches to probe, follows those that seem short, and keeps the counts.
#ifndef DIMCHECK_PROBE_PROBER_H
#define DIMCHECK_PROBE_PROBER_H

#include "launch/Checker.h"
#include "probe/Suspect.h"

#include <list>
#include <mutex>

namespace dimcheck::probe {

/// Thread-safe.
class Prober {
public:
  /// Gives a machine on which nothing else runs while it lives, or throws Skip.
  using Acquire = std::function<std::unique_ptr<Machine>()>;

  explicit Prober(launch::Checker &checker) : checker(checker) {}

  /// Call on the launching thread, before the launch. One that is not judged can still do the rest
  /// of another's work.
  void onLaunch(const Launch &launch, bool isJudged, const Acquire &acquire);
  /// The driver refused the launch after all.
  void onRefusal(const Launch &launch);
  /// For a kernel that is never probed.
  void skip(const std::string &signature, const std::string &reason);
  bool hasSuspects() const { return openSuspects != 0; }

  /// Reports the launches that are still under suspicion, and gives each kernel a new budget.
  void conclude();
  /// Changes with each conclusion.
  std::uint64_t period() const { return conclusions; }

  std::vector<report::ProbeRow> rows() const;

private:
  using Clock = std::chrono::steady_clock;
  using Lazy = std::function<Machine &()>;

  bool isDue(const Launch &launch);
  void probe(const Launch &launch, const Lazy &machine);
  void suspect(const Launch &launch, std::vector<Gap> gaps, const Lazy &machine);
  /// Releases `turn` first, since a finding may run the program's callback.
  void report(std::unique_lock<std::mutex> &turnHeld, bool all);
  void record(const std::string &signature, report::ProbeOutcome outcome,
              const std::string &reason);

  launch::Checker &checker;

  mutable std::mutex mutex; ///< For each kernel's budget and what follows. Never held for long.
  std::array<Launch, 16> recent;
  std::size_t newest = 0;
  std::atomic<std::uint64_t> conclusions = 0;
  std::atomic<std::size_t> openSuspects = 0;
  const Clock::time_point start = Clock::now();
  Clock::duration spent{};
  std::map<std::string, report::ProbeRow> rowBySignature;

  std::mutex turn; ///< For the GPU, and what follows. It is taken before `mutex`.
  std::list<Suspect> suspects;
};

} // namespace dimcheck::probe

#endif
