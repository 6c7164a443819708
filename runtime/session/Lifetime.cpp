// Starts the session when the library is loaded, and ends it when the process exits.
#include "hook/Observers.h"
#include "hook/OtherTools.h"
#include "hook/Subscriber.h"
#include "probe/cuda/Interceptor.h"
#include "session/Session.h"

#include <cstdlib>
#include <dlfcn.h>
#include <pthread.h>

#pragma weak dimcheck_default_options

/// The driver calls this in the library that CUDA_INJECTION64_PATH names. Loading did the work.
extern "C" DIMCHECK_API int InitializeInjection() { return 1; }

namespace dimcheck::session {
namespace {

Session *session = nullptr;
bool isForkedChild = false;

class Forwarder : public hook::Listener {
  void onModuleLoad(const hook::ModuleEvent &event) override {
    session->checker.onModuleLoad(event);
  }
  void onModuleUnload(const hook::ModuleEvent &event) override {
    session->checker.onModuleUnload(event);
  }
  hook::LaunchCounter *onLaunch(const hook::LaunchEvent &event) override {
    return disableDepth() == 0 ? session->checker.onLaunch(event) : nullptr;
  }
  bool wantsRefusals() const override { return disableDepth() == 0; }
  void onRefusal(const hook::RefusalEvent &event) override { session->checker.onRefusal(event); }
};

/// A child answers for its own launches only.
void onForkInChild() {
  session = new Session(session->settings);
  isForkedChild = true;
  hook::RepeatCache::forgetAll();
}

void onExit(int status, void *) {
  if (isForkedChild) {
    // A helper that never used the GPU must not overwrite its parent's report.
    const report::Summary summary = session->checker.summary();
    if (summary.kernels.empty() && summary.refused == 0)
      return;
  }
  const report::ExitCode code = session->finish();
  // glibc lets a handler call exit again: the remaining handlers still run, with the new status.
  if (status == 0 && code != 0)
    std::exit(code);
}

/// dimcheck-run loads its own copy into a program that may be linked with another.
bool isSecondCopy() {
  Dl_info first;
  Dl_info own;
  void *library = dlopen(DIMCHECK_SONAME, RTLD_LAZY | RTLD_NOLOAD);
  const void *entry = library != nullptr ? dlsym(library, "InitializeInjection") : nullptr;
  return entry != nullptr && dladdr(entry, &first) != 0 && dladdr(&isForkedChild, &own) != 0 &&
         first.dli_fbase != own.dli_fbase;
}

void startChecking() {
  const auto warnUnchecked = [] {
    session->log.write(report::warningLine("nothing is checked: " + hook::whyUnavailable()));
  };
  if (const std::string tool = hook::otherTool(); !tool.empty()) {
    hook::declineToSubscribe("standing down for " + tool);
    warnUnchecked();
    return;
  }
  const report::Options &options = session->settings.options;
  const hook::Subscription subscription = hook::subscribe(
      *new Forwarder, options.probe_coverage ? new probe::Interceptor(options) : nullptr);
  if (subscription == hook::Subscription::Failed)
    warnUnchecked();
  if (subscription != hook::Subscription::Live)
    return;
  session->requestExitCode(0);
  pthread_atfork(nullptr, nullptr, onForkInChild);
  // Unlike atexit, this learns the status, and in a linked program runs after every destructor.
  on_exit(onExit, nullptr);
}

[[gnu::constructor]] void start() {
  const char *defaults = dimcheck_default_options != nullptr ? dimcheck_default_options() : nullptr;
  session = new Session(Settings::load(defaults != nullptr ? defaults : ""));
  if (isSecondCopy())
    return;
  const Settings &settings = session->settings;
  for (const std::string &problem : settings.problems)
    session->log.write(report::warningLine(problem));
  if (settings.options.help)
    session->log.write("DIMCHECK_OPTIONS=name=value:name=value, with these names:\n" +
                       report::Options::describe(""));
  if (settings.options.enabled)
    startChecking();
  else
    hook::declineToSubscribe("DIMCHECK_OPTIONS has enabled=0");
}

} // namespace

Session &current() { return *session; }

unsigned &disableDepth() {
  thread_local unsigned depth = 0;
  return depth;
}

} // namespace dimcheck::session
