#ifndef DIMCHECK_CHECKS_LAUNCHCHECK_H
#define DIMCHECK_CHECKS_LAUNCHCHECK_H

#include "checks/FileAnalysis.h"
#include "clang-tidy/ClangTidyCheck.h"

namespace dimcheck {

inline constexpr llvm::StringRef CommaCheckName = "dimcheck-dim3-comma";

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

  void warn(Location Loc, const llvm::Twine &Message, llvm::ArrayRef<Edit> Fix = {});
  /// Does nothing for a location that is not in this translation unit.
  void note(Location Loc, const llvm::Twine &Message);

protected:
  virtual void checkFile(FileAnalysis &File) = 0;
  /// Where a warning at \p Loc is shown: for code from a macro, at the macro's use.
  Location shownAt(Location Loc) const;

private:
  const clang::SourceManager *Sources = nullptr;
};

/// A check that reports one kind of finding, once for each place that a launch is written.
class LaunchCheck : public FileCheck {
public:
  LaunchCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Context, const CheckInfo &Info);

  /// "'block' is (16, 1, 1) here", where \p Axis of the grid or block was chosen.
  void noteShape(const Launch &L, const Witness &At, bool Block, unsigned Axis);
  /// "'row' is computed here". An index that has no variable gets no note.
  void noteIndex(const Definition &Index);
  /// Warns of a fault that shows once the data has \p DataBytes.
  void warnAtSize(Location Loc, const std::string &Message, Integer DataBytes);

private:
  bool readEnable();
  Settings readSettings();
  void storeOptions(clang::tidy::ClangTidyOptions::OptionMap &Stored) override;
  void checkFile(FileAnalysis &File) override;

  clang::tidy::ClangTidyContext *Context;
  const CheckInfo &Info;
  /// A check that is off by default also needs its option Enable.
  const bool Enabled;
  const Settings Wanted;
  FileAnalysis *Current = nullptr;
};

/// The words of each check. They warn at L.Reported, and add the notes that explain the finding.
#define CHECK(Name, Text, Default, Summary)                                                        \
  void word##Name(LaunchCheck &Check, const Launch &L, const Finding &Found);
#include "analysis/rules/Checks.def"

std::unique_ptr<clang::tidy::ClangTidyCheck>
makeDim3CommaCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Context);

} // namespace dimcheck

#endif
