#include "session/Settings.h"

#include "support/Strings.h"

#include <cstdlib>
#include <filesystem>

namespace dimcheck::session {
namespace {

std::string environment(const char *name) {
  const char *value = std::getenv(name);
  return value != nullptr ? value : "";
}

void makeAbsolute(std::string &path) {
  std::error_code error;
  const std::filesystem::path absolute = std::filesystem::absolute(path, error);
  if (!error)
    path = absolute;
}

} // namespace

Settings Settings::load(std::string_view programDefaults) {
  Settings settings;
  report::Options &options = settings.options;
  const auto note = [&](std::string_view source, const std::vector<std::string> &problems) {
    for (const std::string &problem : problems)
      settings.problems.push_back(concat(source, problem));
  };
  note("dimcheck_default_options: ", options.parse(programDefaults));
  note("DIMCHECK_OPTIONS: ", options.parse(environment(optionsVariable)));
  if (!options.suppressions.empty())
    note("", settings.suppressions.load(options.suppressions));

  if (options.log_path.empty())
    options.log_path = "stderr";
  if (options.log_path != "stderr" && options.log_path != "stdout")
    makeAbsolute(options.log_path);
  if (!options.json_path.empty())
    makeAbsolute(options.json_path);
  settings.statusFile = environment(statusFileVariable);
  return settings;
}

} // namespace dimcheck::session
