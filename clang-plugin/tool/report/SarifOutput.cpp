// Clang's SarifDocumentWriter needs a live SourceManager, and has neither fixes nor relative paths.

#include "tool/Files.h"
#include "tool/project/Configuration.h"
#include "tool/report/Baseline.h"
#include "tool/report/LineHash.h"
#include "tool/report/Output.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace dimcheck::tool {
namespace {

constexpr StringLiteral RootId = "%SRCROOT%";

std::string uriPath(StringRef Path) {
  std::string Result;
  for (char C : Path) {
    if (isAlnum(C) || StringRef("/-._~").contains(C))
      Result += C;
    else
      Result += "%" + toHex(StringRef(&C, 1));
  }
  return Result;
}

/// In a SARIF message, `[text](target)` is a link and `{0}` is a placeholder.
Object message(StringRef Text) {
  bool CouldLink = Text.contains("](");
  std::string Escaped;
  for (char C : asUtf8(Text)) {
    if (CouldLink && (C == '[' || C == ']' || C == '\\'))
      Escaped += '\\';
    Escaped.append(C == '{' || C == '}' ? 2 : 1, C);
  }
  return Object{{"text", std::move(Escaped)}};
}

/// The paragraph that opens the page of \p Check in docs/checks.
StringRef introduce(StringRef Check) {
  return StringSwitch<StringRef>(Check)
#include "CheckIntroductions.inc"
      .Default(describeCheck(Check));
}

Array rules() {
  Array Rules;
  for (const std::string &Check : allChecks()) {
    std::string Summary = describeCheck(Check).str() + ".";
    std::string Help = formatv("{0} See docs/checks/{1}.md in dimcheck. To silence one finding, "
                               "add // NOLINT({2}).",
                               Summary, StringRef(Check).split('-').second, Check);
    Rules.push_back(Object{{"id", Check},
                           {"shortDescription", message(Summary)},
                           {"fullDescription", message(introduce(Check))},
                           {"help", message(Help)},
                           {"defaultConfiguration", Object{{"level", "warning"}}}});
  }
  return Rules;
}

class SarifWriter {
public:
  explicit SarifWriter(const PathNames &Names) : Names(Names) {}

  Object run(const Report &Results) {
    // A finding in the baseline keeps its number, so that the others keep their fingerprints.
    for (const Finding &Found : Results.Baselined)
      fingerprint(Found);
    Array Findings;
    for (const Finding &Found : Results.Findings)
      Findings.push_back(result(Found));
    Object Driver{{"name", "dimcheck"}, {"version", DIMCHECK_VERSION}, {"rules", rules()}};
    Object Root{{"uri", "file://" + uriPath(Names.root().rtrim('/')) + "/"}};
    return Object{{"tool", Object{{"driver", std::move(Driver)}}},
                  {"originalUriBaseIds", Object{{RootId, std::move(Root)}}},
                  {"columnKind", "unicodeCodePoints"},
                  {"invocations", Array{invocation(Results)}},
                  {"results", std::move(Findings)},
                  {"properties", Object{{"files", Results.Files.size()},
                                        {"files_partial", Results.countFiles(Status::Partial)},
                                        {"files_failed", Results.countFiles(Status::Failed)},
                                        {"launches", Results.Launches.size()},
                                        {"launches_undecided", Results.countUndecided()}}}};
  }

private:
  Object artifact(StringRef File) const {
    if (!isWithin(File, Names.root()))
      return Object{{"uri", "file://" + uriPath(File)}};
    return Object{{"uri", uriPath(Names.inRepository(File))}, {"uriBaseId", RootId}};
  }

  Object location(const Location &Where) const {
    if (Where.File.empty())
      return {};
    Object Physical{{"artifactLocation", artifact(Where.File)}};
    if (Where.Line > 0)
      Physical["region"] = Object{{"startLine", Where.Line}, {"startColumn", Where.Character}};
    return Object{{"physicalLocation", std::move(Physical)}};
  }

  std::string fingerprint(const Finding &Found) {
    FindingKey Key = FindingKey::of(Found, Names.root());
    std::string Text = join_items('\n', Key.File, Key.Check, Key.Function, Key.Code);
    std::string Hash = toHex(SHA256::hash(arrayRefFromStringRef(Text)), /*LowerCase=*/true);
    return Hash.substr(0, 32) + ":" + utostr(++Occurrences[Key]);
  }

  std::string lineHash(const Location &Where) {
    auto [Entry, IsNew] = LineHashes.try_emplace(Where.File);
    if (IsNew)
      if (auto Buffer = expectedToOptional(readFile(Where.File)))
        Entry->second = hashLines((*Buffer)->getBuffer());
    return Where.Line - 1 < Entry->second.size() ? Entry->second[Where.Line - 1] : "";
  }

  Object fix(const Finding &Found) const {
    std::map<StringRef, Array> ByFile;
    for (const Edit &Change : Found.Fix)
      ByFile[Change.Begin.File].push_back(
          Object{{"deletedRegion", Object{{"startLine", Change.Begin.Line},
                                          {"startColumn", Change.Begin.Character},
                                          {"endLine", Change.End.Line},
                                          {"endColumn", Change.End.Character}}},
                 {"insertedContent", Object{{"text", asUtf8(Change.Text)}}}});
    Array Changes;
    for (auto &[File, Replacements] : ByFile)
      Changes.push_back(
          Object{{"artifactLocation", artifact(File)}, {"replacements", std::move(Replacements)}});
    return Object{{"description", message("Apply the fix of " + Found.Check)},
                  {"artifactChanges", std::move(Changes)}};
  }

  Object result(const Finding &Found) {
    Array Related;
    for (const Note &Detail : Found.Notes) {
      Object Place = location(Detail.Where);
      Place["id"] = Related.size() + 1;
      Place["message"] = message(Detail.Message);
      Related.push_back(std::move(Place));
    }
    Object Fingerprints{{"dimcheck/v1", fingerprint(Found)}};
    if (std::string Hash = lineHash(Found.Where); !Hash.empty())
      Fingerprints["primaryLocationLineHash"] = std::move(Hash);
    Object Result{{"ruleId", Found.Check},
                  {"ruleIndex", find(allChecks(), Found.Check) - allChecks().begin()},
                  {"level", levelOf(Found)},
                  {"message", message(Found.Message)},
                  {"locations", Array{location(Found.Where)}},
                  {"relatedLocations", std::move(Related)},
                  {"partialFingerprints", std::move(Fingerprints)}};
    if (!Found.Fix.empty())
      Result["fixes"] = Array{fix(Found)};
    return Result;
  }

  Object invocation(const Report &Results) const {
    Array Gaps;
    for (const FileResult &File : Results.Files) {
      if (File.State == Status::Whole)
        continue;
      bool Failed = File.State == Status::Failed;
      Location Where;
      Where.File = File.File;
      Gaps.push_back(Object{{"level", Failed ? "error" : "warning"},
                            {"message", message((Failed ? "not analysed: " : "analysed in part: ") +
                                                explain(File, Names))},
                            {"locations", Array{location(Where)}}});
    }
    return Object{{"executionSuccessful", !Results.hasUnexpectedFailure()},
                  {"toolExecutionNotifications", std::move(Gaps)}};
  }

  const PathNames &Names;
  std::map<FindingKey, unsigned> Occurrences;
  StringMap<std::vector<std::string>> LineHashes;
};

} // namespace

void writeSarif(const Report &Results, const PathNames &Names, raw_ostream &OS) {
  Array Runs;
  Runs.push_back(SarifWriter(Names).run(Results));
  Object Log{{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                         "sarif-schema-2.1.0.json"},
             {"version", "2.1.0"},
             {"runs", std::move(Runs)}};
  OS << formatv("{0:2}\n", json::Value(std::move(Log)));
}

} // namespace dimcheck::tool
