#ifndef DIMCHECK_REPORT_OPTIONS_H
#define DIMCHECK_REPORT_OPTIONS_H

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace dimcheck::report {

using ExitCode = std::uint8_t;

struct Options {
#define DIMCHECK_OPTION(type, name, initial, help) type name = initial;
#include "report/Options.def"
#undef DIMCHECK_OPTION

  /// Applies name=value pairs, written as for the sanitizers: separated by colons, commas or
  /// spaces, with quotes around a value that holds one. Returns a message for each bad pair, and
  /// still applies the others.
  std::vector<std::string> parse(std::string_view text);

  /// Whether `key` names an option that is either on or off.
  static bool isSwitch(std::string_view key);

  /// Two lines for each option, each name written as `prefix` + name.
  static std::string describe(std::string_view prefix);
};

} // namespace dimcheck::report

#endif
