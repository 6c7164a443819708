// The input is a command with one argument a line, and also the options file "f".

#include "dialect/ClangCommand.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace dimcheck::dialect;

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  llvm::StringRef Text(Data, Size);
  llvm::vfs::InMemoryFileSystem Files;
  Files.addFile("/build/f", 0, llvm::MemoryBuffer::getMemBufferCopy(Text));
  std::vector<std::string> Command = {"nvcc"};
  for (llvm::StringRef Argument : llvm::split(Text, '\n'))
    Command.push_back(Argument.str());
  BuildFlags Flags;
  llvm::consumeError(readBuildFlags(Command, "/build", Files, Flags));
  cudaFlags(Flags, std::nullopt, "/support");
  return 0;
}
