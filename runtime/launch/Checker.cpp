#include "launch/Checker.h"

#include "launch/AxisRules.h"
#include "launch/LimitRules.h"
#include "report/Demangle.h"
#include "support/Strings.h"

#include <utility>

namespace dimcheck::launch {
namespace {

LaunchRecord recordOf(const std::string &signature, const hook::Shape &shape, bool inGraph) {
  return {signature, shape.grid, shape.block, shape.sharedBytes, inGraph};
}

report::Draft axisDraft(report::Kind kind, const Wording &wording, const Kernel &kernel,
                        const LaunchRecord &launch, const report::Stack &stack) {
  const std::vector<std::string> reads = registerNames(kernel.code.certain);
  return {kind,
          wording.message,
          launch,
          reads.empty() ? "no index" : join(reads, ", "),
          stack.framesFromLaunch(kernel.signature),
          wording.advice};
}

/// Names a finding about a kernel's axes: the grid, which follows the data, is no part of it.
std::string axisKey(const Kernel &kernel, const Dim3 &block, Features indices) {
  return concat(&kernel, block, indices);
}

} // namespace

Checker::Checker(bool exemptVendors, report::Suppressions suppressions, FindingCallback onFinding)
    : onFinding(std::move(onFinding)), kernels(exemptVendors), ledger(std::move(suppressions)) {}

void Checker::onModuleLoad(const hook::ModuleEvent &event) {
  CubinScan scan = scanCubin(event.cubin);
  const std::string loadedBy = report::callerOfCuda();
  const std::lock_guard lock(mutex);
  kernels.addModule(event.module, std::move(scan), loadedBy);
}

void Checker::onModuleUnload(const hook::ModuleEvent &event) {
  const std::lock_guard lock(mutex);
  kernels.removeModule(event.module);
}

hook::LaunchCounter *Checker::onLaunch(const hook::LaunchEvent &event) {
  std::unique_lock lock(mutex);
  Kernel &kernel = kernels.find(event);
  hook::LaunchCounter &counter = kernel.counterFor(event.shape);
  ++counter;
  if (kernel.status != report::KernelStatus::Checked)
    return &counter;
  const bool lacksAxis = trackMissingAxes(kernel, event);
  const bool wastesAxis = checkUnusedAxes(kernel, event);
  announce(lock);
  return lacksAxis || wastesAxis ? nullptr : &counter;
}

bool Checker::trackMissingAxes(const Kernel &kernel, const hook::LaunchEvent &event) {
  const Dim3 &block = event.shape.block;
  const Features missing = missingIndices(kernel.code, event.shape);
  const auto [entry, isFirst] = series.try_emplace({&kernel, block.x, block.y, block.z});
  Series &launches = entry->second;
  launches.missing = isFirst ? missing : launches.missing & missing;
  if (!std::exchange(launches.launchedSinceCheck, true) && launches.missing != 0) {
    launches.first = recordOf(kernel.signature, event.shape, event.graphExec != nullptr);
    launches.firstStack = report::Stack::capture();
  }
  return launches.missing != 0;
}

bool Checker::checkUnusedAxes(const Kernel &kernel, const hook::LaunchEvent &event) {
  const Features unused = unusedIndices(kernel.code, event.shape);
  if (unused == 0)
    return false;
  const auto kind = report::Kind::UnusedAxis;
  ledger.raise(kind, kernel.signature, axisKey(kernel, event.shape.block, unused), [&] {
    return axisDraft(kind, describeUnused(unused, event.shape), kernel,
                     recordOf(kernel.signature, event.shape, event.graphExec != nullptr),
                     report::Stack::capture());
  });
  return true;
}

void Checker::onRefusal(const hook::RefusalEvent &event) {
  const std::vector<Violation> violations = findViolations(event.shape, event.limits);
  // A graph call has other arguments to get wrong.
  if (violations.empty() && event.inGraph)
    return;

  report::Draft draft;
  draft.kind = report::Kind::LaunchLimits;
  draft.launch = recordOf(report::demangle(event.mangledName), event.shape, event.inGraph);
  draft.stack = report::Stack::capture().framesFromLaunch(draft.launch.kernel);
  std::vector<std::string> messages;
  std::string key = event.mangledName;
  for (const Violation &violation : violations) {
    messages.push_back(violation.message);
    key += violation.limit;
  }
  draft.message = "was refused: " + (messages.empty() ? event.error : join(messages, "; "));
  draft.advice = concat("The kernel did not run (", event.error, "). ",
                        violations.empty() ? "Check the launch's arguments and attributes."
                                           : violations.front().advice);
  key += report::launchSite(draft.stack);

  std::unique_lock lock(mutex);
  ++refused;
  ledger.raise(draft.kind, draft.launch.kernel, key, [&] { return draft; });
  announce(lock);
}

Checker::Probed &Checker::probedOf(const std::string &signature, const Dim3 &block) {
  return probed[{signature, block.x, block.y, block.z}];
}

void Checker::onCoveredAxis(const std::string &signature, const Dim3 &block, unsigned axis) {
  const std::lock_guard lock(mutex);
  probedOf(signature, block).covered |= indicesOf(axis);
}

void Checker::onShortGrid(const LaunchRecord &launch, std::vector<ShortAxis> axes,
                          const report::Stack &stack) {
  std::vector<StackFrame> frames = stack.framesFromLaunch(launch.kernel);
  std::unique_lock lock(mutex);
  Features missing = 0;
  for (const auto &[key, launches] : series)
    if (launches.first.kernel == launch.kernel && launches.first.block == launch.block)
      missing |= launches.missing;
  // An axis that never had an extent is for missing-axis to report.
  const auto isFlat = [&](const ShortAxis &axis) { return hasAny(missing, indicesOf(axis.axis)); };
  std::vector<ShortAxis> flat;
  std::copy_if(axes.begin(), axes.end(), std::back_inserter(flat), isFlat);
  if (!flat.empty())
    probedOf(launch.kernel, launch.block).shortAxes = std::move(flat);
  axes.erase(std::remove_if(axes.begin(), axes.end(), isFlat), axes.end());
  if (axes.empty())
    return;

  const auto kind = report::Kind::GridCoverage;
  ledger.raise(kind, launch.kernel, launch.kernel + report::launchSite(frames), [&] {
    Wording wording = describeShort(axes, launch.grid);
    return report::Draft{kind, wording.message, launch, "", std::move(frames), wording.advice};
  });
  announce(lock);
}

Features Checker::featuresOf(const hook::LaunchEvent &event) const {
  const std::lock_guard lock(mutex);
  const KernelCode *code = kernels.codeOf(event);
  return code != nullptr ? code->certain : 0;
}

void Checker::judgeMissingAxes(const Kernel &kernel, const Series &launches) {
  Probed &found = probedOf(kernel.signature, launches.first.block);
  const std::vector<ShortAxis> shortAxes = std::exchange(found.shortAxes, {});
  for (const ShortAxis &axis : shortAxes)
    found.covered &= ~indicesOf(axis.axis);
  const Features missing = launches.missing & ~found.covered;
  if (missing == 0)
    return;
  Wording wording = describeMissing(missing);
  if (!shortAxes.empty())
    wording.advice = concat("It ", describeShort(shortAxes, {}).message, ". ", wording.advice);
  const auto kind = report::Kind::MissingAxis;
  ledger.raise(kind, kernel.signature, axisKey(kernel, launches.first.block, 0), [&] {
    return axisDraft(kind, wording, kernel, launches.first, launches.firstStack);
  });
}

std::vector<Finding> Checker::checkNow() {
  std::unique_lock lock(mutex);
  for (auto &entry : series) {
    const Kernel &kernel = *std::get<0>(entry.first);
    Series &launches = entry.second;
    if (std::exchange(launches.launchedSinceCheck, false) && launches.missing != 0)
      judgeMissingAxes(kernel, launches);
  }
  std::vector<Finding> recent = ledger.takeRecent();
  announce(lock);
  return recent;
}

void Checker::announce(std::unique_lock<std::mutex> &lock) {
  const std::vector<Finding> fresh = ledger.takeUnannounced();
  lock.unlock();
  for (const Finding &finding : fresh)
    onFinding(finding);
}

report::Summary Checker::summary() const {
  const std::lock_guard lock(mutex);
  return {kernels.rows(), ledger.findings(), ledger.suppressed(), refused, {}};
}

} // namespace dimcheck::launch
