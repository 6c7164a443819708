#include "checks/FileAnalysis.h"
#include "checks/LaunchReport.h"
#include "extract/Extraction.h"
#include <mutex>

namespace dimcheck {

namespace {

/// clangd analyses several files at once, each on a thread of its own.
struct Registry {
  std::mutex Lock;
  llvm::DenseMap<const void *, std::unique_ptr<FileAnalysis>> Files;
};

} // namespace

static Registry &registry() {
  static auto *Instance = new Registry;
  return *Instance;
}

static FileAnalysis &entryFor(clang::ASTContext &Context) {
  std::scoped_lock Guard(registry().Lock);
  std::unique_ptr<FileAnalysis> &Entry = registry().Files[&Context];
  if (!Entry) {
    Entry = std::make_unique<FileAnalysis>();
    Context.AddDeallocation(
        [](void *Ending) {
          std::scoped_lock Guard(registry().Lock);
          registry().Files.erase(Ending);
        },
        &Context);
  }
  return *Entry;
}

void setDefinitionFinder(clang::ASTContext &Context, DefinitionFinder Finder) {
  entryFor(Context).Finder = std::move(Finder);
}

decltype(FileAnalysis::JudgeLaunches) FileAnalysis::JudgeLaunches =
    [](const FileModel &, Judge &Judgement) { return Judgement.judgeAll(); };

/// The places of the calls that keep a launch's coverage undecided.
static std::vector<Location> callsInDoubt(llvm::ArrayRef<Verdict> Verdicts) {
  std::vector<Location> Places;
  for (const Verdict &V : Verdicts)
    if (Doubt Cause = V.undecided();
        Cause.Why == Reason::OpaqueCall || Cause.Why == Reason::UnseenCheck)
      Places.push_back(Cause.Loc);
  return Places;
}

static std::vector<Location> sitesWithFindings(const FileModel &Model,
                                               llvm::ArrayRef<Verdict> Verdicts) {
  std::vector<Location> Sites;
  for (auto [L, V] : llvm::zip(Model.Launches, Verdicts))
    if (V.foundAny())
      Sites.push_back(L.Site);
  return Sites;
}

FileAnalysis &FileAnalysis::of(clang::ASTContext &Context) {
  FileAnalysis &File = entryFor(Context);
  if (std::exchange(File.Analysed, true))
    return File;
  // Another file is worth a parse only for a function that a verdict has turned out to rest on.
  constexpr unsigned MaxRuns = 3;
  Extraction Source(Context, File.Finder, File.Model);
  for (unsigned Runs = 1;; ++Runs) {
    Source.run();
    File.Verdicts = JudgeLaunches(File.Model, File.Judgement);
    if (Runs == MaxRuns)
      return File;
    bool HasGetters = Source.followGettersFor(sitesWithFindings(File.Model, File.Verdicts));
    if (!Source.followCallsAt(callsInDoubt(File.Verdicts)) && !HasGetters)
      return File;
  }
}

void FileAnalysis::judgeAlso(Check C, const Settings &Wanted) {
  if (hasJudged(Checks[static_cast<size_t>(C)]))
    return;
  Extras.push_back(C);
  for (auto [L, V] : llvm::zip(Model.Launches, Verdicts))
    if (!V.IsPassedOver)
      V[C] = Judgement.judge(L, C, Wanted);
}

} // namespace dimcheck
