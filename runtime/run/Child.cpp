#include "run/Child.h"

#include <cerrno>
#include <csignal>
#include <cstring>
#include <iostream>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace dimcheck::run {
namespace {

// As a shell has them.
constexpr int cannotExecute = 126;
constexpr int notFound = 127;
constexpr int signalBase = 128;

sigset_t awaitedSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2})
    sigaddset(&signals, signal);
  return signals;
}

int waitFor(pid_t child, const sigset_t &signals) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t info;
    // What the terminal sends has reached the child already.
    if (sigwaitinfo(&signals, &info) > 0 && info.si_signo != SIGCHLD && info.si_code != SI_KERNEL)
      kill(child, info.si_signo);
  }
  return status;
}

} // namespace

Outcome runChild(char **command) {
  const sigset_t signals = awaitedSignals();
  sigset_t original;
  sigprocmask(SIG_BLOCK, &signals, &original);
  std::signal(SIGCHLD, SIG_DFL); // If it is inherited as ignored, the child's status is lost.

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &original);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  const int error = posix_spawnp(&child, command[0], nullptr, &attributes, command, environ);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) {
    std::cerr << "dimcheck-run: cannot run '" << command[0] << "': " << std::strerror(error)
              << '\n';
    return {false, error == ENOENT ? notFound : cannotExecute, 0};
  }

  const int status = waitFor(child, signals);
  if (WIFSIGNALED(status))
    return {true, signalBase + WTERMSIG(status), WTERMSIG(status)};
  return {true, WEXITSTATUS(status), 0};
}

int conclude(const Outcome &outcome) {
  if (outcome.signal != 0) {
    const rlimit noCore = {0, 0}; // Ours would replace the program's.
    setrlimit(RLIMIT_CORE, &noCore);
    sigset_t none;
    sigemptyset(&none);
    std::signal(outcome.signal, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    std::raise(outcome.signal);
  }
  return outcome.exitCode;
}

} // namespace dimcheck::run
