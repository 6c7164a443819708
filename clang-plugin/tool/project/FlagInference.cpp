#include "tool/project/FlagInference.h"
#include "dialect/Installation.h"
#include "dialect/recovery/KnownLibraries.h"
#include "tool/Files.h"
#include "tool/project/FolderWalk.h"
#include "tool/project/Libraries.h"
#include "tool/project/PyTorch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;

namespace dimcheck::tool {
namespace {

/// A repository can be a whole home folder, so the search for headers gives up at some point.
constexpr size_t MaxIndexedFiles = 200000;

constexpr StringLiteral BuildFiles[] = {"CMakeLists.txt", "Makefile", "meson.build", "setup.py"};

bool hasBuildFile(StringRef Dir) {
  return any_of(BuildFiles, [&](StringRef Name) { return sys::fs::exists(Dir + "/" + Name); });
}

/// The header that a build makes of \p Path, or else that itself.
StringRef withoutTemplateSuffix(StringRef Path) {
  Path.consume_back(".in");
  Path.consume_back(".cmake");
  return Path;
}

bool isInBuildFolder(StringRef Path, StringRef Root) {
  while (isWithin(Path = sys::path::parent_path(Path), Root))
    for (StringRef Mark : {"CMakeCache.txt", "build.ninja", "config.status"})
      if (sys::fs::exists(Path + "/" + Mark))
        return true;
  return false;
}

bool mentions(ArrayRef<std::string> MacroFlags, StringRef Macro) {
  return any_of(MacroFlags,
                [&](StringRef Flag) { return Flag.substr(2).split('=').first == Macro; });
}

std::vector<StringRef> valuesOf(StringRef Option, const dialect::BuildFlags &Flags) {
  std::vector<StringRef> Values;
  for (StringRef Flag : Flags.Other)
    if (Flag.consume_front(Option))
      Values.push_back(Flag);
  return Values;
}

void implyStandardHeaders(Unit &Source, const std::set<StringRef> &Names) {
  for (StringRef Name : Names)
    if (StringRef Header = dialect::standardHeaderOf(Name);
        dialect::isCommonStandardHeader(Header) &&
        Source.LibraryHeaders.insert(Header.str()).second)
      Source.ImpliedHeaders.insert(Header.str());
}

} // namespace

const Outline &FlagInference::outlineOf(StringRef File) {
  auto [Entry, IsNew] = Outlines.try_emplace(File);
  if (IsNew)
    if (auto Buffer = expectedToOptional(readFile(File)))
      Entry->second = outlineDirectives((*Buffer)->getBuffer());
  return Entry->second;
}

StringRef FlagInference::existing(const Twine &Path) {
  auto [Entry, IsNew] = Existing.try_emplace(Path.str());
  if (IsNew && sys::fs::is_regular_file(Entry->first()))
    Entry->second = canonicalPath(Entry->first());
  return Entry->second;
}

bool FlagInference::isLibraryHeader(const Unit &Source, StringRef Name) {
  return !sys::path::has_extension(Name) || isInstalled(Source, Name);
}

bool FlagInference::isInstalled(const Unit &Source, StringRef Name) {
  auto Has = [&](const Twine &Dir) { return !existing(Dir + "/" + Name).empty(); };
  return any_of(Source.Flags.SystemIncludeDirs, Has) || Has("/usr/include") ||
         (Source.Toolkit &&
          (Has(Source.Toolkit->IncludeDir) || Has(Source.Toolkit->IncludeDir + "/cccl") ||
           any_of(Source.Toolkit->MoreIncludeDirs, Has)));
}

bool FlagInference::isAbsent(const Unit &Source, StringRef Name) {
  // Unlike the standard headers, those of Eigen and Qt begin with a capital.
  if (Name != Name.lower() && !sys::path::has_extension(Name))
    return !isInstalled(Source, Name);
  return !isLibraryHeader(Source, Name) && !Name.starts_with("sys/") &&
         !isBuiltInTorchHeader(Name, SupportDir) &&
         existing(SupportDir + "/libraries/" + Name).empty() &&
         existing(SupportDir + "/glm/" + Name).empty() &&
         (Source.Toolkit || existing(SupportDir + "/standalone/" + Name).empty()) &&
         existing(dialect::clangResourceDir() + "/include/" + Name).empty();
}

StringRef FlagInference::projectRoot(StringRef File) {
  auto [Entry, IsNew] = RootOfDir.try_emplace(sys::path::parent_path(File));
  if (IsNew) {
    StringRef Root = Entry->first();
    for (StringRef Input : Inputs)
      if (isWithin(Root, Input))
        Root = Input;
    if (StringRef Repository = repositoryRoot(Root); !Repository.empty())
      Root = Repository;
    else
      while (Root != "/" && hasBuildFile(sys::path::parent_path(Root)))
        Root = sys::path::parent_path(Root);
    Entry->second = Root;
  }
  return Entry->second;
}

StringRef FlagInference::findIncludeDir(StringRef File, StringRef Name) {
  auto [Index, IsNew] = FilesByName.try_emplace(projectRoot(File));
  if (IsNew)
    for (const std::string &Path :
         walkFolder(Index->first(), Generated::Enter, MaxIndexedFiles).Files)
      Index->second[sys::path::filename(withoutTemplateSuffix(Path))].push_back(Path);

  ArrayRef<std::string> Candidates = Index->second[sys::path::filename(Name)];
  // A build puts what it makes beside the template, or else in a folder of its own.
  auto IsMade = [&, Root = Index->first()](StringRef Header) {
    return any_of(Candidates, [&](StringRef Path) {
      return Path == Header || (withoutTemplateSuffix(Path) == Path && isInBuildFolder(Path, Root));
    });
  };

  // A folder high above the file, or made for sharing, beats one that belongs to a neighbour.
  StringRef Best;
  std::pair<ptrdiff_t, size_t> BestRank(PTRDIFF_MIN, 0);
  for (StringRef Path : Candidates) {
    StringRef Dir = withoutTemplateSuffix(Path);
    // A template that fits best says that the header is yet to be made, and is no other of its
    // name.
    bool IsTemplate = Dir != Path;
    if ((IsTemplate && IsMade(Dir)) || !Dir.consume_back(Name) || !Dir.consume_back("/"))
      continue;
    size_t Shared = commonPath(Dir, File).size();
    ptrdiff_t Descent = count(Dir.substr(Shared), '/');
    StringRef Last = sys::path::filename(Dir);
    if (Descent > 0 && (Last.starts_with_insensitive("inc") || Last.equals_insensitive("common")))
      --Descent;
    std::pair Rank(-Descent, Shared);
    if (Rank >= BestRank)
      Best = Rank == BestRank || IsTemplate ? "" : Dir;
    BestRank = std::max(BestRank, Rank);
  }
  return Best;
}

bool FlagInference::asksForCpp20(StringRef Dir, StringRef Root) {
  if (!isWithin(Dir, Root))
    return false;
  auto [Entry, IsNew] = Cpp20Dirs.try_emplace(Dir);
  bool &Asks = Entry->second;
  if (IsNew) {
    static const Regex Request(R"((CUDA_STANDARD[ "]+|cuda_std_|std[= ](c|gnu)\+\+)2[0-9a-c])");
    for (StringRef Name : BuildFiles)
      if (auto Buffer = expectedToOptional(readFile((Dir + "/" + Name).str())))
        Asks |= Request.match((*Buffer)->getBuffer());
    Asks = Asks || asksForCpp20(sys::path::parent_path(Dir), Root);
  }
  return Asks;
}

void FlagInference::addBuildFlags(Unit &Source) {
  dialect::BuildFlags &Flags = Source.Flags;
  std::vector<std::string> Given = std::exchange(Flags.Macros, {});
  StringRef Root = projectRoot(Source.File);
  for (StringRef Dir = sys::path::parent_path(Source.File); !Dir.empty() && isWithin(Dir, Root);
       Dir = sys::path::parent_path(Dir)) {
    auto [Entry, IsNew] = Scripts.try_emplace(Dir);
    std::optional<SetupScript> &Script = Entry->second;
    if (IsNew)
      if (auto Buffer = expectedToOptional(readFile(Dir.str() + "/setup.py")))
        Script = readSetupScript((*Buffer)->getBuffer());
    if (!Script)
      continue;
    Flags.Macros = Script->Macros;
    for (const std::string &Named : Script->IncludeDirs)
      if (std::string Path = canonicalPath(Dir + "/" + Named);
          sys::fs::is_directory(Path) && !is_contained(Flags.IncludeDirs, Path))
        Flags.IncludeDirs.push_back(Path);
    break;
  }
  if (Source.IsCuda && Source.Failure.empty())
    Source.Failure = toString(
        dialect::readBuildFlags({"nvcc"}, canonicalPath("."), *vfs::getRealFileSystem(), Flags));
  append_range(Flags.Macros, Given);
}

/// A short text is quick to parse, and its errors are then reported.
void FlagInference::markIfIdle(Unit &Source, const std::map<StringRef, bool> &Unresolved) {
  constexpr size_t ShortText = 16 << 10;
  size_t Bytes = 0;
  for (StringRef File : Source.Includes.Files)
    Bytes += outlineOf(File).Bytes;
  // A macro in a system header could launch a kernel that it is given.
  bool HasOtherHeaders = !Source.Flags.SystemIncludeDirs.empty();
  Source.IsIdle = Source.IsCuda && Source.Includes.Files.size() > 1 && Bytes > ShortText &&
                  none_of(Source.Includes.Files, [&](StringRef File) {
                    const Outline &Text = outlineOf(File);
                    return Text.MayNeedChecking ||
                           (Text.DeclaresKernel && (File == Source.File || HasOtherHeaders));
                  });
  for (auto [Name, IsCertain] : Unresolved)
    if (Source.IsIdle && isAbsent(Source, Name))
      Source.Includes.Unseen.try_emplace(Name.str(), IsCertain);
}

std::optional<StringRef>
FlagInference::findByFlags(const Unit &Source, const Outline::Include &Header, StringRef From) {
  const dialect::BuildFlags &Flags = Source.Flags;
  StringRef Name = Header.Name, Found;
  auto IsIn = [&](StringRef Dir) { return !(Found = existing(Dir + "/" + Name)).empty(); };
  if (!Header.Angled &&
      (IsIn(sys::path::parent_path(From)) || any_of(valuesOf("-iquote", Flags), IsIn)))
    return Found;
  // A copy of PyTorch, as in a virtual environment within the project, is no part of it.
  if (isTorchHeader(Name) && (isBuiltInTorchHeader(Name, SupportDir) || hasRealTorch(Flags)))
    return "";
  if (any_of(Flags.IncludeDirs, IsIn))
    return Found;
  if (isLibraryHeader(Source, Name))
    return "";
  if (any_of(valuesOf("--no-system-header-prefix=", Flags),
             [&](StringRef Prefix) { return Name.starts_with(Prefix); }) &&
      any_of(valuesOf("-idirafter", Flags), IsIn))
    return Found;
  return Source.FromDatabase ? std::optional<StringRef>("") : std::nullopt;
}

void FlagInference::complete(Unit &Source) {
  if (!Source.FromDatabase)
    addBuildFlags(Source);
  dialect::BuildFlags &Flags = Source.Flags;
  std::vector<StringRef> InferredDirs;
  std::set<StringRef> InferredNames;
  auto Resolve = [&](const Outline::Include &Header, StringRef From) -> StringRef {
    auto In = [&](StringRef Dir) { return existing(Dir + "/" + Header.Name); };
    if (std::optional<StringRef> Found = findByFlags(Source, Header, From))
      return *Found;
    auto Known = find_if(InferredDirs, [&](StringRef Dir) { return !In(Dir).empty(); });
    StringRef Dir = Known != InferredDirs.end() ? *Known : findIncludeDir(Source.File, Header.Name);
    if (Dir.empty() || Dir.contains("/torch/include"))
      return "";
    if (Known == InferredDirs.end())
      InferredDirs.push_back(Dir);
    InferredNames.insert(Header.Name);
    return In(Dir);
  };

  std::vector<StringRef> Reached = {Source.File};
  append_range(Reached, Flags.ForcedIncludes);
  StringSet<> Seen, Defined, Optional;
  const std::vector<std::string> &Needed = outlineOf(Source.File).LaunchSwitches;
  std::set<StringRef> Switches(Needed.begin(), Needed.end()), LibraryNames, StandardNames;
  std::map<StringRef, bool> Unresolved;
  unsigned Architecture = 0;
  bool SpecificFeatures = false, LacksOne = false, NeedsCpp20 = false;
  Source.UsesMuchOfStd = false;
  for (size_t I = 0; I < Reached.size(); ++I) {
    const Outline &File = outlineOf(Reached[I]);
    Architecture = std::max(Architecture, File.Architecture);
    SpecificFeatures |= File.SpecificFeatures;
    Defined.insert_range(File.Defines);
    Source.LibrarySettings.insert(File.LibrarySettings.begin(), File.LibrarySettings.end());
    NeedsCpp20 |= File.NeedsCpp20;
    Source.UsesMuchOfStd |= File.UsesMuchOfStd;
    LibraryNames.insert(File.LibraryNames.begin(), File.LibraryNames.end());
    StandardNames.insert(File.StandardNames.begin(), File.StandardNames.end());
    Switches.insert(File.CudaSwitches.begin(), File.CudaSwitches.end());
    for (const Outline::Include &Header : File.Includes) {
      StringRef Path = Resolve(Header, Reached[I]);
      LacksOne =
          LacksOne || (Path.empty() && !Header.IsConditional && isAbsent(Source, Header.Name));
      bool IsCertain = !Header.IsConditional && !Optional.contains(Reached[I]);
      if (Path.empty()) {
        Source.LibraryHeaders.insert(Header.Name);
        Unresolved[Header.Name] |= IsCertain;
      } else if (Seen.insert(Path).second) {
        Reached.push_back(Path);
        if (!IsCertain)
          Optional.insert(Path);
      }
    }
  }
  std::set<std::string> Certain;
  for (auto [Name, IsCertain] : Unresolved)
    if (IsCertain)
      Certain.emplace(Name);
  bool SurelyLacksOne = any_of(Certain, [&](StringRef Name) { return isAbsent(Source, Name); });
  Source.Includes = {
      {Reached.begin(), Reached.end()}, Source.LibraryHeaders, Certain, SurelyLacksOne, {}};
  markIfIdle(Source, Unresolved);
  if (Architecture > 80 && (Flags.Architectures.empty() || Flags.OpenArchitecture)) {
    Flags.Architectures.push_back(Architecture);
    Flags.SpecificFeatures = SpecificFeatures;
  }
  completeForTorch(Source, SupportDir);
  preferBuiltInLibraries(Source, LibraryNames, SupportDir);
  // Such a file must read the libraries itself, after its own definitions.
  if (!all_of(Source.LibrarySettings, configuresCudaLibraries)) {
    Source.LibraryHeaders.clear();
    Source.UsesMuchOfStd = true;
  } else if (LacksOne || !Source.Toolkit || Source.Flags.BuiltInLibraries ||
             !LibraryNames.empty() || any_of(Source.LibraryHeaders, isTorchHeader)) {
    implyStandardHeaders(Source, StandardNames);
  }
  if (Source.FromDatabase)
    return;

  // Searched last, a guessed folder cannot hide a system header. Its headers are still the user's.
  for (StringRef Dir : InferredDirs)
    Flags.Other.push_back("-idirafter" + Dir.str());
  for (StringRef Name : InferredNames)
    Flags.Other.push_back("--no-system-header-prefix=" + Name.str());
  for (StringRef Macro : Switches)
    if (!Defined.contains(Macro) && !mentions(Flags.Macros, Macro))
      Flags.Macros.push_back("-D" + Macro.str());
  if (Flags.Standard.empty() && sys::path::extension(Source.File) != ".c" &&
      (NeedsCpp20 || asksForCpp20(sys::path::parent_path(Source.File), projectRoot(Source.File))))
    Flags.Standard = "gnu++20";
}

} // namespace dimcheck::tool
