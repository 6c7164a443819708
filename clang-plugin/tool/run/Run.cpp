#include "tool/run/Run.h"
#include "tool/Messages.h"
#include "tool/cache/ResultCache.h"
#include "tool/run/HeaderPlan.h"
#include "tool/run/Progress.h"
#include "tool/run/UnitAnalysis.h"
#include "tool/run/Wire.h"
#include "tool/run/Workers.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/BuryPointer.h"

using namespace llvm;

namespace dimcheck::tool {
namespace {

/// Makes a job's work return two parts: its own bytes, and the log of what it observed.
std::function<std::string()> observed(std::function<std::string()> Work) {
  return [Work = std::move(Work)] {
    forgetObservations();
    std::string Bytes = Work();
    return pack({Bytes, observationLog()});
  };
}

/// The layers of a plan as they get built. A layer that fails to build is merely not used.
class PrecompiledHeaders {
public:
  PrecompiledHeaders(const HeaderPlan &Plan, StringRef SupportDir, ResultCache *Cache)
      : Plan(Plan), SupportDir(SupportDir), Cache(Cache), Files(Plan.Layers.size()),
        Layers(Plan.Layers.size()) {}

  /// The path of \p Layer or else of its nearest parent that was built, or empty. The worker that
  /// asks then depends on all that was read to build it.
  std::string use(std::optional<size_t> Layer) const {
    if (!Layer || Layers[*Layer].Path.empty())
      return "";
    observe({Observation::Shared, Layers[*Layer].LogKey, /*Answer=*/1});
    return Layers[*Layer].Path;
  }

  const HeaderPlan &plan() const { return Plan; }

  Job jobFor(size_t Index) {
    const HeaderLayer &Layer = Plan.Layers[Index];
    auto Work = [this, Index, &Layer]() -> std::string {
      std::string Text;
      for (const std::string &Header : Layer.Headers)
        Text += "#include <" + Header + ">\n";
      Unit Source = Layer.Source;
      Source.File = SupportDir.str() + "/precompiled-" + std::to_string(Index) +
                    (Source.IsCuda ? ".cu" : ".cpp");
      auto Ast = std::make_unique<Parse>(Source, SupportDir, use(Layer.Parent));
      std::string Bytes = Ast->precompile(Text);
      BuryPointer(std::move(Ast));
      return !Bytes.empty() && Files[Index].write(Bytes) ? Files[Index].path() : "";
    };
    auto Done = [this, Index, &Layer](Expected<StringRef> Outcome) {
      std::vector<StringRef> Parts = unpack(expectedToOptional(std::move(Outcome)).value_or(""));
      if (!Parts.empty() && !Parts[0].empty())
        Layers[Index] = {Parts[0].str(), Cache ? Cache->share(Parts[1]) : ""};
      else if (Layer.Parent)
        Layers[Index] = Layers[*Layer.Parent];
    };
    return {observed(Work), Done, Layer.Parent};
  }

private:
  struct Built {
    std::string Path;
    std::string LogKey;
  };

  const HeaderPlan &Plan;
  StringRef SupportDir;
  ResultCache *Cache;
  std::vector<ScratchFile> Files;
  std::vector<Built> Layers;
};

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
      : Sources(Sources), Opts(Opts), Index(Sources), Results(Sources.Units.size()),
        Bar(Results.size(), Progress::suitableStyle(), errs()) {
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
    Index.build();
    HeaderPlan Plan =
        planHeaders(map_to_vector<0>(Numbers, [&](size_t I) { return Sources.Units[I]; }));
    planHostLayer(Sources, Plan);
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
    auto Work = [this, &Source, &Headers, Layer] {
      // Its result depends on its text even if that is refused before it is parsed.
      observeFile(Source.File);
      auto Borrow = [this, &Headers](const Unit &Other, const Unit &Completed) {
        return Headers.use(Other.IsCuda ? LayerOf.lookup(&Other)
                                        : Headers.plan().layerOfOther(Completed));
      };
      auto Others = std::make_shared<OtherDefinitions>(Source, Index, *Sources.Inference,
                                                       Opts.SupportDir, Borrow);
      DefinitionFinder Finder{
          [Others](const auto &Wanted) { return Others->find(Wanted); },
          [Others](auto Called, auto Visit) { Others->visitCallers(Called, Visit); }};
      return encodeResult(analyseUnit(Source, Opts.SupportDir, Headers.use(Layer), Finder));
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
