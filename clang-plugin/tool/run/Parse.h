#ifndef DIMCHECK_TOOL_RUN_PARSE_H
#define DIMCHECK_TOOL_RUN_PARSE_H

#include "dialect/recovery/Recovery.h"
#include "tool/Results.h"
#include "tool/project/Unit.h"
#include "tool/run/Checkpoint.h"
#include "tool/run/SkippedCode.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"

namespace dimcheck::tool {

/// Gives the path of the headers precompiled for a project's \p Source, when it is read as
/// \p Completed, or nothing.
using HeaderFinder = std::function<std::string(const Unit &Source, const Unit &Completed)>;

/// One run of clang over a unit, whose AST lives as long as this does.
class Parse : clang::DiagnosticConsumer {
public:
  struct Problem {
    clang::SourceLocation Loc;
    std::string Message;
  };

  /// \p Precompiled, unless empty, is the path of headers precompiled for \p Source.
  /// \p Repairs, if given, has what earlier parses of it have shown, and is told this one's errors.
  Parse(const Unit &Source, SkippedCode Skipped, llvm::StringRef SupportDir,
        llvm::StringRef Precompiled, dialect::Recovery *Repairs = nullptr);
  ~Parse() override;

  /// When the caller will parse again, given that couldImprove().
  enum class Repeat { Never, IfHeaderIsMissing, Always };

  /// Sets up the preprocessor. False means that the flags or the file were refused.
  bool begin(Repeat Again = Repeat::Never);
  void run();

  /// Before begin(): has the parse pass \p Place, which must outlive it.
  void setCheckpoint(Checkpoint &Place) { Restart = &Place; }

  /// Before begin(): has \p Text read in place of the file's own.
  void replaceText(llvm::StringRef Text);

  /// In place of begin() and run(): precompiles \p Text. Empty if it has errors.
  std::string precompile(llvm::StringRef Text);

  /// Has the AST freed with this. Otherwise it lasts as long as the process, which is quicker.
  void freeAtEnd() {
    if (Compiler)
      Compiler->getFrontendOpts().DisableFree = false;
  }

  /// Before begin(): has a function template's body parsed only if it is instantiated.
  void skipUnusedTemplates() {
    if (Compiler)
      Compiler->getLangOpts().DelayedTemplateParsing = true;
  }

  clang::CompilerInstance &compiler() { return *Compiler; }

  /// \p File as the user saved it. The parser may have read another text of the same length.
  llvm::StringRef originalText(clang::FileID File) const;

  /// For the parser, before it reads the body of \p Definition.
  void mendDefinition(clang::FunctionDecl &Definition);

  /// The top-level declarations outside system headers.
  std::vector<clang::Decl *> userDecls() const;
  /// The functions defined in those, with templates' patterns and their instantiations.
  std::vector<const clang::FunctionDecl *> userFunctions() const;

  /// Lets the repairs learn from this parse. Returns whether another would keep more of the code.
  bool couldImprove();
  /// False if all includes of those were under conditions that did not hold.
  bool readsBuiltInLibraries() const;
  /// Whether some error speaks of PyTorch, so that its real headers might do better.
  bool mayBlameTorch() const;
  /// Whether some error speaks of a 16-bit floating-point type.
  bool mayBlameHalf() const;

  std::vector<Problem> Errors; ///< The first few, other than missing headers.
  unsigned ErrorCount = 0;
  /// Whether some error could come of the headers that are precompiled or moved, which may be more
  /// than the file includes, and come first.
  bool MayBlameHeaders = false;
  /// Whether some error could come of what the built-in CUB, Thrust or cooperative groups lack.
  bool MayBlameLibraries = false;
  /// Whether some error is about a declaration that was left out as unused.
  bool MayBlameTrimming = false;
  /// Those of a kind that more declarations could cure.
  unsigned CurableErrors = 0;
  std::optional<Problem> Fatal; ///< The error at which clang gave up.
  std::vector<std::string> MissingHeaders;
  std::vector<clang::FileEntryRef> UserFiles;

private:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;
  bool begin(std::unique_ptr<clang::FrontendAction> With);
  void restoreHiddenErrors();

  bool concernsBuiltInLibraries(const clang::Diagnostic &Info) const;

  bool comesFirst(const clang::Diagnostic &Info) const;

  dialect::Recovery *Repairs;
  Checkpoint *Restart = nullptr;
  std::string LibrariesDir; ///< Of the built-in ones, if they are read in place of a toolkit's.
  bool IsGuessing = false;  ///< Errors are those of a template's guessed arguments.
  bool LacksNames = false;
  bool IsCurable = false;         ///< Of the latest error.
  bool IsSuspect = false;         ///< The latest error is of a kind that other headers could cause.
  clang::SourceLocation Mismatch; ///< Of the latest error that may be one of dialect alone.
  bool HasAsked = false;    ///< Whether it could improve, before any template was instantiated.
  bool IsAbandoned = false; ///< It could, so none was.
  SkippedCode Skipped;
  std::unique_ptr<clang::CompilerInstance> Compiler;
  std::unique_ptr<clang::FrontendAction> Action;
};

} // namespace dimcheck::tool

#endif
