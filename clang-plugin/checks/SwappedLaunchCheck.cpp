#include "checks/LaunchCheck.h"
#include "checks/Wording.h"

namespace dimcheck {

namespace {

class SwappedLaunchCheck : public LaunchCheck {
public:
  using LaunchCheck::LaunchCheck;

private:
  void report(const Launch &L, const Verdict &V) override {
    const SwapFinding &F = V.Swap.finding();
    warn(L.Reported,
         "the grid and block of this launch of " + quoted(L.Kernel->Name) + " are exchanged; " +
             withInputs(F.At) +
             (F.Refused ? reasonFor(*F.Refused)
                        : "it runs " + launchOf(F.At) + ", and the kernel fits only the reverse"),
         L.Exchange);
    noteShape(L, F.At, /*Block=*/true, 0);
  }
};

} // namespace

std::unique_ptr<clang::tidy::ClangTidyCheck>
makeSwappedLaunchCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Context) {
  return std::make_unique<SwappedLaunchCheck>(Name, Context, Check::SwappedLaunch);
}

} // namespace dimcheck
