#include "session/Session.h"

#include "report/Json.h"
#include "support/Strings.h"

#include <cstdio>
#include <unistd.h>
#include <utility>

namespace dimcheck::session {
namespace {

std::string withProcessId(std::string path) {
  for (std::size_t at = 0; (at = path.find("%p", at)) != std::string::npos;)
    path.replace(at, 2, concat(getpid()));
  return path;
}

} // namespace

Session::Session(const Settings &settings)
    : settings(settings), log(settings.options.log_path),
      checker(!settings.options.check_vendor_kernels, settings.suppressions,
              [this](const Finding &finding) { onFinding(finding); }) {}

std::vector<Finding> Session::checkNow() {
  prober.conclude();
  return checker.checkNow();
}

FindingCallback Session::exchangeCallback(FindingCallback replacement) {
  const std::lock_guard lock(callbackMutex);
  return std::exchange(callback, std::move(replacement));
}

void Session::requestExitCode(report::ExitCode code) const {
  // The file is gone if this process has outlived dimcheck-run.
  if (access(settings.statusFile.c_str(), W_OK) == 0)
    report::writeFile(settings.statusFile, concat(int{code}, '\n'), report::WriteMode::Append);
}

void Session::onFinding(const Finding &finding) {
  log.write(finding.report);
  requestExitCode(settings.options.exitcode);

  std::unique_lock lock(callbackMutex);
  const FindingCallback notify = callback;
  lock.unlock();
  if (notify)
    notify(finding);

  if (settings.options.halt_on_error) {
    writeSummary(checker.summary());
    // exit() would run CUDA's own clean-up from inside a driver call.
    std::fflush(nullptr);
    _exit(settings.options.exitcode);
  }
}

report::ExitCode Session::finish() {
  {
    // Forgotten, not destroyed: what the callback captured may be gone by now.
    const std::lock_guard lock(callbackMutex);
    new (&callback) FindingCallback;
  }
  checkNow();
  const report::Summary summary = checker.summary();
  writeSummary(summary);
  return summary.findings.empty() ? 0 : settings.options.exitcode;
}

void Session::writeSummary(report::Summary summary) {
  summary.probes = prober.rows();
  const report::Options &options = settings.options;
  if (options.print_kernels)
    log.write(report::kernelTable(summary));
  if (options.print_summary || !summary.findings.empty() ||
      summary.launches(report::KernelStatus::Unchecked) != 0)
    log.write(report::summaryText(summary));

  if (options.json_path.empty())
    return;
  const std::string problem = report::writeFile(
      withProcessId(options.json_path), report::jsonReport(summary), report::WriteMode::Replace);
  if (!problem.empty())
    log.write(report::warningLine(problem));
}

} // namespace dimcheck::session
