// One process's checking: the checker, with the output and the exit status that the options ask
// for.
#ifndef DIMCHECK_SESSION_SESSION_H
#define DIMCHECK_SESSION_SESSION_H

#include "launch/Checker.h"
#include "probe/Prober.h"
#include "report/Log.h"
#include "session/Settings.h"

namespace dimcheck::session {

class Session {
public:
  explicit Session(const Settings &settings);

  const Settings settings;
  report::Log log;
  launch::Checker checker;
  probe::Prober prober{checker};

  /// As dimcheck::checkNow.
  std::vector<Finding> checkNow();

  FindingCallback exchangeCallback(FindingCallback replacement);

  /// Tells dimcheck-run, if it started this process or an ancestor, how to exit.
  void requestExitCode(report::ExitCode code) const;

  /// Judges what is left and writes the summary. Returns the status that the findings call for.
  report::ExitCode finish();

private:
  void onFinding(const Finding &finding);
  void writeSummary(report::Summary summary);

  std::mutex callbackMutex;
  FindingCallback callback;
};

/// The session of this process. It starts when the library is loaded and is never destroyed.
Session &current();

/// How many ScopedDisable objects live on this thread.
unsigned &disableDepth();

} // namespace dimcheck::session

#endif
