#ifndef DIMCHECK_TOOL_RUN_UNUSEDCODE_H
#define DIMCHECK_TOOL_RUN_UNUSEDCODE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"

namespace dimcheck::tool {

/// What a parse is for.
struct Purpose {
  enum Kind {
    Launches,   ///< To check a file.
    Callers,    ///< To find the calls of Names, which count as launches.
    Definitions ///< To run the file's functions, of which no check looks at any.
  } Is = Launches;
  llvm::StringSet<> Names;
};

struct UnusedCode {
  /// Those whose bodies are not needed. Each is given as `class::name`, with no class for a free
  /// function and no name for constructors and operators.
  llvm::StringSet<> Functions;
  /// Each text with blanks for the declarations that nothing names, and for the statements that
  /// only print. Empty if it has none.
  std::vector<std::string> Trimmed;
  /// What those declare.
  llvm::StringSet<> Names;
};

/// The code in \p Headers that \p Uses cannot lead to, and that neither holds nor leads to anything
/// that a check looks at. It reads tokens alone, and errs towards too little. A null must follow
/// each text.
UnusedCode findUnusedCode(llvm::ArrayRef<llvm::StringRef> Uses,
                          llvm::ArrayRef<llvm::StringRef> Headers, const Purpose &For = {});

} // namespace dimcheck::tool

#endif
