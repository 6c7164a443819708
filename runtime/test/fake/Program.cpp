// Usage: program CUBIN STEP...   Takes each step in turn, on the fake driver.
// Built with USE_INTERFACE it calls dimcheck; otherwise it does not know that dimcheck exists.
#include "Driver.h"

#include <cstdlib>
#include <iostream>
#include <string>
#include <sys/wait.h>
#include <unistd.h>

#ifdef USE_INTERFACE
#include <dimcheck/runtime.h>

const char *dimcheck_default_options() { return "exitcode=9"; }
#endif

namespace {

struct Farewell {
  ~Farewell() { std::cout << "destructors ran\n"; }
} farewell;

void take(const std::string &step) {
  if (step == "good")
    fakeLaunch("plane", 16, 16, 16);
  else if (step == "flat")
    fakeLaunch("plane", 16, 16, 1); // HERE flat
  else if (step == "wide")
    fakeLaunch("line", 4, 16, 16);
  else if (step == "huge")
    std::cout << "error " << fakeLaunch("plane", 4, 64, 64) << '\n'; // HERE huge
  else if (step == "unknown")
    fakeLaunch("absent", 1, 1, 1);
  else if (step == "fail")
    std::exit(5);
  else if (step == "chdir" && chdir("/") != 0)
    std::abort();
  else if (int status = 0; step == "fork") {
    if (fork() == 0)
      std::exit(0);
    wait(&status);
    std::cout << "child " << status << '\n';
  }
#ifdef USE_INTERFACE
  else if (step == "callback")
    dimcheck::setFindingCallback([](const auto &f) { std::cout << "called " << f.kind << '\n'; });
  else if (step == "check")
    std::cout << dimcheck::checkNow().size() << " findings\n";
  else if (step == "disabled") {
    const dimcheck::ScopedDisable deliberate;
    take("good"), take("wide"), take("huge");
  } else if (step == "record" || step == "record-disabled")
    for (const auto &launch :
         dimcheck::recordLaunches([&] { take(step == "record" ? "good" : "disabled"); }))
      std::cout << launch << '\n';
#endif
}

} // namespace

int main(int argc, char **argv) try {
  fakeStart(argv[1]);
  for (int i = 2; i < argc; ++i)
    take(argv[i]);
} catch (const std::exception &error) {
  std::cout << error.what() << '\n';
}
