#include "checks/LaunchCheck.h"
#include "checks/Wording.h"

namespace dimcheck {

namespace {

class BoundsGuardCheck : public LaunchCheck {
public:
  using LaunchCheck::LaunchCheck;

private:
  void report(const Launch &L, const Verdict &V) override {
    const OverrunFinding &F = V.GlobalOverrun.finding();
    warn(L.Reported, "this launch of " + quoted(L.Kernel->Name) + " runs past a buffer; " +
                         withInputs(F.At) + overrunOf(F));
    note(F.Access, "no guard stops that thread before this access");
    note(F.Target->Bytes ? F.Target->Declared : L.Buffers.lookup(F.Target).Allocated,
         "the buffer gets its size here");
    noteShape(L, F.At, /*Block=*/false, 0);
  }
};

} // namespace

std::unique_ptr<clang::tidy::ClangTidyCheck>
makeBoundsGuardCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Context) {
  return std::make_unique<BoundsGuardCheck>(Name, Context, Check::BoundsGuard);
}

} // namespace dimcheck
