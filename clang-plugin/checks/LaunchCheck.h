#ifndef DIMCHECK_CHECKS_LAUNCHCHECK_H
#define DIMCHECK_CHECKS_LAUNCHCHECK_H

#include "checks/FileAnalysis.h"
#include "clang-tidy/ClangTidyCheck.h"

namespace dimcheck {

inline constexpr llvm::StringRef CommaCheckName = "dimcheck-dim3-comma";
llvm::StringRef nameOf(Check C);

/// A check that runs once for each file, on the shared analysis.
class FileCheck : public clang::tidy::ClangTidyCheck {
public:
  using ClangTidyCheck::ClangTidyCheck;

  bool isLanguageVersionSupported(const clang::LangOptions &Options) const override {
    return Options.CUDA;
  }
  void registerPPCallbacks(const clang::SourceManager &, clang::Preprocessor *PP,
                           clang::Preprocessor *) override;
  void registerMatchers(clang::ast_matchers::MatchFinder *Finder) override;
  void check(const clang::ast_matchers::MatchFinder::MatchResult &Result) override;

protected:
  virtual void checkFile(FileAnalysis &File) = 0;

  void warn(Location Loc, const llvm::Twine &Message, llvm::ArrayRef<Edit> Fix = {});
  /// Does nothing for a location that is not in this translation unit.
  void note(Location Loc, const llvm::Twine &Message);
};

/// A check that reports one kind of finding, once for each place that a launch is written.
class LaunchCheck : public FileCheck {
public:
  LaunchCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Context, Check Kind)
      : FileCheck(Name, Context), Context(Context), Kind(Kind) {}

protected:
  void checkFile(FileAnalysis &File) override;
  /// Warns at L.Reported, and adds the notes that explain the finding.
  virtual void report(const Launch &L, const Verdict &V) = 0;

  /// "'block' is (16, 1, 1) here", where \p Axis of the grid or block was chosen.
  void noteShape(const Launch &L, const Witness &At, bool Block, unsigned Axis);
  /// "'row' is computed here". An index that has no variable gets no note.
  void noteIndex(const Definition &Index);

private:
  clang::tidy::ClangTidyContext *Context;
  Check Kind;
};

using CheckFactory = std::unique_ptr<clang::tidy::ClangTidyCheck>(llvm::StringRef,
                                                                  clang::tidy::ClangTidyContext *);
CheckFactory makeDim3CommaCheck, makeSwappedLaunchCheck, makeLaunchLimitsCheck,
    makeMissingAxisCheck, makeUnusedAxisCheck, makeIndexFormulaCheck, makeSharedBoundsCheck,
    makeGridCoverageCheck, makeBoundsGuardCheck, makeSizeLimitCheck;

} // namespace dimcheck

#endif
