// Follows `#if` through a file that is not preprocessed, to learn which macros let code in.

#ifndef DIMCHECK_TOOL_PROJECT_CONDITIONALS_H
#define DIMCHECK_TOOL_PROJECT_CONDITIONALS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace dimcheck::tool {

/// Removes the first word from \p Text, with the space around it, and returns it.
llvm::StringRef takeWord(llvm::StringRef &Text);

class Conditionals {
public:
  /// False if \p Directive is none of `#if`, `#else`, `#endif` and their kin.
  bool follow(llvm::StringRef Directive, llvm::StringRef Condition);
  void noteLaunch();

  /// Whether a conditional other than an include guard is open.
  bool isConditional() const { return Open.size() > (InGuard ? 1 : 0); }
  /// The macro that lets the current branch in. Empty unless that is all it tests.
  llvm::StringRef innermostSwitch() const;
  /// Whether the current branch is the one for \p Macro being undefined.
  bool lacks(llvm::StringRef Macro) const;
  /// If the current branch is the `#else` of a choice of backends, the macro that chooses CUDA.
  llvm::StringRef cudaAlternative() const;
  /// The macros without which none of the launches is compiled.
  std::vector<std::string> launchSwitches() const;

private:
  /// Macros of which any one lets a branch in.
  using Switches = llvm::SmallVector<llvm::StringRef, 2>;
  struct Level {
    Switches Current, Otherwise;
    llvm::StringRef ForCuda; ///< Of an earlier branch.
    bool IsLast = false;
  };

  std::vector<Level> Open;
  /// Those around the first launch that are around each other one too.
  std::optional<std::vector<Level>> AroundLaunches;
  bool InGuard = false;
};

} // namespace dimcheck::tool

#endif
