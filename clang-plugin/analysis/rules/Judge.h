#ifndef DIMCHECK_ANALYSIS_RULES_JUDGE_H
#define DIMCHECK_ANALYSIS_RULES_JUDGE_H

#include "analysis/rules/Verdict.h"

namespace dimcheck {

/// Judges the launches of one model.
class Judge {
public:
  explicit Judge(FileModel &Model) : Model(Model) {}

  /// Applies the rules that are on by default.
  Verdict judge(const Launch &L);
  /// Applies them to each launch of the model. Callers and template arguments can lead to one place
  /// in hundreds of ways, so once that is known not to be clean, some of them are passed over.
  std::vector<Verdict> judgeAll();
  /// Applies one that is not on by default.
  Outcome judge(const Launch &L, Check C, const Settings &Wanted = {});
  /// What would newly go wrong if \p Before became \p After: a LimitFinding, an Overrun or a
  /// Repeat.
  Finding harmOf(const Launch &Before, const Launch &After);

private:
  llvm::ArrayRef<Launch> neighboursOf(const Launch &L) const;

  FileModel &Model;
  Valuation Values;
};

} // namespace dimcheck

#endif
