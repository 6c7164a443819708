#ifndef DIMCHECK_TOOL_PROJECT_PYTORCH_H
#define DIMCHECK_TOOL_PROJECT_PYTORCH_H

#include "tool/project/Unit.h"

namespace dimcheck::tool {

/// Whether \p Header, as an #include spells it, is one of PyTorch's.
bool isTorchHeader(llvm::StringRef Header);

/// Whether the built-in declarations under \p SupportDir stand in for \p Header.
bool isBuiltInTorchHeader(llvm::StringRef Header, llvm::StringRef SupportDir);

/// Whether \p Flags lead to PyTorch's own headers.
bool hasRealTorch(const dialect::BuildFlags &Flags);

/// \p Source with the headers of the active Python environment in place of the built-in
/// declarations. Nothing if it has real ones already, or there are none that could be used.
std::optional<Unit> withInstalledTorch(const Unit &Source);

/// If \p Source includes PyTorch, adds the flags that torch.utils.cpp_extension would. Takes the
/// headers of the active Python environment if it needs some that are not built in.
void completeForTorch(Unit &Source, llvm::StringRef SupportDir);

/// \p Source without the macros by which PyTorch's build hides the operators and conversions of
/// `__half`, if those were only assumed. Many builds undefine them.
std::optional<Unit> withHalfConversions(const Unit &Source);

} // namespace dimcheck::tool

#endif
