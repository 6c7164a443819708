#ifndef DIMCHECK_TOOL_REPORT_BASELINE_H
#define DIMCHECK_TOOL_REPORT_BASELINE_H

#include "tool/report/Report.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include <map>

namespace dimcheck::tool {

/// What identifies a finding as the code around it changes: no line number, and none of the
/// wording, which a later release may improve. Baselines and SARIF fingerprints store it.
struct FindingKey {
  std::string File;
  std::string Check;
  std::string Function;
  std::string Code; ///< Its line, without spaces or a closing comment.

  static FindingKey of(const Finding &Found, llvm::StringRef Root);
  bool operator<(const FindingKey &Other) const {
    return std::tie(File, Check, Function, Code) <
           std::tie(Other.File, Other.Check, Other.Function, Other.Code);
  }
};

/// Accepted findings and failures. Its paths are relative to a root that the caller supplies.
class Baseline {
public:
  /// A file that was cut short is not recorded as failing: it may well be analysed next time.
  static Baseline record(const Report &Results, llvm::StringRef Root);
  /// Takes over from \p Old the entries that the files which failed in \p Results could have
  /// accounted for, and returns their number. Such a file's failure is then not accepted.
  uint64_t keepUnjudged(const Baseline &Old, const Report &Results, llvm::StringRef Root);

  static llvm::Expected<Baseline> parse(llvm::StringRef Text);
  static llvm::Expected<Baseline> read(llvm::StringRef Path);
  std::string text() const;

  /// Sets aside what this accepts in \p Results, and lists the entries that are stale. An entry
  /// for a file that was not read, or for a check not among \p ChecksRun, is not stale.
  void apply(Report &Results, llvm::StringRef Root, const llvm::StringSet<> &ChecksRun) const;

private:
  std::map<FindingKey, uint64_t> Counts;
  std::set<std::string> FailedFiles;
};

} // namespace dimcheck::tool

#endif
