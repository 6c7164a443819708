#ifndef DIMCHECK_TOOL_PROJECT_OUTLINE_H
#define DIMCHECK_TOOL_PROJECT_OUTLINE_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace dimcheck::tool {

/// What a file's preprocessor directives say, read without evaluating any condition.
struct Outline {
  struct Include {
    std::string Name;
    bool Angled;
  };
  std::vector<Include> Includes;
  std::vector<std::string> Defines;         ///< The macros that take no arguments.
  std::vector<std::string> OptionalDefines; ///< Those that only another macro brings about.
  /// Macros that switch the project's CUDA support on, such as GPU in `#ifdef GPU` around
  /// `#include <cuda_runtime.h>`.
  std::vector<std::string> CudaSwitches;
  /// The macros without which it has no launch at all.
  std::vector<std::string> LaunchSwitches;
  /// The newest architecture that some of its code is written for, such as 90, or 0.
  unsigned Architecture = 0;
  bool SpecificFeatures = false; ///< It asks for those of sm_90a or the like.
};

Outline outlineDirectives(llvm::StringRef Source);

/// The unqualified names of the functions that \p Source seems to define. It may list too many.
/// A null must follow \p Source.
/// One that is written with a qualifier is listed a second time, as `Class::name`.
std::vector<std::string> outlineDefinitions(llvm::StringRef Source);

} // namespace dimcheck::tool

#endif
