#include "tool/project/Project.h"
#include "dialect/ClangCommand.h"
#include "tool/Files.h"
#include "tool/Messages.h"
#include "tool/project/Configuration.h"
#include "tool/project/Dependents.h"
#include "tool/project/FileKinds.h"
#include "tool/project/FolderWalk.h"
#include "tool/project/Git.h"
#include "tool/project/ImpliedPaths.h"
#include "tool/project/Selection.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <map>

using namespace llvm;

namespace dimcheck::tool {
namespace {

/// A repository can be a whole home folder.
constexpr size_t MaxProjectFiles = 200000;

Error addFlags(Unit &Source, ArrayRef<std::string> Command, StringRef Directory) {
  return dialect::readBuildFlags(Command, Directory, *vfs::getRealFileSystem(), Source.Flags);
}

Unit unitAt(std::string CanonicalPath, bool IsCuda) {
  Unit Source;
  Source.File = std::move(CanonicalPath);
  Source.IsCuda = IsCuda;
  return Source;
}

Unit unitFor(StringRef File, bool IsCuda = true) { return unitAt(canonicalPath(File), IsCuda); }

class Loader {
public:
  Loader(const Options &Opts, Configuration &Config) : Opts(Opts), Config(Config) {}

  Expected<Project> load() {
    if (Error Failure = sortInputs(Opts).moveInto(Named))
      return Failure;
    Result.Inference = std::make_unique<FlagInference>(Inputs, Opts.SupportDir);
    if (Opts.BuildDir.empty())
      collectFromInputs();
    else if (Error Failure = collectFromDatabase())
      return Failure;

    for (Unit &Source : Result.Units)
      if (Error Failure = prepare(Source))
        return Failure;
    for (const std::string &Header : Headers)
      if (!Result.Inference->isIncluded(followLink(Header)) &&
          (StringRef(Header).ends_with(".cuh") ? hasLaunch(Header) : hasCudaChevrons(Header)))
        if (Error Failure = prepare(Result.Units.emplace_back(unitFor(Header))))
          return Failure;
    if (Result.Units.empty() && Named.Skipped.empty())
      return createStringError(whyNoUnits());
    setAsideHostCode();
    if (Error Failure = addDependents())
      return Failure;
    for (Unit &Source : Result.Others)
      if (Error Failure = addCommonFlags(Source))
        return Failure;
    dropRepeats();
    findFolder();
    if (Error Failure = Opts.ChangedSince.empty() ? Error::success() : keepChanged())
      return Failure;
    auto IsUnconfigured = [&](const Unit &Source) { return Unconfigured.contains(Source.File); };
    if (!Result.Units.empty() && all_of(Result.Units, IsUnconfigured))
      return createStringError(Result.Units.front().Failure);
    markIncluded();
    noteSkipped();
    return std::move(Result);
  }

private:
  std::string whyNoUnits() const {
    if (Opts.BuildDir.empty())
      return "no CUDA file found: a folder is searched for .cu files";
    if (any_of(Result.Others, [](const Unit &Source) { return Source.IsCuda; }))
      return "no CUDA file found in the compile database under the folders given";
    return "no CUDA file found in the compile database. A build that runs nvcc from custom "
           "commands, as CMake's FindCUDA (cuda_add_library) does, records none. Name the source "
           "folder in place of -p, or record the build with 'bear -- make', or use "
           "enable_language(CUDA)";
  }

  /// A named C or C++ file with no CUDA in it, or in what it includes, may still define helpers.
  void setAsideHostCode() {
    StringMap<bool> HasCuda;
    auto IsCuda = [&](StringRef File) {
      auto [Known, IsNew] = HasCuda.try_emplace(File);
      return IsNew ? Known->second = hasCuda(File) : Known->second;
    };
    erase_if(Result.Units, [&](const Unit &Source) {
      StringRef File = Source.File;
      if (Source.FromDatabase || File.ends_with(".cuh") ||
          !(isHeader(File) || isHostSource(File)) || !sys::fs::is_regular_file(File) ||
          any_of(Source.Includes.Files, IsCuda))
        return false;
      if (isHostSource(File) && Opts.BuildDir.empty())
        Result.Others.push_back(unitFor(File, /*IsCuda=*/false));
      if (isHostSource(File))
        Named.Skipped.push_back(Source.File);
      return true;
    });
  }

  /// Which of all the sources depend on the files in \p Changed.
  StringSet<> dependentsOf(ArrayRef<std::string> Changed) {
    std::vector<Unit> Completed;
    for (const Unit &Source : concat<const Unit>(Result.Units, Result.Others))
      Completed.push_back(completed(Source, *Result.Inference));
    return findDependents(Completed, Changed);
  }

  /// A header's kernels are launched, and its templates instantiated, in the files that include it.
  Error addDependents() {
    if (Named.WithDependents.empty())
      return Error::success();
    if (Opts.BuildDir.empty())
      collectSurroundings();
    StringSet<> Dependents = dependentsOf(Named.WithDependents);
    for (Unit &Source : std::exchange(Result.Others, {})) {
      if (!Source.IsCuda || !Dependents.contains(Source.File))
        Result.Others.push_back(std::move(Source));
      else if (Error Failure = prepare(Result.Units.emplace_back(std::move(Source))))
        return Failure;
    }
    return Error::success();
  }

  void collectSurroundings() {
    StringSet<> Known, Walked;
    for (const Unit &Source : concat<const Unit>(Result.Units, Result.Others))
      Known.insert(Source.File);
    for (const std::string &Changed : Named.WithDependents) {
      std::string Root = projectAround(Changed);
      if (!Walked.insert(Root).second)
        continue;
      for (const std::string &File : walkFolder(Root, Generated::Skip, MaxProjectFiles).Files) {
        bool IsCuda = isCudaSource(File);
        if ((IsCuda || isHostSource(File)) && Known.insert(followLink(File)).second)
          Result.Others.push_back(unitAt(followLink(File), IsCuda));
      }
    }
  }

  Error keepChanged() {
    Expected<std::vector<std::string>> Changed = changedFiles(Result.Folder, Opts.ChangedSince);
    if (!Changed)
      return createStringError("--changed-since: " + toString(Changed.takeError()));
    StringSet<> Dependents = dependentsOf(*Changed);
    size_t All = Result.Units.size();
    for (Unit &Source : std::exchange(Result.Units, {}))
      (Dependents.contains(Source.File) ? Result.Units : Result.Others)
          .push_back(std::move(Source));
    printNote("checking " + Twine(Result.Units.size()) + " of " + counted(All, "file", "files") +
              ", for the changes since " + Opts.ChangedSince);
    return Error::success();
  }

  void findFolder() {
    StringRef Common =
        Result.Units.empty() ? WorkingDir : sys::path::parent_path(Result.Units.front().File);
    for (const Unit &Source : Result.Units)
      Common = commonPath(Common, Source.File);
    Result.Folder = Common;
  }

  void noteSkipped() const {
    if (Named.Skipped.empty())
      return;
    size_t More = Named.Skipped.size() - 1;
    printNote("skipping '" + relativePath(Named.Skipped.front(), WorkingDir) + "'" +
              (More ? " and " + std::to_string(More) + " more" : "") + ": deleted, or not CUDA");
  }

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
        if (isCudaSource(File))
          Result.Units.push_back(unitAt(followLink(File), /*IsCuda=*/true));
        else if (isHeader(File))
          Headers.push_back(File);
        else if (isHostSource(File))
          Result.Others.push_back(unitAt(followLink(File), /*IsCuda=*/false));
      }
    }
  }

  Error collectFromDatabase() {
    Expected<std::vector<DatabaseEntry>> Entries = readDatabase(databasePath(Opts.BuildDir));
    if (!Entries)
      return Entries.takeError();
    Result.Others.reserve(Entries->size());
    for (DatabaseEntry &Entry : *Entries) {
      Unit Source = unitAt(Entry.File, /*IsCuda=*/true);
      Source.FromDatabase = true;
      Source.BuildDir = Entry.Directory;
      Source.Failure = toString(addFlags(Source, Entry.Command, Entry.Directory));
      Source.IsCuda = Source.Flags.ForcesCuda || sys::path::extension(Entry.File) == ".cu" ||
                      (!Source.Failure.empty() && dialect::isNvccCommand(Entry.Command));
      bool IsWanted = Opts.Inputs.empty() ||
                      any_of(Inputs, [&](StringRef Input) { return isWithin(Entry.File, Input); });
      // A file that cannot come to be checked is not opened for this.
      if (!Source.IsCuda && isHostSource(Entry.File) && (IsWanted || !Named.WithDependents.empty()))
        Source.IsCuda = callsLaunchApi(Entry.File);
      if (!Source.IsCuda)
        Result.HostEntries.push_back(std::move(Entry));
      if (Source.IsCuda && IsWanted)
        Result.Units.push_back(std::move(Source));
      else if (Source.IsCuda || isHostSource(Source.File))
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
    if (Error Failure = Opts.NoToolkit ? Error::success() : findToolkit(Source))
      return Failure;
    Implied.removeFrom(Source);
    return Error::success();
  }

  Error findToolkit(Unit &Source) {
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
    // Another project's configuration in a subfolder must not stop the rest from being checked.
    if (Error Failure = Config.optionsFor(Source.File).moveInto(Source.Tidy)) {
      Source.Failure = toString(std::move(Failure));
      Unconfigured.insert(Source.File);
    }
    StringRef Directory = Source.BuildDir.empty() ? WorkingDir : Source.BuildDir;
    for (const auto &Extra : {Source.Tidy.ExtraArgsBefore, Source.Tidy.ExtraArgs})
      if (Error Failure = Extra ? addFlags(Source, *Extra, Directory) : Error::success())
        return Failure;
    if (Error Failure = addCommonFlags(Source))
      return Failure;
    Result.Inference->complete(Source);
    return Error::success();
  }

  void markIncluded() {
    StringSet<> Included;
    for (const Unit &Source : Result.Units)
      for (const std::string &File : Source.Includes.Files)
        if (File != Source.File)
          Included.insert(File);
    for (Unit &Source : Result.Units)
      Source.IsIncluded = Included.contains(Source.File);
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
  Selection Named;
  const std::vector<std::string> &Inputs = Named.Checked;
  /// The headers in the folders. One with launches is analysed alone if no unit includes it.
  std::vector<std::string> Headers;
  StringMap<std::optional<dialect::Toolkit>> Toolkits;
  /// The files to which a broken .clang-tidy applies.
  StringSet<> Unconfigured;
  ImpliedPaths Implied{Opts.SupportDir};
  Project Result;
};

} // namespace

Expected<Project> loadProject(const Options &Opts) {
  if (!sys::fs::is_directory(Opts.SupportDir))
    return createStringError("the installation is incomplete: '" + Opts.SupportDir +
                             "' is missing");
  Expected<std::unique_ptr<Configuration>> Config =
      Configuration::create(Opts.Checks, Opts.MaxData);
  if (!Config)
    return Config.takeError();
  return Loader(Opts, **Config).load();
}

Unit completed(Unit Source, FlagInference &Inference) {
  if (Source.Includes.Files.empty())
    Inference.complete(Source);
  return Source;
}

std::vector<std::string> clangFlags(const Unit &Source, StringRef SupportDir) {
  return Source.IsCuda ? dialect::cudaFlags(Source.Flags, Source.Toolkit, SupportDir)
                       : dialect::hostFlags(Source.Flags, Source.Toolkit, SupportDir);
}

} // namespace dimcheck::tool
