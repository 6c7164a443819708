#include "probe/Suspect.h"

namespace dimcheck::probe {
namespace {

bool pointsInto(const Launch &launch, const Allocation &allocation) {
  const std::vector<std::uint64_t> pointers = launch.pointers();
  return std::any_of(pointers.begin(), pointers.end(),
                     [&](std::uint64_t pointer) { return allocation.holds(pointer); });
}

std::size_t countAmong(const Addresses &addresses, const Addresses &hits) {
  return std::count_if(addresses.begin(), addresses.end(),
                       [&](std::uint64_t address) { return hits.count(address) != 0; });
}

} // namespace

Suspect::Role Suspect::roleOf(const Launch &other, const Gap &gap,
                              const std::function<Machine &()> &machine) const {
  const bool sameKernel = other.kernel->signature == launch.kernel->signature;
  // Each device may take a share of the work, in a buffer of its own.
  if (other.kernel->context != launch.kernel->context)
    return sameKernel && other.key() != launch.key() ? Role::Unknown : Role::Unrelated;
  const bool related = pointsInto(other, gap.allocation);
  if (!related && pointsInto(launch, gap.allocation))
    return Role::Unrelated;

  const Role unseen = related || sameKernel ? Role::Unknown : Role::Unrelated;
  if (!other.kernel->problem.empty() || spent >= maxTime)
    return unseen;
  Watch watch = {gap.finding.isWritten, gap.beyond, 0};
  watch.addresses.insert(gap.inside.begin(), gap.inside.end());
  watch.enoughHits = watch.addresses.size();
  const auto run = [&](Manner manner) {
    return machine().watch(other.in(manner), std::nullopt, wholeGridSteps(other), watch);
  };
  try {
    const bool hurries = spent >= exactTime || (sameKernel && gap.isHurried);
    Trace trace = run(hurries ? Manner::Hurried : Manner::Exact);
    // A launch that does the rest starts on it early, whatever keeps it busy afterwards.
    if (!hurries && trace.has(device::OutOfSteps) && trace.hits.empty())
      trace = run(Manner::Hurried);
    const bool fills = countAmong(gap.beyond, trace.hits) != 0;
    // One that also redoes this launch's part, as an initialisation does, is no partner of it.
    if (2 * countAmong(gap.inside, trace.hits) > gap.inside.size())
      return fills ? Role::FullPass : Role::Again;
    if (fills)
      return Role::Rest;
    return !trace.isComplete() ? unseen : sameKernel ? Role::Elsewhere : Role::Unrelated;
  } catch (const Refused &) {
    return Role::Unrelated;
  } catch (const Skip &) {
    return unseen;
  }
}

bool Suspect::weigh(const Launch &other, const std::function<Machine &()> &machine) {
  wasRepeated |= other == launch;
  if (other == launch || std::find(weighed.begin(), weighed.end(), other) != weighed.end())
    return false;
  weighed.push_back(other);
  bool isFullPass = true;
  const auto start = std::chrono::steady_clock::now();
  for (auto gap = gaps.begin(); gap != gaps.end();) {
    const Role role = roleOf(other, *gap, machine);
    if (role == Role::Rest) {
      filledAxes.push_back(gap->finding.axis);
      launch.kernel->isTiled = true;
    }
    isFullPass &= role == Role::FullPass;
    inDoubt |= role == Role::Unknown;
    launchesElsewhere += role == Role::Elsewhere ? 1 : 0;
    gap = role == Role::Rest || role == Role::Unknown ? gaps.erase(gap) : gap + 1;
  }
  spent += std::chrono::steady_clock::now() - start;
  return isFullPass;
}

void Suspect::weighLater(const Launch &other, const std::function<Machine &()> &machine) {
  later = weigh(other, machine) ? window : later + 1;
  if (gaps.empty() || !isSettled() || wasRepeated || 2 * launchesElsewhere < later)
    return;
  // A sweep over tiles that is still under way may yet come to the gap. Its first tile would
  // leave more than the one block that rounding down does.
  launch.kernel->isTiled |= std::any_of(gaps.begin(), gaps.end(), [&](const Gap &gap) {
    return gap.finding.blocks > along(launch.shape.grid, gap.finding.axis) + 1;
  });
  if (launch.kernel->isTiled) {
    gaps.clear();
    inDoubt = true;
  }
}

} // namespace dimcheck::probe
