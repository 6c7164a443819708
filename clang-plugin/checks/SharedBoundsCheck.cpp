#include "checks/LaunchCheck.h"
#include "checks/Wording.h"

namespace dimcheck {

namespace {

class SharedBoundsCheck : public LaunchCheck {
public:
  using LaunchCheck::LaunchCheck;

private:
  void report(const Launch &L, const Verdict &V) override {
    const OverrunFinding &F = V.SharedOverrun.finding();
    bool Dynamic = F.Target->Where == Buffer::Space::DynamicShared;
    warn(L.Reported, "this launch of " + quoted(L.Kernel->Name) + " runs past shared memory; " +
                         withInputs(F.At) + overrunOf(F) +
                         (Dynamic ? " in the launch's " + counted(F.BytesGiven, "byte") : ""));
    note(F.Access, "the access is here");
    note(F.Target->Declared, quoted(F.Target->Name) + " is declared here");
    noteShape(L, F.At, /*Block=*/true, 0);
  }
};

} // namespace

std::unique_ptr<clang::tidy::ClangTidyCheck>
makeSharedBoundsCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Context) {
  return std::make_unique<SharedBoundsCheck>(Name, Context, Check::SharedBounds);
}

} // namespace dimcheck
