#include "tool/run/Run.h"
#include "tool/Messages.h"
#include "tool/run/PrecompiledHeaders.h"
#include "tool/run/Progress.h"
#include "tool/run/UnitAnalysis.h"
#include "tool/run/Wire.h"
#include "tool/run/Workers.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace dimcheck::tool {
namespace {

/// With fewer, a unit's first look into a C++ file may well be the run's only one.
constexpr size_t ManyUnits = 10;

FileResult failed(const Unit &Source, std::string Reason) {
  FileResult Result;
  Result.File = Source.File;
  Result.State = Status::Failed;
  Result.Reason = std::move(Reason);
  Result.FilesRead = Source.Includes.Files; // Or would have been.
  return Result;
}

FileResult failed(const Unit &Source, Error Death) {
  FileResult Result;
  handleAllErrors(std::move(Death), [&](const ErrorInfoBase &Cause) {
    Result = failed(Source, Cause.message());
    Result.WasCutShort = Cause.convertToErrorCode() == std::errc::interrupted;
  });
  return Result;
}

class Runner {
public:
  Runner(const Project &Sources, const Options &Opts, std::optional<Store> Entries)
      : Sources(Sources), Opts(Opts), Index(Sources),
        ForHost(Sources, planHostLayer, Opts.SupportDir, Sources.Units.size() < ManyUnits),
        ForCuda(Sources, planCudaLayer, Opts.SupportDir, /*FreeUses=*/1),
        RealLibraries(Sources, planLibraryLayer, Opts.SupportDir, /*FreeUses=*/0),
        Results(Sources.Units.size()), Bar(Results.size(), Progress::suitableStyle(), errs()) {
    if (Entries)
      Cache = std::make_unique<ResultCache>(std::move(*Entries), Sources, Opts, Index);
  }

  /// Takes what is known already, and returns the numbers of the other units.
  std::vector<size_t> recall() {
    std::vector<size_t> Unknown;
    for (auto [Number, Source] : enumerate(Sources.Units)) {
      if (!Source.Failure.empty())
        finish(Number, failed(Source, Source.Failure));
      else if (std::optional<std::string> Kept = Cache ? Cache->find(Source) : std::nullopt)
        finish(Number, decodeResult(*Kept));
      else
        Unknown.push_back(Number);
    }
    return Unknown;
  }

  void analyse(ArrayRef<size_t> Numbers) {
    // Few units need the index. It is built here so that no two workers build it.
    if (Numbers.size() > 1)
      Index.build();
    HeaderPlan Plan =
        planHeaders(map_to_vector<0>(Numbers, [&](size_t I) { return Sources.Units[I]; }));
    PrecompiledHeaders Headers(Plan, Opts.SupportDir, Cache.get());

    // The layers come first, so that a layer's number is also its job's.
    std::vector<Job> Jobs;
    Jobs.reserve(Plan.Layers.size() + Numbers.size());
    for (size_t Layer = 0; Layer < Plan.Layers.size(); ++Layer)
      Jobs.push_back(Headers.jobFor(Layer));
    for (auto [Number, Layer] : zip_equal(Numbers, Plan.LayerOfUnit)) {
      LayerOf[&Sources.Units[Number]] = Layer;
      Jobs.push_back(jobFor(Number, Headers, Layer));
    }
    runJobs(Jobs, {Opts.Jobs, Opts.TimeLimit, Opts.MemoryLimit});
    if (Cache)
      Cache->store().prune();
  }

  std::string describeCache(size_t Analysed) const {
    if (std::error_code Trouble = Cache->store().trouble())
      return "cannot write to the cache '" + Cache->store().folder().str() +
             "': " + Trouble.message();
    return "analysed " + counted(Analysed, "file", "files") + " that the cache lacked";
  }

  std::vector<FileResult> takeResults() { return std::move(Results); }

private:
  void finish(size_t Number, FileResult Result) {
    Results[Number] = std::move(Result);
    Bar.advance();
  }

  Job jobFor(size_t Number, const PrecompiledHeaders &Headers, std::optional<size_t> Layer) {
    const Unit &Source = Sources.Units[Number];
    auto Work = [this, &Source, &Headers] {
      // Its result depends on its text even if that is refused before it is parsed.
      observeFile(Source.File);
      auto Borrow = [this, &Source, &Headers](const Unit &Other, const Unit &Completed) {
        if (!Other.IsCuda)
          return ForHost.use(Completed);
        if (Other.Flags.BuiltInLibraries && !Completed.Flags.BuiltInLibraries)
          return RealLibraries.use(Completed);
        std::optional<size_t> Planned = LayerOf.lookup(&Other);
        return Planned || &Other == &Source ? Headers.use(Planned) : ForCuda.use(Completed);
      };
      auto Others = std::make_shared<OtherDefinitions>(Source, Index, *Sources.Inference,
                                                       Opts.SupportDir, Borrow);
      DefinitionFinder Finder{
          [Others](const auto &Wanted) { return Others->find(Wanted); },
          [Others](auto Called, auto Visit) { Others->visitCallers(Called, Visit); }};
      return encodeResult(analyseUnit(Source, Opts.SupportDir, Borrow, Finder));
    };
    auto Done = [this, &Source, Number](Expected<StringRef> Outcome) {
      if (!Outcome)
        return finish(Number, failed(Source, Outcome.takeError()));
      std::vector<StringRef> Parts = unpack(*Outcome);
      if (Cache)
        Cache->keep(Source, Parts[0], Parts[1]);
      finish(Number, decodeResult(Parts[0]));
    };
    return {observed(Work), Done, Layer};
  }

  const Project &Sources;
  const Options &Opts;
  DefinitionIndex Index;
  LateLayer ForHost, ForCuda, RealLibraries;
  std::unique_ptr<ResultCache> Cache;
  std::vector<FileResult> Results;
  DenseMap<const Unit *, std::optional<size_t>> LayerOf;
  Progress Bar;
};

} // namespace

Expected<std::vector<FileResult>> analyseProject(const Project &Sources, const Options &Opts) {
  std::optional<Store> Entries;
  if (!Opts.NoCache)
    if (Error Failure = Store::open().moveInto(Entries))
      return Failure;
  auto Run = std::make_unique<Runner>(Sources, Opts, std::move(Entries));
  std::vector<size_t> Unknown = Run->recall();
  if (!Unknown.empty())
    Run->analyse(Unknown);
  std::vector<FileResult> Results = Run->takeResults();
  std::string CacheNote = Opts.Verbose && !Opts.NoCache ? Run->describeCache(Unknown.size()) : "";
  Run.reset(); // Clears the progress line.
  if (!CacheNote.empty())
    printNote(CacheNote);
  return Results;
}

} // namespace dimcheck::tool
