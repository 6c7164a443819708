#include "tool/Options.h"
#include "analysis/facts/Settings.h"
#include "dialect/ClangCommand.h"
#include "tool/Messages.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace dimcheck::tool {
namespace {

cl::OptionCategory Category("dimcheck options");
const cl::cat Ours(Category);

cl::list<std::string> Inputs(cl::Positional, cl::desc("FILE|DIR... [-- FLAGS]"), Ours);
cl::opt<std::string> BuildDir("p", cl::value_desc("BUILD_DIR"), Ours,
                              cl::desc("Take files and flags from its compile_commands.json"));
cl::opt<std::string> Checks("checks", cl::value_desc("GLOBS"), Ours,
                            cl::desc("The checks to run, or with a leading '-' to leave out"));
cl::opt<bool> ListChecks("list-checks", cl::desc("List the checks and exit"), Ours);
cl::opt<bool> Fix("fix", cl::desc("Apply the fixes that findings offer"), Ours);
cl::opt<bool> Launches("launches", cl::desc("List each launch with its shape and verdicts"), Ours);
cl::opt<Format> Output("format", cl::desc("The format of standard output"), Ours,
                       cl::values(clEnumValN(Format::Text, "text", "like a compiler (default)"),
                                  clEnumValN(Format::Json, "json", "one JSON object"),
                                  clEnumValN(Format::Sarif, "sarif", "SARIF 2.1.0"),
                                  clEnumValN(Format::GitHub, "github", "workflow annotations")));
cl::opt<std::string> Baseline("baseline", cl::value_desc("FILE"), Ours,
                              cl::desc("Report only what this baseline does not record"));
cl::opt<std::string> WriteBaseline("write-baseline", cl::value_desc("FILE"), Ours,
                                   cl::desc("Record the findings and the files that fail"));
cl::opt<std::string> ChangedSince(
    "changed-since", cl::value_desc("REV"), Ours,
    cl::desc("Check only what changed since this Git revision, and what depends on it"));
cl::opt<bool> WithDependents("with-dependents", Ours,
                             cl::desc("Also check the files that depend on the named ones"));
cl::opt<std::string> MinDecided("min-decided", cl::value_desc("PERCENT"), Ours,
                                cl::desc("Fail if a smaller share of the launches is decided"));
cl::opt<std::string> MaxData("max-data", cl::value_desc("SIZE"), Ours,
                             cl::desc("Drop the size limits that take more data (default: 32GiB)"));
cl::opt<bool> NoCache("no-cache", cl::desc("Neither use nor keep results between runs"), Ours);
cl::opt<std::string> WriteCompileCommands(
    "write-compile-commands", cl::value_desc("DIR"), Ours,
    cl::desc("Write a compile database that clang-tidy accepts, and analyse nothing"));
cl::opt<std::string> CudaPath("cuda-path", cl::value_desc("DIR"), Ours,
                              cl::desc("The CUDA toolkit to use"));
cl::opt<bool> NoToolkit("no-toolkit", Ours,
                        cl::desc("Use built-in CUDA declarations even if there is a toolkit"));
cl::opt<unsigned> Jobs("j", cl::Prefix, cl::value_desc("N"), Ours,
                       cl::desc("Files to analyse at once (default: one for each core)"));
cl::opt<unsigned> TimeLimit("time-limit", cl::init(60), cl::value_desc("SECONDS"), Ours,
                            cl::desc("CPU time for one file (default: 60; 0: no limit)"));
cl::opt<unsigned> MemoryLimit("memory-limit", cl::init(4096), cl::value_desc("MIB"), Ours,
                              cl::desc("Memory for one file (default: 4096; 0: no limit)"));
cl::opt<bool> Verbose("verbose", cl::desc("Show each file's flags and parse errors"), Ours);

constexpr const char *Overview =
    "finds CUDA launches whose shape does not fit their kernel or their data\n\n"
    "Exits 0 when clean, 1 on findings, and 2 on a usage error, a file that it could not analyse,\n"
    "or too few launches decided.\n";

std::optional<double> parsePercent(StringRef Text) {
  double Percent = 0;
  Text.consume_back("%");
  bool IsValid = !Text.getAsDouble(Percent) && Percent >= 0 && Percent <= 100;
  return IsValid ? std::optional(Percent) : std::nullopt;
}

/// What is wrong with a command line that parsed, or empty.
std::string findMisuse() {
  for (const auto *Path : {&BuildDir, &Baseline, &WriteBaseline, &WriteCompileCommands, &CudaPath})
    if (Path->getNumOccurrences() && Path->empty())
      return ("the option '" + Path->ArgStr + "' needs a path").str();
  if (ChangedSince.getNumOccurrences() && ChangedSince.empty())
    return "the option 'changed-since' needs a revision";
  if (!ChangedSince.empty() && !WriteBaseline.empty())
    return "--write-baseline with --changed-since would drop the entries of the unchanged files";
  if (MinDecided.getNumOccurrences() && !parsePercent(MinDecided))
    return "--min-decided needs a percentage from 0 to 100, not '" + MinDecided + "'";
  if (MaxData.getNumOccurrences() && !parseDataSize(MaxData))
    return "--max-data needs a size such as 512MiB or 32GiB, not '" + MaxData + "'";
  if (Inputs.empty() && BuildDir.empty() && ChangedSince.empty() && !ListChecks)
    return "give files, folders or -p BUILD_DIR; --help lists the options";
  if (NoToolkit && !CudaPath.empty())
    return "--no-toolkit contradicts --cuda-path";
  if (Launches && Output != Format::Text && Output != Format::Json)
    return "--launches needs --format=text or --format=json";
  return "";
}

} // namespace

std::optional<Options> parseOptions(int Argc, const char *const *Argv) {
  const char *const *End = Argv + Argc;
  const char *const *Dashes = std::find(Argv, End, StringRef("--"));
  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << "dimcheck " DIMCHECK_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
  });
  if (!cl::ParseCommandLineOptions(static_cast<int>(Dashes - Argv), Argv, Overview, &errs()))
    return std::nullopt;
  if (std::string Misuse = findMisuse(); !Misuse.empty()) {
    printError(Misuse);
    return std::nullopt;
  }

  Options Result;
  Result.Inputs = Inputs;
  if (Inputs.empty() && BuildDir.empty())
    Result.Inputs = {"."};
  Result.CompilerFlags.assign(Dashes == End ? End : Dashes + 1, End);
  Result.BuildDir = BuildDir;
  Result.Checks = Checks;
  Result.Baseline = Baseline;
  Result.WriteBaseline = WriteBaseline;
  Result.WriteCompileCommands = WriteCompileCommands;
  Result.ChangedSince = ChangedSince;
  Result.MinDecided = parsePercent(MinDecided).value_or(0);
  Result.MaxData = MaxData;
  Result.CudaPath = CudaPath;
  Result.SupportDir = dialect::findSupportDir(Argv[0]);
  Result.Output = Output;
  Result.Jobs = hardware_concurrency(Jobs).compute_thread_count();
  Result.TimeLimit = TimeLimit;
  Result.MemoryLimit = MemoryLimit;
  Result.Fix = Fix;
  Result.Launches = Launches;
  Result.ListChecks = ListChecks;
  Result.WithDependents = WithDependents;
  Result.NoCache = NoCache;
  Result.NoToolkit = NoToolkit;
  Result.Verbose = Verbose;
  return Result;
}

} // namespace dimcheck::tool
