#ifndef DIMCHECK_TOOL_PROJECT_OUTLINE_H
#define DIMCHECK_TOOL_PROJECT_OUTLINE_H

#include "llvm/ADT/StringRef.h"
#include <set>
#include <string>
#include <vector>

namespace dimcheck::tool {

/// What a file's preprocessor directives say, read without evaluating any condition.
struct Outline {
  struct Include {
    std::string Name;
    bool Angled;
    bool IsConditional; ///< Under more than an include guard.
  };
  std::vector<Include> Includes;
  /// The macros that take no arguments, less those that only another macro brings about.
  std::vector<std::string> Defines;
  /// Each definition, under any condition, of a macro that configures a library, as `NAME VALUE`.
  std::vector<std::string> LibrarySettings;
  /// The names that its text takes from CUB, Thrust or cooperative groups. Those of a namespace
  /// `cuda`, which may be libcu++'s, keep their "cuda::".
  std::set<std::string> LibraryNames;
  /// The names that its text has after `std::`.
  std::set<std::string> StandardNames;
  /// Whether it may use more of the standard library than those, as after `using namespace std`.
  bool UsesMuchOfStd = false;
  /// It has a launch or a `dim3`, or an include whose name only a macro gives.
  bool MayNeedChecking = false;
  bool DeclaresKernel = false;
  size_t Bytes = 0;
  /// It has a concept, a constraint or a header of C++20, under no condition.
  bool NeedsCpp20 = false;
  /// Macros that switch the project's CUDA support on, such as GPU in `#ifdef GPU` around
  /// `#include <cuda_runtime.h>`.
  std::vector<std::string> CudaSwitches;
  /// The macros without which it has no launch at all.
  std::vector<std::string> LaunchSwitches;
  /// The newest architecture that some of its code is written for, such as 90, or 0.
  unsigned Architecture = 0;
  bool SpecificFeatures = false; ///< It asks for those of sm_90a or the like.
};

/// Whether a macro of this name changes how Thrust, CUB, libcu++ or cooperative groups are read.
bool configuresCudaLibraries(llvm::StringRef Macro);
/// The same for any of the toolkit's or the standard library's headers.
bool configuresLibraries(llvm::StringRef Macro);

Outline outlineDirectives(llvm::StringRef Source);

/// The unqualified names of the functions that \p Source seems to define. It may list too many.
/// A null must follow \p Source.
/// One that is written with a qualifier is listed a second time, as `Class::name`.
std::vector<std::string> outlineDefinitions(llvm::StringRef Source);

} // namespace dimcheck::tool

#endif
