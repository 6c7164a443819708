#ifndef DIMCHECK_SESSION_SETTINGS_H
#define DIMCHECK_SESSION_SETTINGS_H

#include "report/Options.h"
#include "report/Suppressions.h"

namespace dimcheck::session {

inline constexpr const char *optionsVariable = "DIMCHECK_OPTIONS";

/// dimcheck-run names a file here. Each checked process appends the exit status that it calls for,
/// so that a finding counts even in a child whose status nobody looks at.
inline constexpr const char *statusFileVariable = "DIMCHECK_RUN_STATUS";

struct Settings {
  report::Options options; ///< With absolute paths, since the program may change directory.
  report::Suppressions suppressions;
  std::string statusFile;
  std::vector<std::string> problems;

  /// Layers the environment over `programDefaults`, and reads the suppressions.
  static Settings load(std::string_view programDefaults);
};

} // namespace dimcheck::session

#endif
