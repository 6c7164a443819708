#ifndef DIMCHECK_CHECKS_FILEANALYSIS_H
#define DIMCHECK_CHECKS_FILEANALYSIS_H

#include "analysis/Verdict.h"
#include "extract/DefinitionFinder.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace dimcheck {

/// The model of one translation unit and the verdict on each launch. All checks share it.
class FileAnalysis {
public:
  /// Analyses the file on first use. The result lives as long as \p Context.
  static FileAnalysis &of(clang::ASTContext &Context);

  /// Adds the verdicts on size limits, which only their own check pays for.
  void judgeSizes();
  bool hasSizes() const { return SizesJudged; }

  /// Gives the verdict on each launch. An editor replaces it at start-up, to skip repeated work.
  static std::vector<Verdict> (*JudgeLaunches)(const FileModel &, Judge &);

  FileModel Model;
  Judge Judgement{Model.Terms};
  /// One for each of Model.Launches.
  std::vector<Verdict> Verdicts;

  DefinitionFinder Finder;
  bool Analysed = false;

private:
  bool SizesJudged = false;
};

} // namespace dimcheck

#endif
