// Stops a clang-tidy of another major version as it loads the plugin. Left alone, it would run
// none of our checks and exit 0, or crash.

#include "llvm/Config/llvm-config.h"
#include <cstdio>
#include <cstdlib>
#include <string>

// Nothing else of the host may be used here: only this function is the same in every version.
namespace clang {
[[gnu::weak]] std::string getClangFullVersion();
} // namespace clang

/// Runs before the static constructor that registers the checks.
[[gnu::constructor(101)]] static void requireMatchingHost() {
  if (!&clang::getClangFullVersion)
    return;
  const std::string Host = clang::getClangFullVersion();
  if (Host.find("version " + std::to_string(LLVM_VERSION_MAJOR) + ".") != std::string::npos)
    return;
  std::fprintf(stderr,
               "error: the dimcheck plugin was built for LLVM %d, but was loaded by %s. Run "
               "clang-tidy-%d, or rebuild the plugin with another DIMCHECK_LLVM_VERSION.\n",
               LLVM_VERSION_MAJOR, Host.c_str(), LLVM_VERSION_MAJOR);
  std::_Exit(2);
}
