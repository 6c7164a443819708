#include "checks/LaunchCheck.h"
#include "checks/Wording.h"

namespace dimcheck {

namespace {

class IndexFormulaCheck : public LaunchCheck {
public:
  using LaunchCheck::LaunchCheck;

private:
  void reportCollision(const Launch &L, const CollisionFinding &F) {
    std::string Shared = "take " + indexValue(F.Index, F.Value);
    if (F.Target)
      Shared = "write element " + toString(F.Value) + " of " + quoted(F.Target->Name);
    else if (F.ReadsWrongAxis)
      Shared = "take the same index, because the kernel reads another axis in this one's place";
    warn(L.Reported, "threads of " + quoted(L.Kernel->Name) + " collide in this launch; " +
                         withInputs(F.At) + threadOf(F.First, F.At) + " and " +
                         threadOf(F.Second, F.At) + " both " + Shared);
    noteIndex(F.Index);
    note(F.Access, "both threads use it here");
  }

  void reportHole(const Launch &L, const GapFinding &F) {
    warn(L.Reported, "the index of " + quoted(L.Kernel->Name) + " has gaps in this launch; " +
                         withInputs(F.At) + launchOf(F.At) +
                         (volume(F.At.Grid) == 1 ? " skips " : " skip ") +
                         indexValue(F.Index, F.Missed));
    noteIndex(F.Index);
    noteShape(L, F.At, F.NeedsThreads, F.Axis);
  }

  void report(const Launch &L, const Verdict &V) override {
    if (V.Collision.Found)
      reportCollision(L, V.Collision.finding());
    else if (V.Hole.Found)
      reportHole(L, V.Hole.finding());
  }
};

} // namespace

std::unique_ptr<clang::tidy::ClangTidyCheck>
makeIndexFormulaCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Context) {
  return std::make_unique<IndexFormulaCheck>(Name, Context, Check::IndexFormula);
}

} // namespace dimcheck
