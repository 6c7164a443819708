#include "tool/project/PyTorch.h"
#include "dialect/PythonEnvironment.h"
#include "tool/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace dimcheck::tool {

static constexpr const char *ImplicitMacros[] = {
    "-D__CUDA_NO_HALF_OPERATORS__",    "-D__CUDA_NO_HALF_CONVERSIONS__",
    "-D__CUDA_NO_HALF2_OPERATORS__",   "-D__CUDA_NO_BFLOAT16_CONVERSIONS__",
    "-D__CUDACC_RELAXED_CONSTEXPR__",  "-DTORCH_API_INCLUDE_EXTENSION_H",
    "-DTORCH_EXTENSION_NAME=extension"};

/// Where `<torch/torch.h>` is, within PyTorch's include folder.
static constexpr StringLiteral ApiDir = "/torch/csrc/api/include";

static bool isTorchIncludeDir(StringRef Dir) {
  return sys::fs::exists(Dir + "/c10/macros/cmake_macros.h");
}

bool isTorchHeader(StringRef Header) {
  return Header.contains('/') &&
         is_contained({"ATen", "c10", "THC", "torch"}, Header.split('/').first);
}

bool isBuiltInTorchHeader(StringRef Header, StringRef SupportDir) {
  return Header.starts_with("ATen/ops/") || sys::fs::exists(SupportDir + "/torch/" + Header);
}

bool hasRealTorch(const dialect::BuildFlags &Flags) {
  return any_of(Flags.IncludeDirs, isTorchIncludeDir) ||
         any_of(Flags.SystemIncludeDirs, isTorchIncludeDir) || isTorchIncludeDir("/usr/include");
}

/// The include folder of the PyTorch in the active Python environment, or empty.
static std::string findInstalledTorch() {
  for (const std::string &Packages : dialect::pythonPackageDirs())
    // A build without CUDA has the other headers of c10/cuda, which do not compile without this.
    if (sys::fs::exists(Packages + "/torch/include/c10/cuda/impl/cuda_cmake_macros.h"))
      return Packages + "/torch/include";
  return "";
}

/// The installation from which the virtual environment \p Prefix was made, or else \p Prefix.
static std::string basePrefix(StringRef Prefix) {
  auto Settings = expectedToOptional(readFile(Prefix.str() + "/pyvenv.cfg"));
  for (StringRef Line : split(Settings ? (*Settings)->getBuffer() : "", '\n'))
    if (auto [Key, Value] = Line.split('='); Key.trim() == "home")
      return sys::path::parent_path(Value.trim()).str();
  return Prefix.str();
}

/// Adds the other folders that the headers in \p Dir need: torch's API, and Python's own.
static void addCompanions(const std::string &Dir, dialect::BuildFlags &Flags) {
  Flags.SystemIncludeDirs.push_back(Dir + ApiDir.str());
  // As in PREFIX/lib/python3.12/site-packages/torch/include.
  auto [Prefix, Rest] = StringRef(Dir).split("/lib/python3");
  if (!Rest.empty())
    for (const std::string &Root : {basePrefix(Prefix), std::string("/usr")})
      Flags.SystemIncludeDirs.push_back(Root + "/include/python3" + Rest.split('/').first.str());
}

std::optional<Unit> withInstalledTorch(const Unit &Source) {
  if (!Source.Toolkit || hasRealTorch(Source.Flags))
    return std::nullopt;
  static const std::string Installed = findInstalledTorch();
  if (Installed.empty())
    return std::nullopt;
  Unit Result = Source;
  Result.Flags.SystemIncludeDirs.push_back(Installed);
  addCompanions(Installed, Result.Flags);
  Result.Flags.Standard = "gnu++20";
  return Result;
}

std::optional<Unit> withHalfConversions(const Unit &Source) {
  Unit Result = Source;
  erase_if(Result.Flags.Macros, [](StringRef Flag) {
    return Flag.starts_with("-D__CUDA_NO_") && is_contained(ImplicitMacros, Flag);
  });
  if (Source.FromDatabase || none_of(Source.Includes.NotFound, isTorchHeader) ||
      Result.Flags.Macros.size() == Source.Flags.Macros.size())
    return std::nullopt;
  return Result;
}

void completeForTorch(Unit &Source, StringRef SupportDir) {
  dialect::BuildFlags &Flags = Source.Flags;
  if (none_of(Source.LibraryHeaders, isTorchHeader))
    return;
  auto IsLacking = [&](StringRef Header) {
    return isTorchHeader(Header) && !isBuiltInTorchHeader(Header, SupportDir);
  };
  if (any_of(Source.LibraryHeaders, IsLacking))
    if (std::optional<Unit> Installed = withInstalledTorch(Source))
      Flags = std::move(Installed->Flags);

  // They are a library's headers, even if -I names them.
  copy_if(Flags.IncludeDirs, std::back_inserter(Flags.SystemIncludeDirs), isTorchIncludeDir);
  erase_if(Flags.IncludeDirs, isTorchIncludeDir);
  if (auto Dir = find_if(Flags.SystemIncludeDirs, isTorchIncludeDir);
      Dir != Flags.SystemIncludeDirs.end())
    addCompanions(std::string(*Dir), Flags);

  // Recent versions need C++20, and the built-in declarations C++17.
  StringRef Standard = Flags.Standard;
  if (Standard.empty() && hasRealTorch(Flags))
    Flags.Standard = "gnu++20";
  else if (Standard.ends_with("11") || Standard.ends_with("14"))
    Flags.Standard = "gnu++17";
  // They come first, so that the project can undefine them.
  if (!Source.FromDatabase)
    Flags.Macros.insert(Flags.Macros.begin(), std::begin(ImplicitMacros), std::end(ImplicitMacros));
}

} // namespace dimcheck::tool
