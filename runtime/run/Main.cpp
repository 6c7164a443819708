// dimcheck-run: has the CUDA driver load libdimcheck-rt.so into a program that is not linked with
// it.
#include "hook/OtherTools.h"
#include "report/Text.h"
#include "run/Child.h"
#include "session/Settings.h"
#include "support/Strings.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <optional>
#include <unistd.h>

namespace dimcheck::run {
namespace {

namespace fs = std::filesystem;

constexpr int usageError = 2;

void printHelp() {
  std::cout << "Usage: dimcheck-run [--OPTION[=VALUE]]... [--] PROGRAM [ARGUMENT]...\n\n"
               "Runs PROGRAM and checks the CUDA launches that it and its children make.\n"
               "The options override those in DIMCHECK_OPTIONS; - may stand for _ in a name.\n\n"
            << report::Options::describe("--")
            << "  --print-library\n      Print the path of the runtime library.\n"
               "  --version\n      Print the version.\n";
}

/// "--halt-on-error" as DIMCHECK_OPTIONS would have it: "halt_on_error='1'".
std::string settingOf(std::string_view flag) {
  if (!startsWith(flag, "--"))
    throw Error(concat("unknown option '", flag, "'; see --help"));
  flag.remove_prefix(2);
  const std::size_t equals = flag.find('=');
  std::string name(flag.substr(0, equals));
  std::replace(name.begin(), name.end(), '-', '_');
  if (equals == std::string_view::npos && !report::Options::isSwitch(name))
    throw Error(concat("'--", flag, "' is unknown, or needs =VALUE; see --help"));
  const std::string_view value = equals == std::string_view::npos ? "1" : flag.substr(equals + 1);
  const char quote = value.find('\'') == std::string_view::npos ? '\'' : '"';
  std::string setting = concat(name, '=', quote, value, quote);
  if (const std::vector<std::string> problems = report::Options().parse(setting); !problems.empty())
    throw Error(problems.front());
  return setting;
}

void addSetting(const std::string &setting) {
  const char *earlier = std::getenv(session::optionsVariable);
  const std::string all = earlier != nullptr ? concat(earlier, ':', setting) : setting;
  setenv(session::optionsVariable, all.c_str(), 1);
}

/// The program may change directory, or start others that do, before CUDA reads the options.
void pinPaths(const report::Options &options) {
  if (!options.suppressions.empty())
    addSetting(settingOf("--suppressions=" + fs::absolute(options.suppressions).string()));
  if (fs::path(options.log_path).is_absolute())
    addSetting(settingOf("--log_path=" + options.log_path));
  if (!options.json_path.empty())
    addSetting(settingOf("--json_path=" + options.json_path));
}

fs::path findLibrary() {
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  for (const char *relative : {DIMCHECK_INSTALLED_LIBRARY, DIMCHECK_BUILT_LIBRARY})
    if (fs::exists(folder / relative))
      return fs::canonical(folder / relative);
  throw Error(concat("cannot find ", folder / DIMCHECK_INSTALLED_LIBRARY));
}

/// Where the checked processes say how they want the run to end.
class StatusFile {
public:
  StatusFile() : path(fs::temp_directory_path() / "dimcheck-run-XXXXXX") {
    const int descriptor = mkstemp(path.data());
    if (descriptor < 0)
      throw Error(concat("cannot create '", path, "': ", std::strerror(errno)));
    close(descriptor);
    setenv(session::statusFileVariable, path.c_str(), 1);
  }
  ~StatusFile() { unlink(path.c_str()); }
  StatusFile(const StatusFile &) = delete;
  StatusFile &operator=(const StatusFile &) = delete;

  /// Nothing if no process was checked.
  std::optional<int> exitCode() const {
    std::optional<int> highest;
    std::ifstream file(path);
    for (int code = 0; file >> code;)
      highest = std::max(highest.value_or(0), code);
    return highest;
  }

private:
  std::string path;
};

Outcome runChecked(char **command) {
  setenv(hook::injectionVariable, findLibrary().c_str(), 1);
  const StatusFile statusFile;
  Outcome outcome = runChild(command);
  const std::optional<int> requested = statusFile.exitCode();
  if (!requested && outcome.started)
    std::cerr << report::warningLine("nothing was checked: dimcheck saw no process start CUDA");
  if (outcome.exitCode == 0)
    outcome.exitCode = requested.value_or(0);
  return outcome;
}

int run(char **arguments) {
  for (; *arguments != nullptr && startsWith(*arguments, "-"); ++arguments) {
    const std::string_view flag = *arguments;
    if (flag == "--") {
      ++arguments;
      break;
    }
    if (flag == "--help" || flag == "-h") {
      printHelp();
      return 0;
    }
    if (flag == "--version") {
      std::cout << "dimcheck-run " DIMCHECK_VERSION "\n";
      return 0;
    }
    if (flag == "--print-library") {
      std::cout << findLibrary().string() << '\n';
      return 0;
    }
    addSetting(settingOf(flag));
  }
  if (*arguments == nullptr)
    throw Error("no program to run; see --help");

  const session::Settings settings = session::Settings::load("");
  if (!settings.problems.empty())
    throw Error(join(settings.problems, "\ndimcheck-run: "));
  if (!settings.options.enabled)
    return conclude(runChild(arguments));
  if (const std::string tool = hook::otherTool(); !tool.empty()) {
    std::cerr << report::warningLine("nothing is checked: standing down for " + tool);
    addSetting("enabled=0");
    return conclude(runChild(arguments));
  }
  pinPaths(settings.options);
  return conclude(runChecked(arguments));
}

} // namespace
} // namespace dimcheck::run

int main(int argc, char **argv) {
  try {
    return dimcheck::run::run(argv + std::min(argc, 1));
  } catch (const std::exception &error) {
    std::cerr << "dimcheck-run: " << error.what() << '\n';
    return dimcheck::run::usageError;
  }
}
