#include "dialect/HostCompiler.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VersionTuple.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace llvm;

namespace dimcheck::dialect {

/// The extensions of x86 that code tests for.
static constexpr StringLiteral Extensions[] = {
    "sse3", "ssse3", "sse4.1", "sse4.2",  "popcnt",   "avx",      "avx2",    "fma",
    "f16c", "bmi",   "bmi2",   "avx512f", "avx512bw", "avx512dq", "avx512vl"};

static SmallVector<StringRef> extensionsAskedBy(StringRef Flag) {
  SmallVector<StringRef> Asked;
  if (Flag.consume_front("-march=")) {
    StringRef Cpu = Flag == "native" ? sys::getHostCPUName() : Flag;
    if (X86::parseArchX86(Cpu) != X86::CK_None)
      X86::getFeaturesForCPU(Cpu, Asked);
  } else if (Flag.consume_front("-m") || Flag.consume_front("/arch:")) {
    for (StringRef Extension : Extensions)
      if (Extension.equals_insensitive(Flag == "AVX512" ? "avx512f" : Flag))
        Asked.push_back(Extension);
  }
  return Asked;
}

std::vector<std::string> macrosImpliedBy(StringRef Flag) {
  if (is_contained({"-fopenmp", "/openmp", "-openmp"},
                   Flag.take_until([](char C) { return C == '=' || C == ':'; })))
    return {"-D_OPENMP=201511"};
  if (Flag == "-pthread")
    return {"-D_REENTRANT"};
  StringMap<bool> Enabled;
  for (StringRef Extension : extensionsAskedBy(Flag)) {
    Enabled[Extension] = true;
    X86::updateImpliedFeatures(Extension, true, Enabled);
  }
  std::vector<std::string> Macros;
  for (StringRef Extension : Extensions)
    if (Enabled.lookup(Extension))
      replace(Macros.emplace_back("-D__" + Extension.upper() + "__"), '.', '_');
  return Macros;
}

static std::vector<std::string> entriesOf(const Twine &Dir, vfs::FileSystem &Files) {
  std::vector<std::string> Paths;
  std::error_code Failure;
  for (vfs::directory_iterator Entry = Files.dir_begin(Dir, Failure), End; !Failure && Entry != End;
       Entry.increment(Failure))
    Paths.push_back(Entry->path().str());
  return Paths;
}

std::string gccInstallDir(StringRef Compiler, vfs::FileSystem &Files) {
  SmallString<128> Program(Compiler);
  if (ErrorOr<vfs::Status> Status = Files.status(Program); Status && Status->isDirectory())
    sys::path::append(Program, "g++");
  // Links such as c++ lead to a name with the version.
  SmallString<128> Real;
  if (Files.getRealPath(Program, Real) || sys::path::filename(Real).contains("clang"))
    return "";
  StringRef Prefix = sys::path::parent_path(sys::path::parent_path(Real));
  unsigned Wanted = 0;
  bool AnyVersion = sys::path::filename(Real).rsplit('-').second.consumeInteger(10, Wanted);

  std::pair<VersionTuple, std::string> Newest;
  for (StringRef Lib : {"/lib/gcc", "/lib64/gcc"}) {
    for (const std::string &Target : entriesOf(Prefix + Lib, Files)) {
      for (const std::string &Dir : entriesOf(Target, Files)) {
        VersionTuple Version;
        if (!Version.tryParse(sys::path::filename(Dir)) &&
            (AnyVersion || Version.getMajor() == Wanted) && Files.exists(Dir + "/crtbegin.o") &&
            (Files.exists(Prefix + "/include/c++/" + sys::path::filename(Dir)) ||
             Files.exists(Dir + "/include/c++")))
          Newest = std::max(Newest, {Version, Dir});
      }
    }
  }
  return Newest.second;
}

} // namespace dimcheck::dialect
