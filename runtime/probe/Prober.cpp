#include "probe/Prober.h"

#include <utility>

namespace dimcheck::probe {
namespace {

using report::ProbeOutcome;

/// Beyond each kernel's first, probes may take this much and a fiftieth of the process's time.
constexpr std::chrono::milliseconds freeTime(100);
constexpr int timeShare = 50;

constexpr std::ptrdiff_t maxSuspectsOfKernel = 8;

} // namespace

void Prober::onLaunch(const Launch &launch, bool isJudged, const Acquire &acquire) {
  bool due = false;
  bool isFirst = false;
  {
    // In one step: a new suspect finds this launch among the recent ones, or is found by it.
    const std::lock_guard lock(mutex);
    if (!(recent[newest] == launch))
      recent[newest = (newest + 1) % recent.size()] = launch;
    due = isJudged && isDue(launch);
    if (!due && openSuspects == 0)
      return;
    isFirst = due && launch.kernel->budget.attempts() == 1;
  }

  std::unique_lock turnHeld(turn);
  const Clock::time_point begin = Clock::now();
  std::unique_ptr<Machine> held;
  std::exception_ptr unavailable;
  const Lazy machine = [&]() -> Machine & {
    if (unavailable)
      std::rethrow_exception(unavailable);
    try {
      return *(held != nullptr ? held : held = acquire());
    } catch (const Skip &) {
      unavailable = std::current_exception();
      throw;
    }
  };
  for (Suspect &suspect : suspects)
    suspect.weighLater(launch, machine);
  if (due)
    probe(launch, machine);
  held.reset();
  if (!isFirst) {
    const std::lock_guard lock(mutex);
    spent += Clock::now() - begin;
  }
  report(turnHeld, false);
}

bool Prober::isDue(const Launch &launch) {
  Kernel &kernel = *launch.kernel;
  if (!kernel.problem.empty() || !launch::hasAny(kernel.features, launch::BlockIdx))
    return false;
  if (std::exchange(kernel.period, period()) != period())
    kernel.budget = {};
  if (!kernel.budget.admits([&] { return launch.key(); }))
    return false;
  if (kernel.budget.attempts() != 0 && spent > freeTime + (Clock::now() - start) / timeShare)
    return false;
  kernel.budget.spend();
  return true;
}

void Prober::probe(const Launch &launch, const Lazy &machine) {
  const Kernel &kernel = *launch.kernel;
  if (std::count_if(suspects.begin(), suspects.end(), [&](const Suspect &suspect) {
        return suspect.launch.kernel == launch.kernel && !suspect.isSettled();
      }) >= maxSuspectsOfKernel)
    return;
  try {
    std::vector<Gap> gaps;
    Verdict whole = {ProbeOutcome::NoGuard, "", {}};
    for (unsigned axis = 0; axis < 3; ++axis) {
      if (!launch::hasAny(kernel.features, launch::BlockX << axis))
        continue;
      Verdict verdict = searchAxis(machine(), launch, axis);
      if (verdict.outcome == ProbeOutcome::Covered)
        checker.onCoveredAxis(kernel.signature, launch.shape.block, axis);
      if (verdict.gap)
        gaps.push_back(std::move(*verdict.gap));
      else if (whole.outcome != ProbeOutcome::Undecided && verdict.outcome != ProbeOutcome::NoGuard)
        whole = verdict;
    }
    if (gaps.empty())
      record(kernel.signature, whole.outcome, whole.reason);
    else
      suspect(launch, std::move(gaps), machine);
    const std::lock_guard lock(mutex);
    launch.kernel->budget.remember(launch.key());
  } catch (const Skip &reason) {
    skip(kernel.signature, reason.what());
  }
}

void Prober::suspect(const Launch &launch, std::vector<Gap> gaps, const Lazy &machine) {
  Suspect &suspect = suspects.emplace_back(launch, std::move(gaps), report::Stack::capture());
  std::vector<Launch> earlier;
  {
    const std::lock_guard lock(mutex);
    openSuspects = suspects.size();
    for (std::size_t age = 0; age < recent.size(); ++age)
      earlier.push_back(recent[(newest + recent.size() - age) % recent.size()]);
  }
  for (const Launch &other : earlier)
    if (other.kernel != nullptr && !(other == launch) &&
        (suspect.isSettled() || suspect.weigh(other, machine)))
      break;
}

void Prober::onRefusal(const Launch &launch) {
  const std::lock_guard turnHeld(turn);
  suspects.remove_if([&](const Suspect &suspect) { return suspect.launch == launch; });
  openSuspects = suspects.size();
}

void Prober::conclude() {
  std::unique_lock turnHeld(turn);
  {
    const std::lock_guard lock(mutex);
    ++conclusions;
    recent = {};
  }
  report(turnHeld, true);
}

void Prober::report(std::unique_lock<std::mutex> &turnHeld, bool all) {
  std::list<Suspect> settled;
  for (auto suspect = suspects.begin(); suspect != suspects.end();)
    if (const auto current = suspect++; all || current->isSettled())
      settled.splice(settled.end(), suspects, current);
  openSuspects = suspects.size();
  turnHeld.unlock();

  for (const Suspect &suspect : settled) {
    const std::string &signature = suspect.launch.kernel->signature;
    const hook::Shape &shape = suspect.launch.shape;
    for (const unsigned axis : suspect.filledAxes)
      checker.onCoveredAxis(signature, shape.block, axis);
    if (suspect.gaps.empty()) {
      record(signature, suspect.inDoubt ? ProbeOutcome::Undecided : ProbeOutcome::Covered,
             suspect.inDoubt ? "another launch may do the rest" : "");
      continue;
    }
    record(signature, ProbeOutcome::Short, "");
    std::vector<launch::ShortAxis> axes;
    axes.reserve(suspect.gaps.size());
    for (const Gap &gap : suspect.gaps)
      axes.push_back(gap.finding);
    checker.onShortGrid(
        {signature, shape.grid, shape.block, shape.sharedBytes, suspect.launch.inGraph},
        std::move(axes), suspect.stack);
  }
}

void Prober::skip(const std::string &signature, const std::string &reason) {
  record(signature, ProbeOutcome::Skipped, reason);
}

void Prober::record(const std::string &signature, ProbeOutcome outcome, const std::string &reason) {
  const std::lock_guard lock(mutex);
  report::ProbeRow &row = rowBySignature[signature];
  const std::uint64_t probes = row.probes + (outcome != ProbeOutcome::Skipped ? 1 : 0);
  if (row.signature.empty() || outcome > row.outcome)
    row = {signature, outcome, reason, 0};
  row.probes = probes;
}

std::vector<report::ProbeRow> Prober::rows() const {
  const std::lock_guard lock(mutex);
  std::vector<report::ProbeRow> rows;
  rows.reserve(rowBySignature.size());
  for (const auto &entry : rowBySignature)
    rows.push_back(entry.second);
  return rows;
}

} // namespace dimcheck::probe
