#include "checks/LaunchReport.h"
#include "checks/LaunchCheck.h"
#include "extract/Syntax.h"
#include "model/Print.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/MapVector.h"

namespace dimcheck {

using Kind = CheckVerdict::Kind;

static ReportedDoubt reported(const Doubt &Why, Location Site) {
  return {Why.Why, Why.Text, decode(Why.Loc ? Why.Loc : Site), "", 0};
}

static Kind kindOf(const Outcome &O) {
  static constexpr std::array Silent{Kind::NotApplicable, Kind::Proved, Kind::Sampled,
                                     Kind::Undecided};
  return O.found() ? Kind::Finding : Silent[static_cast<size_t>(O.Is)];
}

/// Adds one caller's outcome.
static void combine(CheckVerdict &All, const Outcome &O, Location Site) {
  if (kindOf(O) > All.Result)
    All = {All.Check, kindOf(O), O.found() || !O.Why ? ReportedDoubt() : reported(O.Why, Site)};
}

static LaunchReport emptyReport(Location Site, const FileAnalysis &File) {
  LaunchReport Report;
  Report.Loc = decode(Site);
  Report.Verdicts.push_back({CommaCheckName.str(), Kind::NotApplicable, {}});
  for (const CheckInfo &Info : Checks)
    if (File.hasJudged(Info))
      Report.Verdicts.push_back({Info.Name.str(), Kind::NotApplicable, {}});
  return Report;
}

static LaunchReport lostReport(const LostLaunch &Lost, const FileAnalysis &File) {
  LaunchReport Report = emptyReport(Lost.Site, File);
  Report.Kernel = Lost.Kernel;
  Report.Grid = Report.Block = Report.Axes = "?";
  Report.Doubt = reported(Lost.Why, Lost.Site);
  for (CheckVerdict &V : Report.Verdicts)
    combine(V, Outcome::undecided(Lost.Why), Lost.Site);
  return Report;
}

LaunchReport reportUnparsedLaunch(clang::ASTContext &Context, clang::SourceLocation Loc,
                                  llvm::StringRef Kernel) {
  return lostReport({encode(Loc),
                     Kernel.empty() ? "?" : Kernel.str(),
                     {Reason::Unparsed, "some of the code failed to parse", encode(Loc)}},
                    FileAnalysis::of(Context));
}

/// How much one caller's verdict says: a finding more than a doubt, and a doubt more than silence.
static int weightOf(bool Found, bool Undecided) { return Found ? 2 : Undecided; }

static void add(LaunchReport &Report, const Launch &L, const Verdict &V, const FileAnalysis &File) {
  bool HasFinding = llvm::any_of(llvm::drop_begin(Report.Verdicts), [](const CheckVerdict &Own) {
    return Own.Result == Kind::Finding;
  });
  Doubt Open = V.undecided();
  if (Report.Kernel.empty() ||
      weightOf(V.foundAny(), bool(Open)) > weightOf(HasFinding, !Report.Decided)) {
    Report.Kernel = L.Kernel->Name;
    Report.Grid = toString(L.Grid.sizes());
    Report.Block = toString(L.Block.sizes());
    Report.Axes = L.Kernel->Unmodelled ? "?" : registerNames(L.Kernel->Reads & OnThread);
    Report.Decided = !Open;
    Report.Doubt = Open ? reported(Open, L.Site) : ReportedDoubt();
  }
  auto Next = Report.Verdicts.begin();
  if (!L.Commas.empty())
    Next->Result = Kind::Finding;
  // A launch that is wrong in one way has not been tried as it was meant.
  Outcome Outweighed =
      Outcome::undecided({Reason::OtherFinding, "another check reports this launch", L.Reported});
  bool Owned = false;
  for (const CheckInfo &Info : Checks) {
    if (!File.hasJudged(Info))
      continue;
    const Outcome &O = V[Info.Id];
    combine(*++Next, Owned && (O.found() || O.Is == Basis::Sampled) ? Outweighed : O, L.Site);
    Owned |= O.found();
  }
}

uint64_t dataBytesOf(clang::ASTContext &Context, llvm::StringRef Message) {
  return FileAnalysis::of(Context).DataBytes.lookup(Message);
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
      add(BySite[At], L, V, File);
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
