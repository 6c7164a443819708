#include "tool/run/Run.h"
#include "tool/run/Definitions.h"
#include "tool/run/HeaderPlan.h"
#include "tool/run/UnitAnalysis.h"
#include "tool/run/Wire.h"
#include "tool/run/Workers.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace dimcheck::tool {
namespace {

class Progress {
public:
  explicit Progress(size_t Total) : Total(Total) { show(); }
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress() {
    if (IsVisible)
      errs() << "\r\x1B[K";
  }
  void advance() {
    ++Done;
    show();
  }

private:
  void show() const {
    if (IsVisible)
      errs() << "\rdimcheck: " << Done << " of " << Total << " files";
  }

  const bool IsVisible = sys::Process::StandardErrIsDisplayed();
  size_t Total;
  size_t Done = 0;
};

/// The layers of a plan as they get built. A layer that fails to build is merely not used.
class PrecompiledHeaders {
public:
  PrecompiledHeaders(const HeaderPlan &Plan, StringRef SupportDir)
      : Plan(Plan), SupportDir(SupportDir), Files(Plan.Layers.size()), Paths(Plan.Layers.size()) {}

  /// The path of \p Layer or else of its nearest parent that was built, or empty.
  StringRef pathOf(std::optional<size_t> Layer) const {
    return Layer ? Paths[*Layer] : StringRef();
  }

  Job jobFor(size_t Index) {
    const HeaderLayer &Layer = Plan.Layers[Index];
    auto Work = [this, Index, &Layer]() -> std::string {
      std::string Text;
      for (const std::string &Header : Layer.Headers)
        Text += "#include <" + Header + ">\n";
      Unit Source = Layer.Source;
      Source.File = SupportDir.str() + "/precompiled-" + std::to_string(Index) + ".cu";
      auto Ast = std::make_unique<Parse>(Source, SupportDir, pathOf(Layer.Parent));
      std::string Bytes = Ast->precompile(Text);
      BuryPointer(std::move(Ast));
      return !Bytes.empty() && Files[Index].write(Bytes) ? Files[Index].path() : "";
    };
    auto Done = [this, Index, &Layer](Expected<StringRef> Outcome) {
      StringRef Path = expectedToOptional(std::move(Outcome)).value_or("");
      Paths[Index] = Path.empty() ? pathOf(Layer.Parent) : Path;
    };
    return {Work, Done, Layer.Parent};
  }

private:
  const HeaderPlan &Plan;
  StringRef SupportDir;
  std::vector<ScratchFile> Files;
  std::vector<std::string> Paths;
};

FileResult failed(const Unit &Source, std::string Reason) {
  FileResult Result;
  Result.File = Source.File;
  Result.State = Status::Failed;
  Result.Reason = std::move(Reason);
  return Result;
}

} // namespace

std::vector<FileResult> analyseProject(const Project &Sources, const Options &Opts) {
  Progress Bar(Sources.Units.size());
  DefinitionIndex Index(Sources);
  HeaderPlan Plan = planHeaders(Sources.Units);
  PrecompiledHeaders Headers(Plan, Opts.SupportDir);

  // The layers come first, so that a layer's number is also its job's.
  std::vector<Job> Jobs;
  Jobs.reserve(Plan.Layers.size() + Sources.Units.size());
  for (size_t Layer = 0; Layer < Plan.Layers.size(); ++Layer)
    Jobs.push_back(Headers.jobFor(Layer));

  std::vector<FileResult> Results(Sources.Units.size());
  for (size_t I = 0; I < Results.size(); ++I) {
    const Unit &Source = Sources.Units[I];
    if (!Source.Failure.empty()) {
      Results[I] = failed(Source, Source.Failure);
      Bar.advance();
      continue;
    }
    auto Work = [&, I] {
      auto Others =
          std::make_shared<OtherDefinitions>(Source, Index, *Sources.Inference, Opts.SupportDir);
      auto Finder = [Others](const clang::FunctionDecl &Wanted) { return Others->find(Wanted); };
      return encodeResult(
          analyseUnit(Source, Opts.SupportDir, Headers.pathOf(Plan.LayerOfUnit[I]), Finder));
    };
    auto Done = [&, I](Expected<StringRef> Bytes) {
      Results[I] = Bytes ? decodeResult(*Bytes) : failed(Source, toString(Bytes.takeError()));
      Bar.advance();
    };
    Jobs.push_back({Work, Done, Plan.LayerOfUnit[I]});
  }
  runJobs(Jobs, {Opts.Jobs, Opts.TimeLimit, Opts.MemoryLimit});
  return Results;
}

} // namespace dimcheck::tool
