// Running a program so that dimcheck-run's caller can hardly tell that anything stood between.
#ifndef DIMCHECK_RUN_CHILD_H
#define DIMCHECK_RUN_CHILD_H

namespace dimcheck::run {

struct Outcome {
  bool started = false;
  int exitCode = 0;
  int signal = 0; ///< The signal that ended the program, if one did.
};

/// Runs `command`, passes signals on to it, and waits.
Outcome runChild(char **command);

/// Dies of the signal that the child died of, or else returns the code to exit with.
int conclude(const Outcome &outcome);

} // namespace dimcheck::run

#endif
