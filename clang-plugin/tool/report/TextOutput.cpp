#include "tool/Messages.h"
#include "tool/report/Output.h"
#include "tool/report/Tally.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"
#include <map>

using namespace llvm;

namespace dimcheck::tool {
namespace {

std::string expandTabs(StringRef Text) {
  std::string Result;
  for (char C : printable(Text))
    Result += C == '\t' ? std::string(8 - Result.size() % 8, ' ') : std::string(1, C);
  return Result;
}

void writeMessage(const Location &Where, StringRef Level, HighlightColor Colour, StringRef Message,
                  const PathNames &Names, raw_ostream &OS) {
  if (!Where.File.empty())
    WithColor(OS, raw_ostream::SAVEDCOLOR, /*Bold=*/true) << printable(Names.shown(Where)) << ": ";
  WithColor(OS, Colour) << Level << ": ";
  OS << printable(Message) << '\n';
  if (Where.LineText.empty())
    return;
  StringRef Line = Where.LineText;
  size_t Indent =
      expandTabs(Line.take_front(Where.Column - 1)).size() - (Where.Column - Where.Character);
  OS << format_decimal(Where.Line, 5) << " | " << expandTabs(Line) << "\n      | ";
  WithColor(OS.indent(Indent), raw_ostream::GREEN, /*Bold=*/true) << '^';
  OS << '\n';
}

void writeFix(const Finding &Found, const PathNames &Names, raw_ostream &OS) {
  // One corrected line says more than a list of insertions.
  std::map<std::pair<StringRef, unsigned>, std::vector<const Edit *>> ByLine;
  for (const Edit &Change : Found.Fix) {
    if (Change.Begin.Line != Change.End.Line || Change.Begin.LineText.empty())
      return;
    ByLine[{Change.Begin.File, Change.Begin.Line}].push_back(&Change);
  }
  for (const auto &[Place, Edits] : ByLine) {
    std::string Line = Edits.front()->Begin.LineText;
    for (const Edit *Change : reverse(Edits))
      Line.replace(Change->Begin.Column - 1, Change->Length, Change->Text);
    OS << "  fix | " << expandTabs(Line);
    if (Place.first != Found.Where.File || Place.second != Found.Where.Line)
      OS << "  (" << printable(Names.shown(Place.first)) << ':' << Place.second << ')';
    OS << '\n';
  }
}

std::string located(const Note &Error, const PathNames &Names) {
  return (Error.Where.File.empty() ? "" : Names.shown(Error.Where) + ": ") + Error.Message;
}

std::string located(const ReportedDoubt &Doubt, const PathNames &Names) {
  std::string Place =
      Doubt.File.empty() ? "" : " at " + Names.shown(Doubt.File) + ":" + std::to_string(Doubt.Line);
  return Doubt.Text + " [" + describe(Doubt.Why).Code.str() + Place + "]";
}

std::string basisOf(const CheckVerdict &Verdict, const PathNames &Names) {
  static constexpr std::array Clean{" (not applicable)", " (proved)", " (sampled)"};
  if (Verdict.Result == CheckVerdict::Kind::Undecided)
    return ": " + located(Verdict.Doubt, Names);
  return Verdict.Result == CheckVerdict::Kind::Finding ? ""
                                                       : Clean[static_cast<size_t>(Verdict.Result)];
}

/// How many launches each check could judge, if some could not judge them all.
std::string judgedLine(const Report &Results) {
  SmallVector<std::string> Counts;
  bool Open = false;
  for (const CheckTally &Tally : tallyChecks(Results)) {
    Open |= Tally[CheckVerdict::Kind::Undecided] > 0;
    Counts.push_back(StringRef(Tally.Check).split('-').second.str() + " " +
                     std::to_string(Tally.judged()));
  }
  return Open ? "dimcheck: launches judged: " + join(Counts, ", ") + "\n" : "";
}

/// Checking nothing must not pass in silence.
std::string adviceOn(const Report &Results) {
  if (2 * Results.countUndecided() <= Results.Launches.size())
    return "";
  const ReasonText &Commonest = describe(commonestDoubt(Results));
  return formatv("; most launches are undecided, most often because {0}: {1}", Commonest.Cause,
                 Commonest.Remedy);
}

} // namespace

StringRef nameOf(CheckVerdict::Kind Verdict) {
  switch (Verdict) {
  case CheckVerdict::Kind::NotApplicable:
  case CheckVerdict::Kind::Proved:
  case CheckVerdict::Kind::Sampled:
    return "clean";
  case CheckVerdict::Kind::Finding:
    return "finding";
  case CheckVerdict::Kind::Undecided:
    return "undecided";
  }
  llvm_unreachable("every verdict is listed");
}

void writeText(const Report &Results, const PathNames &Names, raw_ostream &OS) {
  for (const Finding &Found : Results.Findings) {
    writeMessage(Found.Where, levelOf(Found),
                 Found.IsError ? HighlightColor::Error : HighlightColor::Warning,
                 Found.Message + " [" + Found.Check + "]", Names, OS);
    writeFix(Found, Names, OS);
    for (const Note &Detail : Found.Notes)
      writeMessage(Detail.Where, "note", HighlightColor::Note, Detail.Message, Names, OS);
  }
}

void writeLaunches(const Report &Results, const PathNames &Names, raw_ostream &OS) {
  for (const auto &[Where, Site] : Results.Launches) {
    auto Field = [&](StringRef Name, StringRef Value) {
      OS << "  " << left_justify(Name, 15) << ' ' << printable(Value) << '\n';
    };
    OS << printable(Names.shown(Where) + ": launch of '" + Site.Kernel +
                    "': " + (Site.Decided ? "decided" : "undecided: " + located(Site.Doubt, Names)))
       << '\n';
    Field("grid", Site.Grid);
    Field("block", Site.Block);
    Field("kernel reads", Site.Axes);
    for (const CheckVerdict &Verdict : Site.Verdicts)
      Field(StringRef(Verdict.Check).split('-').second,
            nameOf(Verdict.Result).str() + basisOf(Verdict, Names));
  }
}

std::string explain(const FileResult &File, const PathNames &Names) {
  if (File.State == Status::Partial && !File.MissingHeaders.empty())
    return "missing " + join(File.MissingHeaders, ", ");
  if (File.ParseErrors.empty())
    return File.Reason;
  return File.Reason + ": " + located(File.ParseErrors.front(), Names);
}

void printGaps(const Report &Results, const PathNames &Names, bool Verbose) {
  std::map<StringRef, std::set<StringRef>> Includers;
  std::set<StringRef> Remarks;
  for (const FileResult &File : Results.Files) {
    for (StringRef Header : File.MissingHeaders)
      Includers[Header].insert(File.File);
    Remarks.insert(File.Remarks.begin(), File.Remarks.end());
  }
  for (StringRef Remark : Remarks)
    printNote(Remark);
  for (const auto &[Header, Files] : Includers)
    printNote("header '" + Header + "' not found, so '" + Names.shown(*Files.begin()) + "' " +
              (Files.size() == 1 ? "is" : "and " + std::to_string(Files.size() - 1) + " more are") +
              " analysed in part");
  if (!Includers.empty())
    printNote("give include folders after '--', as in '-- -Ipath', or use -p BUILD_DIR");

  for (const FileResult &File : Results.Files) {
    std::string Name = "'" + Names.shown(File.File) + "'";
    if (Results.ExpectedFailures.count(File.File))
      printNote(Name + " is not analysed, as the baseline records: " + explain(File, Names));
    else if (File.State == Status::Failed)
      printError(Name + " is not analysed: " + explain(File, Names));
    else if (File.State == Status::Partial && File.MissingHeaders.empty())
      printNote(Name + " is analysed in part: " + explain(File, Names));
    if (Verbose)
      for (const Note &Error : File.ParseErrors)
        printNote("parse error in " + Name + ": " + located(Error, Names));
  }
  for (const std::string &Entry : Results.Stale)
    printNote("stale baseline entry: " + Entry);
}

std::string summarise(const Report &Results) {
  std::string Findings = counted(Results.Findings.size(), "finding", "findings");
  if (!Results.Baselined.empty())
    Findings += " (and " + std::to_string(Results.Baselined.size()) + " in the baseline)";
  return judgedLine(Results) +
         formatv("dimcheck: {0}; {1} ({2} whole, {3} partial, {4} failed); {5} ({6} undecided)",
                 Findings, counted(Results.Files.size(), "file", "files"),
                 Results.countFiles(Status::Whole), Results.countFiles(Status::Partial),
                 Results.countFiles(Status::Failed),
                 counted(Results.Launches.size(), "launch", "launches"), Results.countUndecided())
             .str() +
         adviceOn(Results);
}

} // namespace dimcheck::tool
