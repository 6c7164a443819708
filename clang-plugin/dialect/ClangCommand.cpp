#include "dialect/ClangCommand.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace dimcheck::dialect {
namespace {

using Arguments = std::vector<std::string>;

void add(Arguments &To, std::initializer_list<std::string> More) { To.insert(To.end(), More); }

/// Reads the code as for the newest architecture of the build, which takes the most of the
/// `#if __CUDA_ARCH__` branches that hold real code.
void addArchitecture(Arguments &Result, const BuildFlags &Flags) {
  constexpr unsigned Known[] = {50, 52, 53, 60, 61,  62,  70,  72,  75,  80,
                                86, 87, 89, 90, 100, 101, 103, 110, 120, 121};
  const unsigned *Above =
      upper_bound(Known, Flags.Architectures.empty() ? 80 : *max_element(Flags.Architectures));
  unsigned Chosen = Above == Known ? Known[0] : Above[-1];
  bool IsSpecific = Flags.SpecificFeatures && Chosen >= 90;
  std::string Value = std::to_string(Chosen * 10);
  Result.push_back("--cuda-gpu-arch=sm_" + std::to_string(Chosen) + (IsSpecific ? "a" : ""));
  Result.push_back("-D__CUDA_ARCH_LIST__=" + Value);
  if (IsSpecific && !Flags.HostSide)
    add(Result, {"-D__CUDA_ARCH_SPECIFIC__=" + Value, "-D__CUDA_ARCH_FAMILY_SPECIFIC__=" + Value});
}

void addProjectFlags(Arguments &Result, const BuildFlags &Flags, const std::optional<Toolkit> &Cuda,
                     StringRef SupportDir) {
  for (const std::string &Dir : Flags.IncludeDirs)
    Result.push_back("-I" + Dir);
  Arguments Ours = Cuda ? Cuda->includeDirs() : Arguments{SupportDir.str() + "/standalone"};
  if (!Cuda || Flags.BuiltInLibraries)
    Ours.insert(Ours.begin(), SupportDir.str() + "/libraries");
  ArrayRef<std::string> Given = Flags.SystemIncludeDirs;
  ArrayRef<std::string> Before = Given.take_front(Flags.DirsBeforeToolkit);
  for (ArrayRef<std::string> Dirs : {Before, ArrayRef(Ours), Given.drop_front(Before.size())})
    for (const std::string &Dir : Dirs)
      Result.push_back("-isystem" + Dir);
  append_range(Result, Flags.Macros);
  append_range(Result, Flags.Other);
  // Last of all, so that these libraries' own headers are used wherever the path has them.
  for (const char *Library : {"/torch", "/glm"})
    Result.push_back("-idirafter" + SupportDir.str() + Library);
  for (const std::string &Header : Flags.ForcedIncludes)
    add(Result, {"-include", Header});
  // Assertions say what the author knows about sizes, and a guessed name is not evidence.
  add(Result, {"-UNDEBUG", "-fno-spell-checking", "-ferror-limit=0"});
}

} // namespace

std::string findSupportDir(const char *Argv0) {
  static int Anchor;
  SmallString<128> Dir(sys::fs::getMainExecutable(Argv0, &Anchor));
  sys::path::append(Dir, "../../share/dimcheck/include");
  sys::path::remove_dots(Dir, /*remove_dot_dot=*/true);
  return Dir.str().str();
}

Arguments cudaFlags(const BuildFlags &Flags, const std::optional<Toolkit> &Cuda,
                    StringRef SupportDir) {
  // Clang's own search for a toolkit wants binaries and one layout, so we name the headers. The
  // SDK version then has to be given too: it selects the function that `<<< >>>` calls.
  Arguments Result = {"-xcuda",
                      Flags.HostSide ? "--cuda-host-only" : "--cuda-device-only",
                      "-std=" +
                          (StringRef(Flags.Standard).contains("++") ? Flags.Standard : "gnu++17"),
                      "-nocudainc",
                      "-nocudalib",
                      "-Xclang",
                      "-target-sdk-version=12.0",
                      "-fgpu-rdc",
                      "-Wno-unknown-cuda-version",
                      "-Wno-c++11-narrowing",
                      "-Wno-register",
                      "-Wno-missing-template-arg-list-after-template-kw",
                      "-Wno-unknown-warning-option",
                      "-D__CUDACC_VER_MAJOR__=" + std::to_string(Cuda ? Cuda->Major : 13),
                      "-D__CUDACC_VER_MINOR__=" + std::to_string(Cuda ? Cuda->Minor : 0),
                      "-D__CUDACC_VER_BUILD__=0"};
  addArchitecture(Result, Flags);
  if (Cuda)
    add(Result, {"-I" + SupportDir.str() + "/nvcc", "-include",
                 SupportDir.str() + "/nvcc/dimcheck_prelude.h"});
  else
    add(Result, {"-include", SupportDir.str() + "/standalone/dimcheck_prelude.h"});
  addProjectFlags(Result, Flags, Cuda, SupportDir);
  return Result;
}

Arguments hostFlags(const BuildFlags &Flags, const std::optional<Toolkit> &Cuda,
                    StringRef SupportDir) {
  Arguments Result;
  if (!Flags.Standard.empty())
    Result.push_back("-std=" + Flags.Standard);
  addProjectFlags(Result, Flags, Cuda, SupportDir);
  return Result;
}

void limitToOldestClang(BuildFlags &Flags) {
  for (unsigned &Architecture : Flags.Architectures)
    Architecture = std::min(Architecture, 90U);
}

} // namespace dimcheck::dialect
