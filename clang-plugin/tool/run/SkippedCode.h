#ifndef DIMCHECK_TOOL_RUN_SKIPPEDCODE_H
#define DIMCHECK_TOOL_RUN_SKIPPEDCODE_H

#include "tool/project/Unit.h"
#include "tool/run/UnusedCode.h"
#include "clang/AST/Decl.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSet.h"

namespace dimcheck::tool {

/// Leaves out of a parse the code that cannot affect the analysis, which is most of it: the bodies
/// of the libraries' functions, and what is unused in the user's headers. The analysis models the
/// toolkit and the standard library by name, but a standard template such as std::for_each may be
/// all that instantiates the user's code. Clang never skips a constexpr body.
class SkippedCode {
public:
  explicit SkippedCode(const Unit &Source, const Purpose &For = {});

  /// Has blanks read in place of the declarations that nothing names.
  void trimHeaders(clang::SourceManager &Sources);
  /// Whether the error \p Message is about one of those, as when a library's macro names it.
  bool mayBlameTrimming(llvm::StringRef Message) const;
  /// Keeps all of the user's code from now on.
  void stopTrimming() { Trims = false; }
  /// The text of \p File if it was trimmed. Otherwise empty.
  llvm::StringRef untrimmed(const clang::FileEntry *File) const { return Originals.lookup(File); }

  /// Whether the parser, which has just come to the body of \p Function, should skip it. If so,
  /// this may move the lexer to its end.
  bool skipBody(const clang::Decl &Function, clang::Preprocessor &PP);

  /// Drops the instantiation of \p Function, which has just been asked for, if it cannot lead to
  /// the user's code, or is one of too many for a launch.
  void trimInstantiation(clang::FunctionDecl &Function);

private:
  enum class Origin {
    Other,
    User,
    Toolkit,
    Standard,
    StandardLeaf ///< The parts of it that work on text and numbers.
  };
  struct Findings {
    UnusedCode Unused;
    /// Those that are trimmed, each with its text in Unused.
    std::vector<std::pair<std::unique_ptr<llvm::MemoryBuffer>, llvm::StringRef>> Files;
  };
  Origin originOf(const clang::Decl &Function);
  bool isSurplus(const clang::FunctionDecl &Instance, clang::SourceLocation Place, uint64_t Spread);
  void sampleInstances(clang::FunctionDecl &Function);

  std::string ToolkitDir;
  /// Shared by the copies that are made for each parse.
  std::shared_ptr<const Findings> Shared;
  bool Trims = true;
  llvm::DenseMap<const clang::FileEntry *, llvm::StringRef> Originals;
  llvm::DenseMap<clang::FileID, Origin> Origins;
  /// The instances of each template that were first asked for at each place, or with each lambda.
  llvm::DenseMap<std::pair<const clang::Decl *, clang::SourceLocation>,
                 llvm::DenseSet<const clang::Decl *>>
      Instances;
};

} // namespace dimcheck::tool

#endif
