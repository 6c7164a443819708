#ifndef DIMCHECK_TOOL_RUN_LOCATOR_H
#define DIMCHECK_TOOL_RUN_LOCATOR_H

#include "tool/Results.h"
#include "tool/run/Parse.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringMap.h"

namespace dimcheck::tool {

/// Turns clang's locations into ones that outlive the parse.
class Locator {
public:
  explicit Locator(Parse &Ast) : Sources(Ast.compiler().getSourceManager()), Ast(Ast) {}

  /// Where \p Loc is written, or where its macro is used. No file if it has no place in one.
  Location at(clang::SourceLocation Loc);

  /// The location that clang-tidy stores as \p Path and \p Offset.
  clang::SourceLocation find(llvm::StringRef Path, unsigned Offset);

  /// The hash of the text of the file that holds \p Loc.
  uint64_t fileHash(clang::SourceLocation Loc);

private:
  const clang::SourceManager &Sources;
  const Parse &Ast;
  llvm::StringMap<clang::FileID> Files;
  llvm::DenseMap<clang::FileID, std::string> Paths;
  llvm::DenseMap<clang::FileID, uint64_t> Hashes;
};

} // namespace dimcheck::tool

#endif
