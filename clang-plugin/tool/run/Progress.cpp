#include "tool/run/Progress.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace dimcheck::tool {

static constexpr std::chrono::seconds LineInterval(10);

Progress::Style Progress::suitableStyle() {
  if (sys::Process::StandardErrIsDisplayed())
    return InPlace;
  for (const char *Mark : {"CI", "JENKINS_URL", "TF_BUILD"})
    if (sys::Process::GetEnv(Mark))
      return Lines;
  return Hidden;
}

Progress::Progress(size_t Total, Style Shown, raw_ostream &OS)
    : Total(Total), Shown(Shown), OS(OS) {
  show(Last);
}

Progress::~Progress() {
  if (Shown == InPlace)
    OS << "\r\x1B[K";
}

void Progress::advance(Clock::time_point Now) {
  ++Done;
  show(Now);
}

void Progress::show(Clock::time_point Now) {
  if (Shown == Hidden || (Shown == Lines && Now - Last < LineInterval))
    return;
  Last = Now;
  OS << (Shown == InPlace ? "\r" : "") << "dimcheck: " << Done << " of " << Total << " files"
     << (Shown == Lines ? "\n" : "");
}

} // namespace dimcheck::tool
