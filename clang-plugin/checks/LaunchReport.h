#ifndef DIMCHECK_CHECKS_LAUNCHREPORT_H
#define DIMCHECK_CHECKS_LAUNCHREPORT_H

#include "extract/DefinitionFinder.h"
#include "model/Reason.h"
#include "clang/Basic/SourceLocation.h"
#include <string>
#include <vector>

namespace clang {
class ASTContext;
} // namespace clang

namespace dimcheck {

/// Why something is undecided.
struct ReportedDoubt {
  Reason Why = Reason::None;
  std::string Text;
  /// Where the doubt arose, for as long as the parse lasts, and then by name.
  clang::SourceLocation Loc;
  std::string File;
  unsigned Line = 0;
};

struct CheckVerdict {
  /// A later kind outweighs an earlier one, among the callers of a launch.
  enum class Kind { NotApplicable, Proved, Sampled, Undecided, Finding };
  std::string Check; ///< The full name, such as "dimcheck-missing-axis".
  Kind Result = Kind::NotApplicable;
  ReportedDoubt Doubt;
};

/// One launch in the source, over all its callers and template instantiations.
struct LaunchReport {
  clang::SourceLocation Loc;
  std::string Kernel;
  std::string Grid;  ///< Such as "((n + 255) / 256, 1, 1)".
  std::string Block; ///< Such as "(256, 1, 1)".
  std::string Axes;  ///< Such as "threadIdx.xy blockIdx.x".
  bool Decided = false;
  ReportedDoubt Doubt;
  std::vector<CheckVerdict> Verdicts;
};

/// The launches outside system headers, in source order. The analysis is shared with the checks,
/// so it runs once for each ASTContext.
std::vector<LaunchReport> reportLaunches(clang::ASTContext &Context);

/// An undecided launch of \p Kernel, which may be empty, for one that the AST has no trace of.
LaunchReport reportUnparsedLaunch(clang::ASTContext &Context, clang::SourceLocation Loc,
                                  llvm::StringRef Kernel);

/// The size of the data at which the warning \p Message applies. Zero if it applies at any size.
uint64_t dataBytesOf(clang::ASTContext &Context, llvm::StringRef Message);

/// Lets the analysis of \p Context see into other files. Call it before any check runs.
void setDefinitionFinder(clang::ASTContext &Context, DefinitionFinder Finder);

} // namespace dimcheck

#endif
