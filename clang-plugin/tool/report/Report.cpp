#include "tool/report/Report.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include <map>

using namespace llvm;

namespace dimcheck::tool {
namespace {

/// A place, a name, and a number that tells apart the items of one macro use.
using Identity = std::tuple<std::string, unsigned, unsigned, std::string, unsigned>;

/// Gives the items of one unit the identities under which other units report them too.
class Numbering {
public:
  Identity next(const Location &Where, const std::string &Name) {
    Identity Result(Where.File, Where.Line, Where.Column, Name, 0);
    unsigned Earlier = Counts[Result]++;
    std::get<4>(Result) = Earlier;
    return Result;
  }

private:
  std::map<Identity, unsigned> Counts;
};

/// A unit that never calls or instantiates a header's launch learns less about it than one that
/// does.
auto knowledge(const LaunchReport &Report) {
  auto IsFinding = [](const CheckVerdict &V) { return V.Result == CheckVerdict::Kind::Finding; };
  return std::pair(any_of(Report.Verdicts, IsFinding), Report.Decided);
}

/// A .cu file written to be included often does not parse alone. The files that include it have
/// then analysed it, as well as they could analyse themselves.
void deferToIncluders(std::vector<FileResult> &Results) {
  StringMap<const FileResult *> BestIncluder;
  for (const FileResult &Result : Results) {
    for (const std::string &Path : Result.FilesRead) {
      const FileResult *&Best = BestIncluder[Path];
      if (Path != Result.File && (!Best || Result.State < Best->State))
        Best = &Result;
    }
  }
  for (FileResult &Result : Results) {
    const FileResult *Includer = BestIncluder.lookup(Result.File);
    if (!Includer || Includer->State == Status::Failed || Result.ParseErrors.empty() ||
        !Result.MissingHeaders.empty())
      continue;
    Result.State = Includer->State;
    Result.Reason = Includer->Reason;
    Result.MissingHeaders = Includer->MissingHeaders;
    Result.ParseErrors = Includer->ParseErrors;
    Result.Findings.clear();
    Result.Launches.clear();
  }
}

void mergeFile(std::vector<FileResult> &Files, FileResult Result) {
  if (Files.empty() || Files.back().File != Result.File) {
    Files.push_back(std::move(Result));
    return;
  }
  if (Result.State > Files.back().State)
    std::swap(Result, Files.back());
  append_range(Files.back().MissingHeaders, Result.MissingHeaders);
  append_range(Files.back().FilesRead, Result.FilesRead);
}

} // namespace

size_t Report::countFiles(Status State) const {
  return count_if(Files, [&](const FileResult &File) { return File.State == State; });
}

size_t Report::countUndecided() const {
  return count_if(Launches, [](const Launch &Site) { return !Site.Report.Decided; });
}

bool Report::hasUnexpectedFailure() const {
  return countFiles(Status::Failed) > ExpectedFailures.size();
}

Report mergeResults(std::vector<FileResult> Results) {
  deferToIncluders(Results);
  Report Merged;
  std::map<Identity, Finding> Findings;
  std::map<Identity, Launch> Launches;
  for (FileResult &Result : Results) {
    Numbering Numbers;
    for (const Finding &Found : std::exchange(Result.Findings, {})) {
      Finding &Kept =
          Findings.try_emplace(Numbers.next(Found.Where, Found.Check), Found).first->second;
      // A fix must be safe for every file that includes it.
      if (Found.Fix.empty() && !Kept.Fix.empty())
        Kept = Found;
    }
    for (const Launch &Site : std::exchange(Result.Launches, {})) {
      Launch &Kept = Launches.try_emplace(Numbers.next(Site.Where, ""), Site).first->second;
      if (knowledge(Site.Report) > knowledge(Kept.Report))
        Kept = Site;
    }
    mergeFile(Merged.Files, std::move(Result));
  }
  // Size limits come last, the one that the least data reaches first.
  std::multimap<decltype(Finding::DataBytes), Finding *> ByData;
  for (auto &Entry : Findings)
    ByData.emplace(Entry.second.DataBytes, &Entry.second);
  for (Finding *Found : make_second_range(ByData))
    Merged.Findings.push_back(std::move(*Found));
  for (auto &Entry : Launches)
    Merged.Launches.push_back(std::move(Entry.second));
  return Merged;
}

} // namespace dimcheck::tool
