#ifndef DIMCHECK_ANALYSIS_RULES_CHECK_H
#define DIMCHECK_ANALYSIS_RULES_CHECK_H

#include "llvm/ADT/StringRef.h"
#include <array>

namespace dimcheck {

enum class Check {
#define CHECK(Name, Text, Default, Summary) Name,
#include "analysis/rules/Checks.def"
};

struct CheckInfo {
  Check Id;
  llvm::StringRef Name;
  bool IsDefault;
  llvm::StringRef Summary;
};

/// In the order of Check, which is their precedence.
inline constexpr std::array Checks{
#define CHECK(Name, Text, Default, Summary)                                                        \
  CheckInfo{Check::Name, "dimcheck-" Text, Default, Summary},
#include "analysis/rules/Checks.def"
};

inline llvm::StringRef nameOf(Check C) { return Checks[static_cast<size_t>(C)].Name; }

} // namespace dimcheck

#endif
