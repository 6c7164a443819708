#include "checks/LaunchCheck.h"
#include "checks/Wording.h"

namespace dimcheck {

namespace {

class UnusedAxisCheck : public LaunchCheck {
public:
  using LaunchCheck::LaunchCheck;

private:
  void report(const Launch &L, const Verdict &V) override {
    const UnusedAxisFinding &F = V.UnusedAxis.finding();
    Integer Copies = (F.InBlock ? F.At.Block : F.At.Grid)[F.Axis];
    Register Unread = F.InBlock ? Register::ThreadIdx : Register::BlockIdx;
    warn(L.Reported, quoted(L.Kernel->Name) + " never reads " +
                         quoted(registerNames(on(Unread, F.Axis))) + ", but " + withInputs(F.At) +
                         "this launch has " + counted(Copies, F.InBlock ? "thread" : "block") +
                         " along it, which repeat one another's stores");
    noteShape(L, F.At, F.InBlock, F.Axis);
    note(F.Store, "this store is repeated " + toString(Copies) + " times");
  }
};

} // namespace

std::unique_ptr<clang::tidy::ClangTidyCheck>
makeUnusedAxisCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Context) {
  return std::make_unique<UnusedAxisCheck>(Name, Context, Check::UnusedAxis);
}

} // namespace dimcheck
