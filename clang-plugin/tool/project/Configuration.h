#ifndef DIMCHECK_TOOL_PROJECT_CONFIGURATION_H
#define DIMCHECK_TOOL_PROJECT_CONFIGURATION_H

#include "clang-tidy/ClangTidyOptions.h"
#include "llvm/Support/Error.h"

namespace dimcheck::tool {

/// The names of all checks, sorted.
const std::vector<std::string> &allChecks();

/// What \p Check reports, in a phrase.
llvm::StringRef describeCheck(llvm::StringRef Check);

/// Combines .clang-tidy files with --checks.
class Configuration : clang::tidy::FileOptionsProvider {
public:
  /// Fails if \p CheckGlobs, the value of --checks, names an unknown check.
  static llvm::Expected<std::unique_ptr<Configuration>> create(llvm::StringRef CheckGlobs,
                                                               llvm::StringRef MaxData = "");

  /// The options for \p File, whose `Checks` lists each check to run by name, after "-*". Fails if
  /// a .clang-tidy file that applies is broken.
  llvm::Expected<clang::tidy::ClangTidyOptions> optionsFor(llvm::StringRef File);

private:
  Configuration(llvm::StringRef CheckGlobs, llvm::StringRef MaxData);

  std::string CheckGlobs;
  std::string MaxData;                 ///< The value of --max-data.
  llvm::StringMap<std::string> Broken; ///< What is wrong with each file that did not parse.
};

/// The checks that options from optionsFor() run.
std::vector<llvm::StringRef> enabledChecks(const clang::tidy::ClangTidyOptions &Options);

} // namespace dimcheck::tool

#endif
