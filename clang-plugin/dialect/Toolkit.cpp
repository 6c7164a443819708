#include "dialect/Toolkit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace dimcheck::dialect {

static std::string rootOfNvccOnPath() {
  ErrorOr<std::string> Nvcc = sys::findProgramByName("nvcc");
  SmallString<128> Real;
  if (!Nvcc || sys::fs::real_path(*Nvcc, Real))
    return "";
  return sys::path::parent_path(sys::path::parent_path(Real)).str();
}

std::optional<Toolkit> toolkitAt(StringRef Root) {
  if (Root.empty())
    return std::nullopt;
  for (StringRef Layout :
       {"include", "targets/x86_64-linux/include", "targets/sbsa-linux/include"}) {
    SmallString<128> Dir(Root);
    sys::path::append(Dir, Layout);
    auto Header = MemoryBuffer::getFile(Dir + "/cuda.h");
    if (!Header || !sys::fs::exists(Dir + "/crt/host_defines.h"))
      continue;
    StringRef Definition = (*Header)->getBuffer().split("#define CUDA_VERSION").second.ltrim();
    if (unsigned Version = 0; !Definition.consumeInteger(10, Version))
      return Toolkit{Dir.str().str(), Version / 1000, Version % 1000 / 10};
  }
  return std::nullopt;
}

std::optional<Toolkit> findToolkit(StringRef Hint) {
  const std::string Roots[] = {Hint.str(),
                               sys::Process::GetEnv("CUDA_HOME").value_or(""),
                               sys::Process::GetEnv("CUDA_PATH").value_or(""),
                               rootOfNvccOnPath(),
                               "/usr/local/cuda",
                               "/opt/cuda",
                               "/usr"};
  for (const std::string &Root : Roots)
    if (std::optional<Toolkit> Found = toolkitAt(Root))
      return Found;
  return std::nullopt;
}

} // namespace dimcheck::dialect
