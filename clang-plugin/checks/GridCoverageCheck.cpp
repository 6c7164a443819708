#include "checks/LaunchCheck.h"
#include "checks/Wording.h"

namespace dimcheck {

namespace {

class GridCoverageCheck : public LaunchCheck {
public:
  using LaunchCheck::LaunchCheck;

private:
  void report(const Launch &L, const Verdict &V) override {
    const GapFinding &F = V.Tail.finding();
    llvm::SmallVector<Edit, NumAxes> Fix;
    for (const Dimension &D : L.Grid.Axes)
      if (F.RoundUpRepairs && D.RoundedUp)
        Fix.push_back(D.RoundUp);
    warn(L.Reported,
         "this launch of " + quoted(L.Kernel->Name) + " is too small in " + axisName(F.Axis) +
             "; " + withInputs(F.At) + launchOf(F.At) +
             (volume(F.At.Grid) == 1 ? " leaves " : " leave ") + indexValue(F.Index, F.Missed) +
             " unreached",
         Fix);
    noteShape(L, F.At, F.NeedsThreads, F.Axis);
    note(F.Guard, "this guard admits values up to " + toString(F.Admitted - 1));
  }
};

} // namespace

std::unique_ptr<clang::tidy::ClangTidyCheck>
makeGridCoverageCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Context) {
  return std::make_unique<GridCoverageCheck>(Name, Context, Check::GridCoverage);
}

} // namespace dimcheck
