#include "dialect/ClangCommand.h"
#include "tool/Files.h"
#include "tool/Messages.h"
#include "tool/project/Configuration.h"
#include "tool/project/Libraries.h"
#include "tool/report/Baseline.h"
#include "tool/report/Fixes.h"
#include "tool/report/Output.h"
#include "tool/run/Run.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace dimcheck::tool {
namespace {

enum ExitStatus { Clean = 0, HasFindings = 1, Trouble = 2 };

Error exportDatabase(const Project &Sources, const Options &Opts) {
  std::string Path = Opts.WriteCompileCommands + "/compile_commands.json";
  if (!Opts.BuildDir.empty() && canonicalPath(Path) == canonicalPath(databasePath(Opts.BuildDir)))
    return createStringError("--write-compile-commands would overwrite the build's own database; "
                             "name another folder");
  std::vector<DatabaseEntry> Entries = Sources.HostEntries;
  for (const Unit &Source : Sources.Units) {
    if (!Source.Failure.empty())
      return createStringError("cannot translate the command for '" + Source.File +
                               "': " + Source.Failure);
    std::vector<std::string> Command = {"clang++"};
    Unit Portable = Source;
    dialect::limitToOldestClang(Portable.Flags);
    append_range(Command, clangFlags(withRealLibraries(Portable), Opts.SupportDir));
    Command.insert(Command.end(), {"-c", Source.File});
    Entries.push_back({sys::path::parent_path(Source.File).str(), Source.File, std::move(Command)});
  }
  if (Error Failure = writeDatabase(Path, Entries))
    return Failure;
  printNote("wrote " + counted(Entries.size(), "command", "commands") + " to '" + Path + "'");
  return Error::success();
}

Expected<std::optional<Baseline>> loadBaseline(StringRef Path) {
  if (Path.empty())
    return std::nullopt;
  return Baseline::read(Path);
}

/// The baseline that is about to be replaced, if there is one.
Expected<Baseline> loadOldBaseline(StringRef Path) {
  Expected<Baseline> Old = sys::fs::exists(Path) ? Baseline::read(Path) : Baseline();
  if (!Old)
    return createStringError(toString(Old.takeError()) + "; repair or remove it first");
  return Old;
}

Expected<Baseline> writeBaseline(StringRef Path, const Report &Results, const Baseline &Old,
                                 const PathNames &Names) {
  Baseline New = Baseline::record(Results, Names.baselineRoot(Path));
  uint64_t Kept = New.keepUnjudged(Old, Results, Names.baselineRoot(Path));
  if (Error Failure = replaceFile(Path, New.text()))
    return createStringError("cannot write the baseline '" + Path +
                             "': " + toString(std::move(Failure)));
  printNote("recorded " + counted(Results.Findings.size(), "finding", "findings") + " in '" + Path +
            "'");
  if (Kept > 0)
    printNote("kept " + counted(Kept, "entry", "entries") +
              " of the old baseline, for files that could not be analysed this time");
  return New;
}

PathNames namesFor(const Project &Sources, const Options &Opts) {
  StringRef Common = Sources.Folder;
  for (const std::string &Input : Opts.Inputs)
    if (std::string Path = canonicalPath(Input); isWithin(Common, Path))
      Common = commonPath(Common, Path);
  return {Opts.Inputs, Common};
}

void describeSetUp(const Project &Sources, const Options &Opts, const PathNames &Names) {
  if (any_of(Sources.Units, [](const Unit &Source) { return !Source.Toolkit; }))
    printNote("no CUDA toolkit: using built-in declarations, so files that use the toolkit's "
              "libraries are analysed in part");
  if (Opts.Verbose)
    for (const Unit &Source : Sources.Units)
      printNote("flags of '" + Names.shown(Source.File) +
                "': " + join(clangFlags(Source, Opts.SupportDir), " "));
}

/// Even the built-in declarations include the machine's C and C++ library.
void explainMissingLibrary(const Report &Results) {
  for (const FileResult &File : Results.Files)
    for (StringRef Header : {"cmath", "cstddef", "cstdlib", "math.h", "new", "stdlib.h"})
      if (is_contained(File.MissingHeaders, Header))
        return printError("this machine lacks the headers of the C++ library, such as <" + Header +
                          ">, without which little can be read; install g++ (gcc-c++ on Fedora, "
                          "gxx from conda-forge)");
}

/// False, after saying so, if too few launches are decided. A run with none has no such fault.
bool decidesEnough(const Report &Results, double MinPercent) {
  size_t All = Results.Launches.size(), Decided = All - Results.countUndecided();
  if (100.0 * double(Decided) >= MinPercent * double(All))
    return true;
  printError(formatv("{0} of {1} decided, which is less than --min-decided={2}; --launches says "
                     "why the others are not",
                     Decided, counted(All, "launch is", "launches are"), format("%g", MinPercent)));
  return false;
}

void writeOutput(const Report &Results, const PathNames &Names, const Options &Opts) {
  switch (Opts.Output) {
  case Format::Text:
    if (Opts.Launches)
      writeLaunches(Results, Names, outs());
    return writeText(Results, Names, outs());
  case Format::Json:
    return writeJson(Results, Names, Opts.Launches, outs());
  case Format::Sarif:
    return writeSarif(Results, Names, outs());
  case Format::GitHub:
    return writeGitHub(Results, Names, outs());
  }
}

/// False if a file could not be written.
bool fix(const Report &Results, const PathNames &Names) {
  FixOutcome Outcome = applyFixes(Results.Findings);
  for (const auto &[File, Reason] : Outcome.Failures)
    printError("cannot fix '" + Names.shown(File) + "': " + Reason);
  for (const std::string &File : Outcome.HardLinked)
    printNote("'" + Names.shown(File) + "' has hard links, which now have the fix too");
  printNote("applied " + counted(Outcome.Applied, "fix", "fixes") + " in " +
            counted(Outcome.FilesChanged, "file", "files"));
  if (Outcome.Overlapping > 0)
    printNote("left out " + counted(Outcome.Overlapping, "fix", "fixes") +
              " that overlapped others; run again");
  return Outcome.Failures.empty();
}

Expected<ExitStatus> check(const Project &Sources, const Options &Opts) {
  StringSet<> ChecksRun;
  for (const Unit &Source : Sources.Units)
    ChecksRun.insert_range(enabledChecks(Source.Tidy));
  if (ChecksRun.empty() && !Sources.Units.empty() && !Opts.Launches)
    return createStringError("no check is enabled");
  // Both are read before any time is spent on analysis.
  Expected<Baseline> Replaced = loadOldBaseline(Opts.WriteBaseline);
  if (!Replaced)
    return Replaced.takeError();
  std::optional<Baseline> Accepted;
  if (Error Failure = loadBaseline(Opts.Baseline).moveInto(Accepted))
    return Failure;
  PathNames Names = namesFor(Sources, Opts);
  describeSetUp(Sources, Opts, Names);

  Expected<std::vector<FileResult>> ByUnit = analyseProject(Sources, Opts);
  if (!ByUnit)
    return ByUnit.takeError();
  Report Results = mergeResults(std::move(*ByUnit));
  std::string BaselinePath = Opts.Baseline;
  if (!Opts.WriteBaseline.empty()) {
    BaselinePath = Opts.WriteBaseline;
    if (Error Failure = writeBaseline(BaselinePath, Results, *Replaced, Names).moveInto(Accepted))
      return Failure;
  }
  if (Accepted)
    Accepted->apply(Results, Names.baselineRoot(BaselinePath), ChecksRun);

  writeOutput(Results, Names, Opts);
  printGaps(Results, Names, Opts.Verbose);
  explainMissingLibrary(Results);
  bool FixFailed = Opts.Fix && !fix(Results, Names);
  bool IsDecided = decidesEnough(Results, Opts.MinDecided);
  outs().flush();
  (Opts.Output == Format::Text ? outs() : errs()) << summarise(Results) << '\n';
  if (FixFailed || !IsDecided || Results.hasUnexpectedFailure())
    return Trouble;
  return Results.Findings.empty() ? Clean : HasFindings;
}

Expected<ExitStatus> run(const Options &Opts) {
  if (Opts.ListChecks) {
    for (const std::string &Check : allChecks())
      outs() << left_justify(Check, 31) << ' ' << describeCheck(Check) << '\n';
    return Clean;
  }
  Expected<Project> Loaded = loadProject(Opts);
  if (!Loaded)
    return Loaded.takeError();
  // A large database takes long to free.
  const auto *Sources = new Project(std::move(*Loaded));
  BuryPointer(Sources);
  if (Opts.WriteCompileCommands.empty())
    return check(*Sources, Opts);
  if (Error Failure = exportDatabase(*Sources, Opts))
    return Failure;
  return Clean;
}

} // namespace
} // namespace dimcheck::tool

int main(int Argc, char **Argv) {
  using namespace dimcheck::tool;
  std::optional<Options> Opts = parseOptions(Argc, Argv);
  if (!Opts)
    return Trouble;
  Expected<ExitStatus> Status = run(*Opts);
  if (!Status) {
    printError(toString(Status.takeError()));
    return Trouble;
  }
  outs().flush();
  if (std::error_code Failure = outs().error()) {
    outs().clear_error();
    printError("cannot write the output: " + Failure.message());
    return Trouble;
  }
  return *Status;
}
