#include "tool/Files.h"
#include "tool/report/Output.h"
#include "tool/report/Tally.h"

using namespace llvm;

namespace dimcheck::tool {
namespace {

constexpr int FormatVersion = 1;

/// Streams, so that memory does not grow with the number of launches.
class JsonWriter {
public:
  JsonWriter(const PathNames &Names, raw_ostream &OS) : Names(Names), Json(OS, 2) {}

  void write(const Report &Results, bool WithLaunches) {
    Json.object([&] {
      Json.attribute("version", FormatVersion);
      list("findings", Results.Findings);
      list("files", Results.Files);
      if (WithLaunches)
        list("launches", Results.Launches);
      Json.attribute("stale_baseline_entries", json::Array(Results.Stale));
      Json.attributeObject("summary", [&] {
        Json.attribute("files", Results.Files.size());
        Json.attribute("files_partial", Results.countFiles(Status::Partial));
        Json.attribute("files_failed", Results.countFiles(Status::Failed));
        Json.attribute("launches", Results.Launches.size());
        Json.attribute("launches_undecided", Results.countUndecided());
        Json.attribute("findings", Results.Findings.size());
        Json.attribute("findings_baselined", Results.Baselined.size());
        list("checks", tallyChecks(Results));
      });
    });
  }

private:
  void text(StringRef Key, StringRef Value) { Json.attribute(Key, asUtf8(Value)); }

  template <typename T> void list(StringRef Key, const std::vector<T> &Items) {
    Json.attributeArray(Key, [&] {
      for (const T &Item : Items)
        Json.object([&] { fields(Item); });
    });
  }

  void fields(const Location &Where) {
    text("file", Names.shown(Where.File));
    Json.attribute("line", Where.Line);
    Json.attribute("column", Where.Column);
  }

  void fields(const Note &Detail) {
    fields(Detail.Where);
    text("message", Detail.Message);
  }

  void fields(const Edit &Change) {
    fields(Change.Begin);
    Json.attribute("offset", Change.Offset);
    Json.attribute("length", Change.Length);
    text("text", Change.Text);
  }

  void fields(const Finding &Found) {
    text("check", Found.Check);
    fields(Found.Where);
    text("message", Found.Message);
    text("level", levelOf(Found));
    list("notes", Found.Notes);
    list("fix", Found.Fix);
  }

  void fields(const FileResult &File) {
    text("file", Names.shown(File.File));
    if (File.State == Status::Whole)
      return text("status", "whole");
    text("status", File.State == Status::Partial ? "partial" : "failed");
    text("reason", explain(File, Names));
  }

  void fields(const ReportedDoubt &Doubt) {
    if (Doubt.Why == Reason::None)
      return;
    text("reason", Doubt.Text);
    text("reason_code", describe(Doubt.Why).Code);
    if (Doubt.File.empty())
      return;
    text("reason_file", Names.shown(Doubt.File));
    Json.attribute("reason_line", Doubt.Line);
  }

  void fields(const CheckTally &Tally) {
    using Kind = CheckVerdict::Kind;
    text("check", Tally.Check);
    Json.attribute("finding", Tally[Kind::Finding]);
    Json.attribute("proved", Tally[Kind::Proved]);
    Json.attribute("sampled", Tally[Kind::Sampled]);
    Json.attribute("not_applicable", Tally[Kind::NotApplicable]);
    Json.attribute("undecided", Tally[Kind::Undecided]);
  }

  void fields(const CheckVerdict &Verdict) {
    text("check", Verdict.Check);
    text("verdict", nameOf(Verdict.Result));
    if (Verdict.Result == CheckVerdict::Kind::Proved)
      Json.attribute("proved", true);
    fields(Verdict.Doubt);
  }

  void fields(const Launch &Site) {
    fields(Site.Where);
    text("kernel", Site.Report.Kernel);
    text("grid", Site.Report.Grid);
    text("block", Site.Report.Block);
    text("axes", Site.Report.Axes);
    Json.attribute("decided", Site.Report.Decided);
    fields(Site.Report.Doubt);
    list("verdicts", Site.Report.Verdicts);
  }

  const PathNames &Names;
  json::OStream Json;
};

} // namespace

void writeJson(const Report &Results, const PathNames &Names, bool WithLaunches, raw_ostream &OS) {
  JsonWriter(Names, OS).write(Results, WithLaunches);
  OS << '\n';
}

} // namespace dimcheck::tool
