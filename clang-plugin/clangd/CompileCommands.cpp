#include "clangd/CompileCommands.h"
#include "dialect/ClangCommand.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using clang::tooling::CompilationDatabase;
using clang::tooling::CompileCommand;

namespace dimcheck::editor {
namespace {

class NvccLendingDatabase : public CompilationDatabase {
public:
  NvccLendingDatabase(Database Inferring, const CompilationDatabase &Listed)
      : Inferring(std::move(Inferring)), Listed(Listed) {}

  std::vector<CompileCommand> getCompileCommands(StringRef File) const override {
    std::vector<CompileCommand> Commands = Inferring->getCompileCommands(File);
    for (CompileCommand &Command : Commands) {
      StringRef Lender = Command.Heuristic;
      if (!Lender.consume_front("inferred from "))
        continue;
      SmallString<128> Path(Lender);
      sys::path::make_absolute(Command.Directory, Path);
      std::vector<CompileCommand> Lent = Listed.getCompileCommands(Path);
      if (!Lent.empty() && dialect::isNvccCommand(Lent.front().CommandLine))
        Command.CommandLine = std::move(Lent.front().CommandLine);
    }
    return Commands;
  }

  std::vector<std::string> getAllFiles() const override { return Listed.getAllFiles(); }

  std::vector<CompileCommand> getAllCompileCommands() const override {
    return Listed.getAllCompileCommands();
  }

private:
  Database Inferring;
  const CompilationDatabase &Listed;
};

bool isCudaFile(StringRef File) { return File.ends_with(".cu") || File.ends_with(".cuh"); }

/// Such as -Wshadow, but not -Wl,--as-needed.
bool isWarningFlag(StringRef Flag) {
  return Flag == "-w" || (Flag.starts_with("-W") && !Flag.contains(','));
}

} // namespace

Database lendNvccCommandsWhole(Database Inferring, const CompilationDatabase &Listed) {
  return std::make_unique<NvccLendingDatabase>(std::move(Inferring), Listed);
}

void adaptCommand(CompileCommand &Command, StringRef File) {
  const bool Nvcc = dialect::isNvccCommand(Command.CommandLine);
  dialect::BuildFlags Flags;
  Error Failure = dialect::readBuildFlags(Command.CommandLine, Command.Directory,
                                          *vfs::getRealFileSystem(), Flags);
  // A header that nvcc compiles may hold kernels, whatever its name.
  const bool Cuda = isCudaFile(File) || Flags.ForcesCuda || (Nvcc && !dialect::isHostSource(File));
  if (!Cuda && !Nvcc) {
    consumeError(std::move(Failure));
    return;
  }
  // The flags read so far serve the editor better than none.
  logAllUnhandledErrors(std::move(Failure), errs(), "dimcheck-clangd: " + File + ": ");

  static const std::string SupportDir = dialect::findSupportDir("dimcheck-clangd");
  const std::optional<dialect::Toolkit> Toolkit = dialect::findToolkit(Flags.ToolkitHint);
  std::vector<std::string> Adapted = {File.ends_with(".c") ? "clang" : "clang++"};
  if (!Nvcc)
    copy_if(Command.CommandLine, std::back_inserter(Adapted), isWarningFlag);
  append_range(Adapted, Cuda ? dialect::cudaFlags(Flags, Toolkit, SupportDir)
                             : dialect::hostFlags(Flags, Toolkit, SupportDir));
  Adapted.insert(Adapted.end(), {"-c", File.str()});
  Command.CommandLine = std::move(Adapted);
}

} // namespace dimcheck::editor
