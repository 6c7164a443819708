#ifndef DIMCHECK_TOOL_PROJECT_UNIT_H
#define DIMCHECK_TOOL_PROJECT_UNIT_H

#include "clang-tidy/ClangTidyOptions.h"
#include "dialect/BuildFlags.h"
#include "dialect/Toolkit.h"
#include <map>
#include <set>

namespace dimcheck::tool {

/// A source file and how to read it.
struct Unit {
  std::string File;
  bool IsCuda = true;
  /// Whether the flags are the build's own, so that none need inferring.
  bool FromDatabase = false;
  /// Whether another unit includes it, and so answers for it if it does not parse alone.
  bool IsIncluded = false;
  /// The folder in which the database's command runs, or empty.
  std::string BuildDir;
  dialect::BuildFlags Flags;
  std::optional<dialect::Toolkit> Toolkit;
  clang::tidy::ClangTidyOptions Tidy;
  /// The headers outside the project that its text, or that of its headers, includes.
  std::set<std::string> LibraryHeaders;
  /// How that text configures them, as in Outline.
  std::set<std::string> LibrarySettings;
  /// As in Outline, for any of that text.
  bool UsesMuchOfStd = true;
  /// The standard headers that its text needs, and may leave to a library or an absent one.
  std::set<std::string> ImpliedHeaders;
  /// What its includes lead to, whatever conditions they are under. Empty until it is completed.
  struct {
    std::vector<std::string> Files; ///< Its own, and the project's headers.
    std::set<std::string> NotFound; ///< The other names, as they are written.
    std::set<std::string> Certain;  ///< Those of them that are under no condition.
    bool LacksOne = false;          ///< One of these is no library's either.
    /// If it is idle: the names that are no library's, and whether each is under no condition.
    std::map<std::string, bool> Unseen;
  } Includes;
  /// Neither its text nor that of its headers has anything to check, and a parse would be costly.
  bool IsIdle = false;
  /// Why it cannot be analysed, if that is known before trying.
  std::string Failure;
};

} // namespace dimcheck::tool

#endif
