#include "checks/FileAnalysis.h"
#include "clangd/QuietLaunches.h"
#include "dialect/Installation.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"
#include <memory>
#include <string>
#include <vector>

// LLVM installs clangd's libraries without their headers.
namespace clang::clangd {

int clangdMain(int Argc, char **Argv);

class SymbolIndex {
public:
  virtual ~SymbolIndex() = default;
};

namespace remote {
/// Stands in for the client of a remote index, which would bring in gRPC.
std::unique_ptr<SymbolIndex> getClient(llvm::StringRef Address, llvm::StringRef /*IndexRoot*/) {
  llvm::errs() << "dimcheck-clangd has no remote index support; ignoring " << Address << '\n';
  return nullptr;
}
} // namespace remote

} // namespace clang::clangd

int main(int Argc, char **Argv) {
  dimcheck::FileAnalysis::JudgeLaunches = dimcheck::editor::judgeChangedLaunches;
  // clangd would look for Clang's own headers beside this program. A later flag overrides this.
  std::string ResourceDir = "--resource-dir=" + dimcheck::dialect::clangResourceDir();
  std::vector<char *> Arguments(Argv, Argv + Argc + 1);
  Arguments.insert(Arguments.begin() + 1, ResourceDir.data());
  return clang::clangd::clangdMain(Argc + 1, Arguments.data());
}
