#ifndef DIMCHECK_DIALECT_BUILDFLAGS_H
#define DIMCHECK_DIALECT_BUILDFLAGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace dimcheck::dialect {

/// What a compiler's command line says about how to read its source. Paths are absolute.
struct BuildFlags {
  std::vector<std::string> IncludeDirs;
  std::vector<std::string> SystemIncludeDirs;
  /// How many of those are searched before the toolkit's.
  size_t DirsBeforeToolkit = SIZE_MAX;
  std::vector<std::string> ForcedIncludes;
  std::vector<std::string> Macros; ///< "-DNAME=VALUE" and "-UNAME", in order.
  std::vector<std::string> Other;  ///< Further flags that change the parse, as clang spells them.
  std::vector<unsigned> Architectures; ///< Such as 80 for sm_80.
  std::string Standard;                ///< Such as "c++17"; empty if not given.
  std::string ToolkitHint;             ///< From --cuda-path or the place of nvcc.
  /// The newest architecture has the features that later ones need not keep, as sm_90a has.
  bool SpecificFeatures = false;
  /// `native`, `all` or `all-major`: the build may be for one newer than any in Architectures.
  bool OpenArchitecture = false;
  /// Reads built-in declarations in place of the toolkit's CUB, Thrust and cooperative groups.
  bool BuiltInLibraries = false;
  bool ForcesCuda = false; ///< `-x cu`, `-x cuda`, or C++ under nvcc_wrapper.
  bool HostSide = false;   ///< --cuda-host-only.
};

/// Whether \p File is C or C++, by its name.
bool isHostSource(llvm::StringRef File);

/// Whether \p Command runs nvcc, perhaps through a launcher such as ccache.
bool isNvccCommand(llvm::ArrayRef<std::string> Command);

/// The words of \p Line, as a POSIX shell or else Windows splits it. For Windows, the backslashes
/// of paths become slashes.
std::vector<std::string> splitCommandLine(llvm::StringRef Line, bool ForWindows = false);

/// Adds the flags of an nvcc, clang or GCC \p Command, run in \p Directory, to \p Flags. The
/// compiler's name may be left out. Flags that do not change the parse are dropped. nvcc also
/// takes NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS from the environment. Fails on an options file
/// that cannot be read or that nests too deeply.
llvm::Error readBuildFlags(llvm::ArrayRef<std::string> Command, llvm::StringRef Directory,
                           llvm::vfs::FileSystem &Files, BuildFlags &Flags);

} // namespace dimcheck::dialect

#endif
