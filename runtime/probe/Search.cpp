#include "probe/Search.h"

#include <algorithm>
#include <limits>

namespace dimcheck::probe {
namespace {

using namespace device;
using report::ProbeOutcome;

constexpr std::size_t maxWitnesses = maxWatched / 2;
constexpr std::uint32_t anyAccess = Load | Write;
constexpr const char *tooLong = "it runs too long";
constexpr const char *onlyReads = "the next block reads, but has nothing to write";

Verdict undecided(const char *reason) { return {ProbeOutcome::Undecided, reason, {}}; }
Verdict noGuard() { return {ProbeOutcome::NoGuard, "", {}}; }

Verdict whyIncomplete(const Trace &trace) {
  if (trace.has(StrayLoad | StrayWrite))
    return undecided("its guard admits an access outside any allocation");
  if (trace.has(Halted))
    return undecided("it reaches a call, a trap or a sleep that the probe does not run");
  return undecided(tooLong);
}

/// Evenly spread, from the lowest.
Addresses sample(const Accesses &accesses) {
  const std::size_t stride = (accesses.size() + maxWitnesses - 1) / maxWitnesses;
  Addresses chosen;
  std::size_t i = 0;
  for (const auto &access : accesses)
    if (i++ % stride == 0)
      chosen.insert(access.first);
  return chosen;
}

/// A search along one line of blocks. Three of them matter: the next, just past the grid; a far
/// one, which any guard turns away; and the last that the guard admits. What the next block does
/// and the far one does not is guarded.
class Line {
public:
  Line(Machine &machine, const Launch &launch, unsigned axis, Dim3 origin)
      : machine(machine), launch(launch),
        watched(launch.manner == Manner::Blind ? launch.in(Manner::Exact) : launch), axis(axis),
        origin(origin), next(along(launch.shape.grid, axis)),
        strides(launch::hasAny(launch.kernel->features, launch::GridDimX << axis)),
        patience(strides ? quickSteps : longSteps) {}

  Verdict search() {
    const Trace glance = compare(next, quickSteps, anyAccess);
    if (glance.isComplete() && !glance.has(anyAccess))
      return nothingBeyond();
    if (std::optional<Verdict> verdict = findFarBlock())
      return *verdict;

    Trace work = compare(next, quickSteps, 0);
    outdoesFar = work.has(Guarded) || (work.has(OutOfSteps) && !farTrace.has(OutOfSteps));
    if (!work.has(Guarded) && outdoesFar)
      work = compare(next, patience, GuardedStore); // It computes for long before any access.
    if (!work.has(Guarded))
      return work.isComplete() || farWrites() ? nothingGuardedBeyond() : whyIncomplete(work);
    if (launch.inputsPending && farTrace.has(Load))
      return undecided("its guard reads memory that its graph has yet to write");
    if (farTrace.has(OutOfSteps)) {
      if (!strides)
        farTrace = machine.baseline(launch, at(far), patience);
      if (farTrace.has(StrayLoad | Halted | OutOfSteps))
        return whyIncomplete(farTrace);
      work = compare(next, patience, 0);
    } else if (work.has(OutOfSteps) && !work.has(GuardedStore) && !strides) {
      work = compare(next, patience, GuardedStore);
    }
    return judge(work);
  }

  /// Another manner in which the search might get further than it did.
  std::optional<Manner> secondTry(const Verdict &verdict) {
    if (strides)
      return std::nullopt;
    if (verdict.reason == tooLong && outdoesFar)
      return Manner::Hurried;
    if (verdict.outcome != ProbeOutcome::NoGuard || farWrites() || launch.inputsPending)
      return std::nullopt;
    const Trace beyond = machine.baseline(launch, at(next), 3 * quickSteps);
    if (beyond.has(Write) && !beyond.has(StrayLoad | StrayWrite | Halted))
      return Manner::Blind;
    return std::nullopt;
  }

private:
  Dim3 at(std::uint32_t index) const {
    Dim3 block = origin;
    along(block, axis) = index;
    return block;
  }

  Trace compare(std::uint32_t index, std::uint32_t steps, std::uint32_t stopAt) {
    return machine.compare(launch, at(index), steps, stopAt);
  }

  bool farWrites() const { return farTrace.has(Write | StrayWrite); }

  /// A guard such as y >= 2 turns away both the only row of a flat launch and the next.
  Verdict nothingBeyond() {
    if (axis == 0 || next > 1 || along(launch.shape.block, axis) > 1 ||
        compare(0, quickSteps, anyAccess).has(anyAccess))
      return {};
    return undecided("its first block has no work");
  }

  Verdict nothingGuardedBeyond() {
    if (compare(0, quickSteps, Guarded).has(Guarded))
      return {};
    return farWrites() ? noGuard() : undecided("its first block has no work");
  }

  /// Leaves the baseline at a block whose accesses no longer follow its index, or says why there
  /// is none. A result that each block stores, as in a reduction, may follow it out of bounds.
  std::optional<Verdict> findFarBlock() {
    const std::uint64_t limit =
        std::numeric_limits<std::int32_t>::max() / along(launch.shape.block, axis) - 1;
    for (std::uint64_t index = 2 * std::uint64_t{next} + 61; next < limit; index = 16 * index + 3) {
      far = std::min(index, limit);
      farTrace = machine.baseline(launch, at(far), quickSteps);
      if (farTrace.has(StrayLoad))
        return noGuard();
      if (!farTrace.has(anyAccess) || !followsIndex())
        return farTrace.has(Halted) ? std::optional(whyIncomplete(farTrace)) : std::nullopt;
      if (index >= limit)
        break;
    }
    return noGuard();
  }

  bool followsIndex() {
    const Trace first = farTrace;
    farTrace = machine.baseline(launch, at(++far), quickSteps);
    return farTrace.has(StrayLoad) || first.loadHash != farTrace.loadHash ||
           (first.writeHash != farTrace.writeHash && !farTrace.has(StrayWrite));
  }

  Verdict judge(const Trace &work) {
    if (work.has(StrayLoad) || (work.has(StrayWrite) && !farWrites()))
      return whyIncomplete(work);
    // Where blocks add into one result, or take their places from a counter, it is the inputs that
    // tell them apart.
    const bool sharesResults = work.has(GuardedStore)
                                   ? launch::hasAny(launch.kernel->features, launch::GlobalCounter)
                                   : work.has(GuardedAtomic) || farWrites();
    // So it is where each block strides over inputs to a result of its own.
    const bool stridesToResult =
        strides && !work.writes.empty() && work.loads.size() >= 8 * work.writes.size();
    const bool byLoads = (sharesResults || stridesToResult) && work.has(GuardedLoad);
    const Accesses &accesses = byLoads ? work.loads : work.writes;
    if (accesses.empty())
      return work.isComplete() ? undecided(onlyReads) : whyIncomplete(work);

    Watch watch = {!byLoads, sample(accesses), 0};
    if (launch.manner == Manner::Blind) {
      // It must write there with its real data too.
      watch.addresses = machine.watch(watched, at(next), 3 * quickSteps, watch).hits;
      if (watch.addresses.empty())
        return noGuard();
    }
    if (std::optional<Verdict> verdict = findInOwnGrid(watch))
      return *verdict;

    Gap gap;
    gap.isHurried = launch.manner == Manner::Hurried;
    gap.beyond = watch.addresses;
    const std::uint64_t first = *gap.beyond.begin();
    gap.allocation = machine.allocationAt(first);
    std::uint32_t admitted = countAdmitted();
    const Trace last = compare(admitted - 1, patience, byLoads ? 0U : GuardedStore);
    if (last.has(StrayLoad) || (last.has(StrayWrite) && !farWrites()))
      return whyIncomplete(last);
    if (!byLoads && last.writes.empty() && last.isComplete() && admitted - 1 > next)
      --admitted; // It only loads a halo.
    for (const std::uint32_t index : {0U, next - 1})
      if (gap.inside.empty()) {
        const Trace ran = compare(index, patience, byLoads ? GuardedLoad : GuardedStore);
        gap.inside = sample(byLoads ? ran.loads : ran.writes);
      }
    gap.finding = {axis,
                   admitted,
                   !byLoads,
                   first - gap.allocation.begin,
                   accesses.at(first),
                   gap.allocation.bytes};
    return {ProbeOutcome::Short, "", std::move(gap)};
  }

  /// Runs the launch's own blocks, and leaves in `watch` what they miss. If that is at least half,
  /// there is no verdict yet. Less may be a difference in the data, which stores would have
  /// changed.
  std::optional<Verdict> findInOwnGrid(Watch &watch) {
    const std::size_t tolerated = (watch.addresses.size() - 1) / 2;
    Trace trace;
    const auto doesTheWork = [&](std::optional<Dim3> block, std::uint32_t steps) {
      watch.enoughHits = watch.addresses.size() - tolerated;
      trace = machine.watch(watched, block, steps, watch);
      for (const std::uint64_t address : trace.hits)
        watch.addresses.erase(address);
      return watch.addresses.size() <= tolerated;
    };

    // The first block strides to the next one's work, and the next row's wraps around to it.
    std::vector<Dim3> likely = {at(0)};
    if (Dim3 wrapped = at(0);
        axis < 2 && ++along(wrapped, axis + 1) < along(launch.shape.grid, axis + 1))
      likely.push_back(wrapped);
    for (const Dim3 &block : likely)
      if (doesTheWork(block, 3 * quickSteps))
        return Verdict{};
    // The whole grid would only run out of steps as its first block did.
    if (strides && trace.has(OutOfSteps))
      return whyIncomplete(trace);
    if (doesTheWork(std::nullopt, wholeGridSteps(launch)))
      return Verdict{};
    if (trace.isComplete())
      return std::nullopt;

    // A grid too large to finish is judged by the likely blocks and its last, unless its blocks can
    // tell how many they are, or take their work from a counter.
    if (trace.has(StrayLoad | StrayWrite | Halted) || wholeGridSteps(launch) == longSteps ||
        launch::hasAny(launch.kernel->features, launch::GridDim | launch::GlobalCounter))
      return whyIncomplete(trace);
    likely.push_back(at(next - 1));
    for (const Dim3 &block : likely) {
      if (doesTheWork(block, longSteps))
        return Verdict{};
      if (!trace.isComplete())
        return whyIncomplete(trace);
    }
    return std::nullopt;
  }

  std::uint32_t countAdmitted() {
    std::uint32_t works = next;
    std::uint32_t idle = far;
    for (std::uint32_t index = next + 1; idle - works > 1; index = works + (idle - works) / 2)
      (compare(index, patience, Guarded).has(Guarded | StrayLoad) ? works : idle) = index;
    return idle;
  }

  Machine &machine;
  const Launch launch;
  const Launch watched; ///< What a blind grid does is no evidence.
  const unsigned axis;
  const Dim3 origin;
  const std::uint32_t next;
  const bool strides; ///< Nearly every kernel that reads gridDim does.
  const std::uint32_t patience;
  std::uint32_t far = 0;
  Trace farTrace;
  bool outdoesFar = false; ///< Of the next block.
};

Verdict searchLine(Machine &machine, const Launch &launch, unsigned axis, Dim3 origin) {
  Line line(machine, launch, axis, origin);
  Verdict verdict = line.search();
  const std::optional<Manner> manner = line.secondTry(verdict);
  if (!manner)
    return verdict;
  Verdict second = Line(machine, launch.in(*manner), axis, origin).search();
  return second.gap ? second : verdict;
}

} // namespace

std::uint32_t wholeGridSteps(const Launch &launch) {
  constexpr double allSteps = 4e9; // Under a second.
  const double counters = std::min<double>(launch.threads(), stepSlots);
  return static_cast<std::uint32_t>(std::min<double>(allSteps / counters, longSteps));
}

Verdict searchAxis(Machine &machine, const Launch &launch, unsigned axis) {
  Verdict verdict = searchLine(machine, launch, axis, {0, 0, 0});
  // The edge of the grid may be a boundary, with no work at all.
  const Dim3 &grid = launch.shape.grid;
  Dim3 middle = {grid.x / 2, grid.y / 2, grid.z / 2};
  along(middle, axis) = 0;
  if (middle == Dim3{0, 0, 0} ||
      (verdict.outcome != ProbeOutcome::Covered && verdict.reason != onlyReads))
    return verdict;
  Verdict inner = searchLine(machine, launch, axis, middle);
  return inner.gap ? inner : verdict;
}

} // namespace dimcheck::probe
