#include "tool/project/Project.h"
#include "dialect/ClangCommand.h"
#include "tool/Files.h"
#include "tool/Messages.h"
#include "tool/project/Configuration.h"
#include "tool/project/FolderWalk.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <map>

using namespace llvm;

namespace dimcheck::tool {
namespace {

bool isHostSource(StringRef File) {
  return is_contained({".c", ".cc", ".cpp", ".cxx"}, sys::path::extension(File));
}

bool hasLaunch(StringRef File) {
  auto Buffer = expectedToOptional(readFile(File));
  return Buffer && any_of(ArrayRef<StringRef>{"<<<", "<< <", "cudaLaunch"},
                          [&](StringRef Mark) { return (*Buffer)->getBuffer().contains(Mark); });
}

Error addFlags(Unit &Source, ArrayRef<std::string> Command, StringRef Directory) {
  return dialect::readBuildFlags(Command, Directory, *vfs::getRealFileSystem(), Source.Flags);
}

Unit unitFor(StringRef File, bool IsCuda = true) {
  Unit Source;
  Source.File = canonicalPath(File);
  Source.IsCuda = IsCuda;
  return Source;
}

class Loader {
public:
  Loader(const Options &Opts, Configuration &Config) : Opts(Opts), Config(Config) {}

  Expected<Project> load() {
    for (const std::string &Input : Opts.Inputs) {
      if (!sys::fs::exists(Input) && !sys::fs::is_symlink_file(Input))
        return createStringError("there is no file or folder '" + Input + "'");
      Inputs.push_back(canonicalPath(Input));
    }
    Result.Inference = std::make_unique<FlagInference>(Inputs, Opts.SupportDir);
    if (Opts.BuildDir.empty())
      collectFromInputs();
    else if (Error Failure = collectFromDatabase())
      return Failure;

    for (Unit &Source : Result.Units)
      if (Error Failure = prepare(Source))
        return Failure;
    for (const std::string &Header : Headers)
      if (!Result.Inference->isIncluded(canonicalPath(Header)) && hasLaunch(Header))
        if (Error Failure = prepare(Result.Units.emplace_back(unitFor(Header))))
          return Failure;
    for (Unit &Source : Result.Others)
      if (Error Failure = addCommonFlags(Source))
        return Failure;
    if (Result.Units.empty())
      return createStringError(Opts.BuildDir.empty()
                                   ? "no CUDA file found: a folder is searched for .cu files"
                                   : "no CUDA file found in the compile database");
    dropRepeats();
    return std::move(Result);
  }

private:
  void collectFromInputs() {
    for (const std::string &Input : Inputs) {
      if (!sys::fs::is_directory(Input)) {
        Result.Units.push_back(unitFor(Input));
        continue;
      }
      FolderContents Found = walkFolder(Input, Generated::Skip);
      for (const std::string &Link : Found.Loops)
        printNote("not following the symbolic link loop at '" + Link + "'");
      for (const auto &[Dir, Reason] : Found.Unreadable)
        Result.Units.emplace_back(unitFor(Dir)).Failure = Reason;
      for (const std::string &File : Found.Files) {
        if (sys::path::extension(File) == ".cu")
          Result.Units.push_back(unitFor(File));
        else if (sys::path::extension(File) == ".cuh")
          Headers.push_back(File);
        else if (isHostSource(File))
          Result.Others.push_back(unitFor(File, /*IsCuda=*/false));
      }
    }
  }

  Error collectFromDatabase() {
    Expected<std::vector<DatabaseEntry>> Entries = readDatabase(databasePath(Opts.BuildDir));
    if (!Entries)
      return Entries.takeError();
    for (const DatabaseEntry &Entry : *Entries) {
      Unit Source = unitFor(Entry.File);
      Source.FromDatabase = true;
      Source.BuildDir = Entry.Directory;
      Source.Failure = toString(addFlags(Source, Entry.Command, Entry.Directory));
      Source.IsCuda = Source.Flags.ForcesCuda || sys::path::extension(Entry.File) == ".cu" ||
                      (!Source.Failure.empty() && dialect::isNvccCommand(Entry.Command));
      if (!Source.IsCuda)
        Result.HostEntries.push_back(Entry);
      bool IsWanted = Inputs.empty() ||
                      any_of(Inputs, [&](StringRef Input) { return isWithin(Entry.File, Input); });
      if (Source.IsCuda && IsWanted)
        Result.Units.push_back(std::move(Source));
      else if (Source.IsCuda || isHostSource(Entry.File))
        Result.Others.push_back(std::move(Source));
    }
    for (const std::string &Input : Inputs)
      if (!sys::fs::is_directory(Input) &&
          none_of(Result.Units, [&](const Unit &Source) { return Source.File == Input; }))
        Result.Units.push_back(withBorrowedFlags(Input));
    return Error::success();
  }

  /// A file that the database lacks, such as a header, is read like the nearest one that it has.
  Unit withBorrowedFlags(StringRef File) const {
    Unit Source = unitFor(File);
    size_t Nearest = 0;
    for (const Unit &Known : concat<const Unit>(Result.Units, Result.Others)) {
      size_t Shared = commonPath(File, Known.File).size();
      if (Known.IsCuda && Known.FromDatabase && Shared > Nearest) {
        Nearest = Shared;
        Source.Flags = Known.Flags;
        Source.BuildDir = Known.BuildDir;
        Source.Failure = Known.Failure;
      }
    }
    return Source;
  }

  Error addCommonFlags(Unit &Source) {
    if (Error Failure = addFlags(Source, Opts.CompilerFlags, WorkingDir))
      return Failure;
    if (Opts.NoToolkit)
      return Error::success();
    const std::string &Hint = Opts.CudaPath.empty() ? Source.Flags.ToolkitHint : Opts.CudaPath;
    auto [Known, IsNew] = Toolkits.try_emplace(Hint);
    if (IsNew)
      Known->second = Opts.CudaPath.empty() ? dialect::findToolkit(Hint)
                                            : dialect::toolkitAt(canonicalPath(Hint));
    Source.Toolkit = Known->second;
    if (!Source.Toolkit && !Opts.CudaPath.empty())
      return createStringError("--cuda-path: there are no CUDA headers under '" + Hint + "'");
    return Error::success();
  }

  Error prepare(Unit &Source) {
    if (Error Failure = Config.optionsFor(Source.File).moveInto(Source.Tidy))
      return Failure;
    StringRef Directory = Source.BuildDir.empty() ? WorkingDir : Source.BuildDir;
    for (const auto &Extra : {Source.Tidy.ExtraArgsBefore, Source.Tidy.ExtraArgs})
      if (Error Failure = Extra ? addFlags(Source, *Extra, Directory) : Error::success())
        return Failure;
    if (Error Failure = addCommonFlags(Source))
      return Failure;
    Result.Inference->complete(Source);
    return Error::success();
  }

  void dropRepeats() {
    std::map<std::pair<std::string, std::vector<std::string>>, Unit> Distinct;
    for (Unit &Source : std::exchange(Result.Units, {})) {
      std::pair Identity(Source.File, clangFlags(Source, Opts.SupportDir));
      Distinct.try_emplace(std::move(Identity), std::move(Source));
    }
    for (auto &Entry : Distinct)
      Result.Units.push_back(std::move(Entry.second));
  }

  const Options &Opts;
  Configuration &Config;
  const std::string WorkingDir = canonicalPath(".");
  std::vector<std::string> Inputs;
  /// The .cuh files in the folders. One with launches is analysed alone if no unit includes it.
  std::vector<std::string> Headers;
  StringMap<std::optional<dialect::Toolkit>> Toolkits;
  Project Result;
};

} // namespace

Expected<Project> loadProject(const Options &Opts) {
  if (!sys::fs::is_directory(Opts.SupportDir))
    return createStringError("the installation is incomplete: '" + Opts.SupportDir +
                             "' is missing");
  Expected<std::unique_ptr<Configuration>> Config = Configuration::create(Opts.Checks);
  if (!Config)
    return Config.takeError();
  return Loader(Opts, **Config).load();
}

std::vector<std::string> clangFlags(const Unit &Source, StringRef SupportDir) {
  return Source.IsCuda ? dialect::cudaFlags(Source.Flags, Source.Toolkit, SupportDir)
                       : dialect::hostFlags(Source.Flags, Source.Toolkit, SupportDir);
}

} // namespace dimcheck::tool
