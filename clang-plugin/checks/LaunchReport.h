#ifndef DIMCHECK_CHECKS_LAUNCHREPORT_H
#define DIMCHECK_CHECKS_LAUNCHREPORT_H

#include "extract/DefinitionFinder.h"
#include "clang/Basic/SourceLocation.h"
#include <string>
#include <vector>

namespace clang {
class ASTContext;
} // namespace clang

namespace dimcheck {

struct CheckVerdict {
  enum class Kind { Clean, Finding, Undecided };
  std::string Check; ///< The full name, such as "dimcheck-missing-axis".
  Kind Result = Kind::Clean;
  std::string Reason; ///< Why it is undecided.
};

/// One launch in the source, over all its callers and template instantiations.
struct LaunchReport {
  clang::SourceLocation Loc;
  std::string Kernel;
  std::string Grid;  ///< Such as "((n + 255) / 256, 1, 1)".
  std::string Block; ///< Such as "(256, 1, 1)".
  std::string Axes;  ///< Such as "threadIdx.xy blockIdx.x".
  bool Decided = false;
  std::string Reason; ///< Why it is undecided.
  std::vector<CheckVerdict> Verdicts;
};

/// The launches outside system headers, in source order. The analysis is shared with the checks,
/// so it runs once for each ASTContext.
std::vector<LaunchReport> reportLaunches(clang::ASTContext &Context);

/// An undecided launch of \p Kernel, which may be empty, for one that the AST has no trace of.
LaunchReport reportUnparsedLaunch(clang::ASTContext &Context, clang::SourceLocation Loc,
                                  llvm::StringRef Kernel);

/// Lets the analysis of \p Context see into other files. Call it before any check runs.
void setDefinitionFinder(clang::ASTContext &Context, DefinitionFinder Finder);

} // namespace dimcheck

#endif
