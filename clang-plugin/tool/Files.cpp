#include "tool/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <unistd.h>

using namespace llvm;

namespace dimcheck::tool {

std::string canonicalPath(const Twine &Path) {
  SmallString<256> Result;
  if (sys::fs::real_path(Path, Result)) {
    Path.toVector(Result);
    std::ignore = sys::fs::make_absolute(Result); // Fails only if the working folder is gone.
    sys::path::remove_dots(Result, /*remove_dot_dot=*/true);
  }
  return Result.str().str();
}

std::string followLink(const std::string &File) {
  return sys::fs::is_symlink_file(File) ? canonicalPath(File) : File;
}

bool isWithin(StringRef Path, StringRef Dir) {
  return !Dir.empty() && Path.consume_front(Dir) &&
         (Path.empty() || Path.front() == '/' || Dir.back() == '/');
}

StringRef commonPath(StringRef A, StringRef B) {
  while (!A.empty() && !isWithin(B, A))
    A = sys::path::parent_path(A);
  return A;
}

std::string relativePath(StringRef Path, StringRef Dir) {
  std::string Result;
  for (; !Dir.empty() && !isWithin(Path, Dir); Dir = sys::path::parent_path(Dir))
    Result += "../";
  return Result + Path.drop_front(Dir.size()).ltrim('/').str();
}

StringRef repositoryRoot(StringRef Path) {
  while (!Path.empty() && !sys::fs::exists(Path + "/.git"))
    Path = sys::path::parent_path(Path);
  return Path;
}

Expected<std::unique_ptr<MemoryBuffer>> readFile(StringRef Path, uint64_t MaxBytes) {
  sys::fs::file_status Status;
  if (std::error_code Failure = sys::fs::status(Path, Status))
    return errorCodeToError(Failure);
  if (!sys::fs::is_regular_file(Status))
    return createStringError("it is not a regular file");
  if (Status.getSize() > MaxBytes)
    return createStringError("it is larger than the limit of " + Twine(MaxBytes >> 20) + " MiB");
  return errorOrToExpected(MemoryBuffer::getFile(Path));
}

/// LLVM's parser recurses, and would overflow the stack.
static bool nestsTooDeeply(StringRef Json) {
  constexpr int MaxDepth = 64;
  int Depth = 0;
  bool InString = false;
  for (size_t I = 0; I < Json.size() && Depth <= MaxDepth; ++I) {
    char C = Json[I];
    if (C == '"')
      InString = !InString;
    else if (InString)
      I += C == '\\';
    else
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
  }
  return Depth > MaxDepth;
}

Expected<json::Value> parseJson(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  if (nestsTooDeeply(Text))
    return createStringError("it nests more than 64 deep");
  return json::parse(Text);
}

Expected<json::Value> readJson(StringRef Path) {
  Expected<std::unique_ptr<MemoryBuffer>> Buffer = readFile(Path, MaxJsonBytes);
  if (!Buffer)
    return Buffer.takeError();
  return parseJson((*Buffer)->getBuffer());
}

std::string asUtf8(StringRef Text) { return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text); }

bool hasHardLinks(StringRef Path) {
  sys::fs::file_status Status;
  return !sys::fs::status(Path, Status) && Status.getLinkCount() > 1;
}

/// Copies \p New over \p Target, whose other names a rename would leave with the old text.
static Error overwrite(StringRef Target, sys::fs::TempFile New) {
  std::string Spare = New.TmpName;
  if (Error Failure = New.keep())
    return Failure;
  if (std::error_code Failure = sys::fs::copy_file(Spare, Target))
    return createStringError(Failure.message() + "; its new text is in '" + Spare + "'");
  return errorCodeToError(sys::fs::remove(Spare));
}

Error replaceFile(StringRef Path, StringRef Contents) {
  std::string Target = canonicalPath(Path);
  sys::fs::file_status Old;
  bool Exists = !sys::fs::status(Target, Old);
  if (Exists && !sys::fs::can_write(Target))
    return createStringError("it is read-only");
  Expected<sys::fs::TempFile> New =
      sys::fs::TempFile::create(sys::path::parent_path(Target) + "/.dimcheck-%%%%%%%%");
  if (!New)
    return New.takeError();

  raw_fd_ostream Stream(New->FD, /*shouldClose=*/false);
  Stream << Contents;
  Stream.flush();
  std::error_code Failure = Stream.error();
  Stream.clear_error();
  if (!Failure && ::fsync(New->FD) != 0)
    Failure = errnoAsErrorCode();
  if (!Failure && Exists) {
    // Only root may give a file away, and for others it is usually theirs already.
    std::ignore = sys::fs::changeFileOwnership(New->FD, Old.getUser(), Old.getGroup());
    Failure = sys::fs::setPermissions(New->FD, Old.permissions());
  }
  if (Failure)
    return joinErrors(errorCodeToError(Failure), New->discard());
  return hasHardLinks(Target) ? overwrite(Target, std::move(*New)) : New->keep(Target);
}

} // namespace dimcheck::tool
