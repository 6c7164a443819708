#ifndef DIMCHECK_CHECKS_FILEANALYSIS_H
#define DIMCHECK_CHECKS_FILEANALYSIS_H

#include "analysis/rules/Judge.h"
#include "extract/DefinitionFinder.h"
#include "llvm/ADT/StringMap.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace dimcheck {

/// The model of one translation unit and the verdict on each launch. All checks share it.
class FileAnalysis {
public:
  /// Analyses the file on first use. The result lives as long as \p Context.
  static FileAnalysis &of(clang::ASTContext &Context);

  /// Adds the outcomes of a check that is off by default, which only that check pays for.
  void judgeAlso(Check C, const Settings &Wanted);
  bool hasJudged(const CheckInfo &Info) const {
    return Info.IsDefault || llvm::is_contained(Extras, Info.Id);
  }

  /// Gives the verdict on each launch. An editor replaces it at start-up, to skip repeated work.
  static std::vector<Verdict> (*JudgeLaunches)(const FileModel &, Judge &);

  FileModel Model;
  Judge Judgement{Model};
  /// One for each of Model.Launches.
  std::vector<Verdict> Verdicts;
  /// The size of the data at which each warning of size-limit applies, by its message.
  llvm::StringMap<uint64_t> DataBytes;

  DefinitionFinder Finder;
  bool Analysed = false;

private:
  llvm::SmallVector<Check, 2> Extras;
};

} // namespace dimcheck

#endif
