#include "checks/LaunchCheck.h"
#include "checks/Wording.h"

namespace dimcheck {

namespace {

class LaunchLimitsCheck : public LaunchCheck {
public:
  using LaunchCheck::LaunchCheck;

private:
  void report(const Launch &L, const Verdict &V) override {
    const LimitFinding &F = V.Limit.finding();
    warn(L.Reported, "the driver refuses this launch of " + quoted(L.Kernel->Name) + ": " +
                         withInputs(F.At) + reasonFor(F.Cause));
    noteShape(L, F.At, F.Cause.InBlock, F.Cause.Axis);
    if (F.Cause.Why == Refusal::Kind::LaunchBounds)
      note(L.Kernel->MaxThreadsLoc, "the launch bounds are set here");
  }
};

} // namespace

std::unique_ptr<clang::tidy::ClangTidyCheck>
makeLaunchLimitsCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Context) {
  return std::make_unique<LaunchLimitsCheck>(Name, Context, Check::LaunchLimits);
}

} // namespace dimcheck
