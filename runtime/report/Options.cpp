#include "report/Options.h"

#include "support/Strings.h"

#include <charconv>
#include <type_traits>

namespace dimcheck::report {
namespace {

constexpr std::string_view separators = ":, \t\r\n";

// Each assign() returns what it expected instead of `text`, or null if it was content.

const char *assign(bool &option, std::string_view text) {
  const bool on = text == "1" || text == "true" || text == "yes";
  if (!on && text != "0" && text != "false" && text != "no")
    return "0 or 1";
  option = on;
  return nullptr;
}

const char *assign(ExitCode &option, std::string_view text) {
  ExitCode value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size())
    return "a number from 0 to 255";
  option = value;
  return nullptr;
}

const char *assign(std::string &option, std::string_view text) {
  option = text;
  return nullptr;
}

std::string show(ExitCode value) { return concat(int{value}); }
std::string show(bool value) { return value ? "1" : "0"; }
std::string show(const std::string &value) { return value.empty() ? "none" : value; }

/// Returns the problem, or nothing.
std::string set(Options &options, std::string_view key, std::string_view value) {
#define DIMCHECK_OPTION(type, name, initial, help)                                                 \
  if (key == #name) {                                                                              \
    const char *expected = assign(options.name, value);                                            \
    return expected ? concat("option '", key, "' takes ", expected, ", not '", value, '\'') : "";  \
  }
#include "report/Options.def"
#undef DIMCHECK_OPTION
  return concat("unknown option '", key, "'; help=1 lists the options");
}

/// Removes from `text`, and returns, what comes before the first of `ends`.
std::string_view takeUntil(std::string_view &text, std::string_view ends) {
  const std::string_view taken = text.substr(0, text.find_first_of(ends));
  text.remove_prefix(taken.size());
  return taken;
}

/// Takes one name=value pair off the front of `text`. Returns the problem, or nothing.
std::string parsePair(Options &options, std::string_view &text) {
  const std::string_view name = takeUntil(text, concat('=', separators));
  if (!startsWith(text, "="))
    return concat("expected name=value, not '", name, '\'');
  text.remove_prefix(1);
  if (!startsWith(text, "'") && !startsWith(text, "\""))
    return set(options, name, takeUntil(text, separators));

  const std::string_view quote = text.substr(0, 1);
  text.remove_prefix(1);
  const std::string_view value = takeUntil(text, quote);
  if (text.empty())
    return concat("option '", name, "' lacks its closing quote");
  text.remove_prefix(1);
  return set(options, name, value);
}

} // namespace

std::vector<std::string> Options::parse(std::string_view text) {
  std::vector<std::string> problems;
  while (!text.empty()) {
    if (separators.find(text.front()) != std::string_view::npos)
      text.remove_prefix(1);
    else if (std::string problem = parsePair(*this, text); !problem.empty())
      problems.push_back(std::move(problem));
  }
  return problems;
}

bool Options::isSwitch(std::string_view key) {
#define DIMCHECK_OPTION(type, name, initial, help)                                                 \
  if (key == #name)                                                                                \
    return std::is_same_v<decltype(Options::name), bool>;
#include "report/Options.def"
#undef DIMCHECK_OPTION
  return false;
}

std::string Options::describe(std::string_view prefix) {
  const Options defaults;
  std::string text;
#define DIMCHECK_OPTION(type, name, initial, help)                                                 \
  text += concat("  ", prefix, #name, " (default: ", show(defaults.name), ")\n      ", help, '\n');
#include "report/Options.def"
#undef DIMCHECK_OPTION
  return text;
}

} // namespace dimcheck::report
