#include "dialect/Installation.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace dimcheck::dialect {

static std::string resolve(StringRef Path, StringRef Base) {
  SmallString<128> Result(Path);
  sys::path::make_absolute(Base, Result);
  sys::path::remove_dots(Result, /*remove_dot_dot=*/true);
  return Result.str().str();
}

const std::string &clangResourceDir() {
  static const std::string Dir =
      resolve(DIMCHECK_RESOURCE_DIR, sys::fs::getMainExecutable("", nullptr));
  return Dir;
}

const std::string &clangPath() {
  static const std::string Path = resolve("../../../bin/clang", clangResourceDir());
  return Path;
}

} // namespace dimcheck::dialect
