#include "dialect/Toolkit.h"
#include "dialect/Installation.h"
#include "dialect/PythonEnvironment.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace dimcheck::dialect {

static std::string rootOfNvccOnPath() {
  ErrorOr<std::string> Nvcc = sys::findProgramByName("nvcc");
  SmallString<128> Real;
  if (!Nvcc || sys::fs::real_path(*Nvcc, Real))
    return "";
  return sys::path::parent_path(sys::path::parent_path(Real)).str();
}

/// The toolkit whose cuda.h is in \p Dir, if it has the headers of nvcc too.
static std::optional<Toolkit> toolkitWith(const std::string &Dir,
                                          std::vector<std::string> MoreDirs = {}) {
  auto HasNvcc = [](StringRef In) { return sys::fs::exists(In + "/crt/host_defines.h"); };
  if (!HasNvcc(Dir) && none_of(MoreDirs, HasNvcc))
    return std::nullopt;
  auto Header = MemoryBuffer::getFile(Dir + "/cuda.h");
  if (!Header)
    return std::nullopt;
  StringRef Definition = (*Header)->getBuffer().split("#define CUDA_VERSION").second.ltrim();
  if (unsigned Version = 0; !Definition.consumeInteger(10, Version))
    return Toolkit{Dir, Version / 1000, Version % 1000 / 10, std::move(MoreDirs)};
  return std::nullopt;
}

/// \p Vendor is the folder `nvidia` of some Python packages.
static std::optional<Toolkit> toolkitOfWheels(const std::string &Vendor) {
  if (std::optional<Toolkit> Found = toolkitWith(Vendor + "/cu13/include"))
    return Found;
  std::vector<std::string> Dirs;
  std::error_code Failure;
  for (sys::fs::directory_iterator Entry(Vendor, Failure), End; !Failure && Entry != End;
       Entry.increment(Failure))
    if (!is_contained({"cu13", "cuda_runtime"}, sys::path::filename(Entry->path())) &&
        sys::fs::is_directory(Entry->path() + "/include"))
      Dirs.push_back(Entry->path() + "/include");
  sort(Dirs);
  return toolkitWith(Vendor + "/cuda_runtime/include", std::move(Dirs));
}

static std::optional<Toolkit> toolkitOfPackages(ArrayRef<std::string> PackageDirs) {
  for (const std::string &Dir : PackageDirs)
    if (std::optional<Toolkit> Found = toolkitOfWheels(Dir + "/nvidia"))
      return Found;
  return std::nullopt;
}

StringRef Toolkit::headerRoot() const {
  return MoreIncludeDirs.empty() ? IncludeDir
                                 : sys::path::parent_path(sys::path::parent_path(IncludeDir));
}

std::vector<std::string> Toolkit::includeDirs() const {
  if (IncludeDir == "/usr/include") // It is searched anyway, and moving it breaks #include_next.
    return {};
  // CUDA 13 has NVTX only in the last of these.
  std::vector<std::string> Dirs = {IncludeDir, IncludeDir + "/cccl", IncludeDir + "/nvtx3"};
  append_range(Dirs, MoreIncludeDirs);
  return Dirs;
}

std::optional<Toolkit> toolkitAt(StringRef Root) {
  if (Root.empty())
    return std::nullopt;
  for (StringRef Layout :
       {"include", "targets/x86_64-linux/include", "targets/sbsa-linux/include"}) {
    SmallString<128> Dir(Root);
    sys::path::append(Dir, Layout);
    if (std::optional<Toolkit> Found = toolkitWith(Dir.str().str()))
      return Found;
  }
  Root = Root.rtrim('/');
  for (StringRef Dir : {Root, sys::path::parent_path(Root)})
    if (sys::path::filename(Dir) == "nvidia")
      return toolkitOfWheels(Dir.str());
  std::vector<std::string> Dirs = packageDirsUnder(Root);
  Dirs.push_back(Root.str());
  return toolkitOfPackages(Dirs);
}

std::optional<Toolkit> findToolkit(StringRef Hint) {
  auto Variable = [](StringRef Name) { return sys::Process::GetEnv(Name).value_or(""); };
  for (const std::string &Root : {Hint.str(), Variable("CUDA_HOME"), Variable("CUDA_PATH"),
                                  rootOfNvccOnPath(), Variable("CONDA_PREFIX")})
    if (std::optional<Toolkit> Found = toolkitAt(Root))
      return Found;
  if (std::optional<Toolkit> Found = toolkitOfPackages(pythonPackageDirs()))
    return Found;
  StringRef OwnPrefix = sys::path::parent_path(sys::path::parent_path(clangPath()));
  const StringRef Roots[] = {OwnPrefix, "/usr/local/cuda", "/opt/cuda", "/usr"};
  for (StringRef Root : Roots)
    if (std::optional<Toolkit> Found = toolkitAt(Root))
      return Found;
  return std::nullopt;
}

} // namespace dimcheck::dialect
