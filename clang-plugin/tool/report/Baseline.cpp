#include "tool/report/Baseline.h"
#include "tool/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace dimcheck::tool {
namespace {

/// Each says that the launch's threads do not fit its kernel's data.
constexpr StringLiteral CoverageChecks[] = {"dimcheck-missing-axis", "dimcheck-index-formula",
                                            "dimcheck-grid-coverage"};

constexpr int64_t Version = 1;

struct Entry {
  FindingKey Key;
  uint64_t Count = 0;
};

bool fromJSON(const json::Value &Json, Entry &Result, json::Path Where) {
  json::ObjectMapper Fields(Json, Where);
  return Fields && Fields.map("file", Result.Key.File) && Fields.map("check", Result.Key.Check) &&
         Fields.map("function", Result.Key.Function) && Fields.map("code", Result.Key.Code) &&
         Fields.map("count", Result.Count);
}

std::string storedPath(StringRef File, StringRef Root) { return asUtf8(relativePath(File, Root)); }

FindingKey withoutFolder(FindingKey Key) {
  Key.File = sys::path::filename(Key.File).str();
  return Key;
}

bool take(std::map<FindingKey, uint64_t> &Counts, const FindingKey &Key) {
  auto Found = Counts.find(Key);
  if (Found == Counts.end() || Found->second == 0)
    return false;
  --Found->second;
  return true;
}

} // namespace

FindingKey FindingKey::of(const Finding &Found, StringRef Root) {
  std::string Code;
  StringRef Line = Found.Where.LineText;
  copy_if(Line.take_front(Line.find("//", Found.Where.Column)), std::back_inserter(Code),
          [](char C) { return !isSpace(C); });
  return {storedPath(Found.Where.File, Root), Found.Check, asUtf8(Found.Function), asUtf8(Code)};
}

Baseline Baseline::record(const Report &Results, StringRef Root) {
  Baseline Recorded;
  for (const Finding &Found : Results.Findings)
    ++Recorded.Counts[FindingKey::of(Found, Root)];
  for (const FileResult &File : Results.Files)
    if (File.State == Status::Failed && !File.WasCutShort)
      Recorded.FailedFiles.insert(storedPath(File.File, Root));
  return Recorded;
}

uint64_t Baseline::keepUnjudged(const Baseline &Old, const Report &Results, StringRef Root) {
  StringSet<> Failed, Unjudged;
  for (const FileResult &File : Results.Files) {
    if (File.State != Status::Failed)
      continue;
    std::string Stored = storedPath(File.File, Root);
    if (Old.FailedFiles.count(Stored))
      FailedFiles.insert(Stored);
    else
      Failed.insert(Stored);
    Unjudged.insert(Stored);
    for (const std::string &Path : File.FilesRead)
      Unjudged.insert(storedPath(Path, Root));
  }
  uint64_t Kept = 0;
  for (const auto &[Key, Count] : Old.Counts) {
    if (Count == 0 || !Unjudged.contains(Key.File) || Counts[Key] >= Count)
      continue;
    Kept += Count - std::exchange(Counts[Key], Count);
    if (Failed.contains(Key.File))
      FailedFiles.erase(Key.File);
  }
  return Kept;
}

Expected<Baseline> Baseline::parse(StringRef Text) {
  Expected<json::Value> Json = parseJson(Text);
  if (!Json)
    return Json.takeError();
  json::Path::Root Root("baseline");
  json::ObjectMapper Fields(*Json, Root);
  int64_t Stated = 0;
  if (!Fields || !Fields.map("version", Stated))
    return Root.getError();
  if (Stated != Version)
    return createStringError("it has version " + Twine(Stated) + ", and this dimcheck reads " +
                             Twine(Version));
  std::vector<Entry> Entries;
  std::vector<std::string> Failed;
  if (!Fields.map("findings", Entries) || !Fields.map("failed_files", Failed))
    return Root.getError();
  Baseline Parsed;
  for (const Entry &Item : Entries)
    Parsed.Counts[Item.Key] += Item.Count;
  Parsed.FailedFiles.insert(Failed.begin(), Failed.end());
  return Parsed;
}

Expected<Baseline> Baseline::read(StringRef Path) {
  Expected<std::unique_ptr<MemoryBuffer>> Buffer = readFile(Path, MaxJsonBytes);
  Expected<Baseline> Parsed = Buffer ? parse((*Buffer)->getBuffer()) : Buffer.takeError();
  if (!Parsed)
    return createStringError("cannot read the baseline '" + Path +
                             "': " + toString(Parsed.takeError()));
  return Parsed;
}

std::string Baseline::text() const {
  json::Array Findings;
  for (const auto &[Key, Count] : Counts)
    Findings.push_back(json::Object{{"file", Key.File},
                                    {"check", Key.Check},
                                    {"function", Key.Function},
                                    {"code", Key.Code},
                                    {"count", Count}});
  return formatv("{0:2}\n", json::Value(json::Object{{"version", Version},
                                                     {"findings", std::move(Findings)},
                                                     {"failed_files", json::Array(FailedFiles)}}));
}

void Baseline::apply(Report &Results, StringRef Root, const StringSet<> &ChecksRun) const {
  auto IsGone = [&](StringRef File) { return !sys::fs::exists(Root + "/" + File); };
  // The entries of a file that is gone follow it to another folder.
  std::map<FindingKey, uint64_t> Left = Counts;
  std::multimap<FindingKey, FindingKey> Moved;
  for (const auto &[Key, Count] : Counts)
    if (IsGone(Key.File))
      Moved.emplace(withoutFolder(Key), Key);
  for (Finding &Found : std::exchange(Results.Findings, {})) {
    FindingKey Key = FindingKey::of(Found, Root);
    bool IsKnown =
        take(Left, Key) || any_of(make_range(Moved.equal_range(withoutFolder(Key))),
                                  [&](const auto &Old) { return take(Left, Old.second); });
    (IsKnown ? Results.Baselined : Results.Findings).push_back(std::move(Found));
  }
  // A launch gets one warning, and a later release may give it from another check.
  for (Finding &Found : std::exchange(Results.Findings, {})) {
    FindingKey Key = FindingKey::of(Found, Root);
    bool IsKnown =
        is_contained(CoverageChecks, Key.Check) && any_of(CoverageChecks, [&](StringRef Check) {
          Key.Check = Check;
          return ChecksRun.contains(Check) && take(Left, Key);
        });
    (IsKnown ? Results.Baselined : Results.Findings).push_back(std::move(Found));
  }

  StringSet<> Read;
  for (const FileResult &File : Results.Files) {
    if (File.State != Status::Failed)
      for (const std::string &Path : File.FilesRead)
        Read.insert(storedPath(Path, Root));
    else if (FailedFiles.count(storedPath(File.File, Root)))
      Results.ExpectedFailures.insert(File.File);
  }
  for (const auto &[Key, Count] : Left)
    if (Count > 0 &&
        (IsGone(Key.File) || (Read.contains(Key.File) && ChecksRun.contains(Key.Check))))
      Results.Stale.push_back(Key.File + ": " + Key.Check + " at '" + Key.Code + "'");
  for (const std::string &File : FailedFiles)
    if (!Results.ExpectedFailures.count(canonicalPath(Root + "/" + File)) &&
        (IsGone(File) || Read.contains(File)))
      Results.Stale.push_back(File + ": no longer fails");
}

} // namespace dimcheck::tool
