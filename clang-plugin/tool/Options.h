#ifndef DIMCHECK_TOOL_OPTIONS_H
#define DIMCHECK_TOOL_OPTIONS_H

#include <optional>
#include <string>
#include <vector>

namespace dimcheck::tool {

enum class Format { Text, Json, Sarif, GitHub };

/// The command line. docs/command.md describes each option.
struct Options {
  std::vector<std::string> Inputs;
  std::vector<std::string> CompilerFlags; ///< What follows `--`.
  std::string BuildDir;
  std::string Checks;
  std::string Baseline;
  std::string WriteBaseline;
  std::string WriteCompileCommands;
  std::string ChangedSince;
  std::string CudaPath;
  std::string SupportDir; ///< Of dialect's headers.
  Format Output = Format::Text;
  unsigned Jobs = 1;
  unsigned TimeLimit = 0;   ///< Seconds of CPU time for one file; 0 means none.
  unsigned MemoryLimit = 0; ///< MiB for one file; 0 means none.
  std::string MaxData;      ///< As it was written; empty leaves it to the configuration.
  double MinDecided = 0;    ///< In percent of the launches.
  bool Fix = false;
  bool Launches = false;
  bool ListChecks = false;
  bool WithDependents = false;
  bool NoCache = false;
  bool NoToolkit = false;
  bool Verbose = false;
};

/// Returns nothing after printing a usage error. Exits after --help and --version.
std::optional<Options> parseOptions(int Argc, const char *const *Argv);

} // namespace dimcheck::tool

#endif
