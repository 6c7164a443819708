#include "checks/LaunchReport.h"
#include "checks/LaunchCheck.h"
#include "extract/Syntax.h"
#include "model/Print.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/MapVector.h"

namespace dimcheck {

using Kind = CheckVerdict::Kind;

/// Adds one caller's verdict. A finding outweighs a doubt, and a doubt outweighs silence.
static void combine(CheckVerdict &All, bool Found, llvm::StringRef Doubt) {
  if (Found)
    All = {All.Check, Kind::Finding, ""};
  else if (!Doubt.empty() && All.Result == Kind::Clean)
    All = {All.Check, Kind::Undecided, Doubt.str()};
}

static LaunchReport emptyReport(Location Site, const FileAnalysis &File) {
  LaunchReport Report;
  Report.Loc = decode(Site);
  Report.Verdicts.push_back({CommaCheckName.str(), Kind::Clean, ""});
  for (unsigned C = 0; C < NumChecks; ++C)
    if (static_cast<Check>(C) != Check::SizeLimit || File.hasSizes())
      Report.Verdicts.push_back({nameOf(static_cast<Check>(C)).str(), Kind::Clean, ""});
  return Report;
}

static LaunchReport lostReport(const LostLaunch &Lost, const FileAnalysis &File) {
  LaunchReport Report = emptyReport(Lost.Site, File);
  Report.Kernel = Lost.Kernel;
  Report.Grid = Report.Block = Report.Axes = "?";
  Report.Reason = Lost.Why.Text;
  for (CheckVerdict &V : Report.Verdicts)
    combine(V, false, Lost.Why.Text);
  return Report;
}

LaunchReport reportUnparsedLaunch(clang::ASTContext &Context, clang::SourceLocation Loc,
                                  llvm::StringRef Kernel) {
  return lostReport({encode(Loc),
                     Kernel.empty() ? "?" : Kernel.str(),
                     {Reason::Unparsed, Unparsed.str(), encode(Loc)}},
                    FileAnalysis::of(Context));
}

static void add(LaunchReport &Report, const Launch &L, const Verdict &V) {
  // The first caller is shown, unless a later one is the reason that the launch is undecided.
  if (Report.Kernel.empty() || (Report.Decided && !V.Undecided.empty())) {
    Report.Kernel = L.Kernel->Name;
    Report.Grid = toString(L.Grid.sizes());
    Report.Block = toString(L.Block.sizes());
    Report.Axes =
        L.Kernel->Unmodelled.Text.empty() ? registerNames(L.Kernel->Reads & OnThread) : "?";
    Report.Decided = V.Undecided.empty();
    Report.Reason = V.Undecided;
  }
  combine(Report.Verdicts.front(), !L.Commas.empty(), "");
  bool Owned = false;
  for (unsigned C = 0; C + 1 < Report.Verdicts.size(); ++C) {
    bool Found = V.found(static_cast<Check>(C));
    combine(Report.Verdicts[C + 1], Found && !Owned,
            Found ? "another check reports this launch" : V.doubt(static_cast<Check>(C)));
    Owned |= Found;
  }
}

std::vector<LaunchReport> reportLaunches(clang::ASTContext &Context) {
  const FileAnalysis &File = FileAnalysis::of(Context);
  const clang::SourceManager &SM = Context.getSourceManager();
  llvm::MapVector<Place, LaunchReport> BySite;
  for (bool Unreachable : {false, true}) {
    for (auto [L, V] : llvm::zip(File.Model.Launches, File.Verdicts)) {
      Place At = placeOf(L.Reported, SM);
      // A caller that cannot reach the launch counts only if no other can.
      if (V.Unreachable != Unreachable || (Unreachable && BySite.count(At)))
        continue;
      if (!BySite.count(At))
        BySite[At] = emptyReport(L.Reported, File);
      add(BySite[At], L, V);
    }
  }

  for (const LostLaunch &Lost : File.Model.Lost)
    BySite.insert({placeOf(Lost.Site, SM), lostReport(Lost, File)});
  std::vector<LaunchReport> Reports;
  for (auto &Entry : BySite)
    Reports.push_back(std::move(Entry.second));
  llvm::sort(Reports, [&](const LaunchReport &A, const LaunchReport &B) {
    clang::SourceLocation First = SM.getExpansionLoc(A.Loc);
    clang::SourceLocation Second = SM.getExpansionLoc(B.Loc);
    return First == Second ? A.Loc < B.Loc : SM.isBeforeInTranslationUnit(First, Second);
  });
  return Reports;
}

} // namespace dimcheck
