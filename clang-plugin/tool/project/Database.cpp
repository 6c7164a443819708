#include "tool/project/Database.h"
#include "tool/Files.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace dimcheck::tool {

// Clang's reader of this format is a YAML parser, which lets some damaged files through.
static bool fromJSON(const json::Value &Json, DatabaseEntry &Entry, json::Path Where) {
  json::ObjectMapper Fields(Json, Where);
  if (!Fields || !Fields.map("directory", Entry.Directory) || !Fields.map("file", Entry.File))
    return false;
  if (Json.getAsObject()->get("arguments"))
    return Fields.map("arguments", Entry.Command);
  std::string Line;
  if (!Fields.map("command", Line))
    return false;
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Line, Saver, Words);
  Entry.Command.assign(Words.begin(), Words.end());
  return true;
}

static std::string resolve(StringRef Path, StringRef Dir) {
  return sys::path::is_absolute(Path) ? canonicalPath(Path) : canonicalPath(Dir + "/" + Path);
}

std::string databasePath(StringRef BuildDir) {
  return sys::fs::is_regular_file(BuildDir) ? BuildDir.str()
                                            : BuildDir.rtrim('/').str() + "/compile_commands.json";
}

Expected<std::vector<DatabaseEntry>> readDatabase(StringRef Path) {
  if (!sys::fs::exists(Path))
    return createStringError("there is no compile database '" + Path +
                             "'; CMake writes one with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  auto Broken = [&](Error Cause) {
    return createStringError("cannot read the compile database '" + Path +
                             "': " + toString(std::move(Cause)));
  };
  Expected<json::Value> Json = readJson(Path);
  if (!Json)
    return Broken(Json.takeError());
  std::vector<DatabaseEntry> Entries;
  json::Path::Root Root("entries");
  if (!fromJSON(*Json, Entries, Root))
    return Broken(Root.getError());
  std::string Home = sys::path::parent_path(canonicalPath(Path)).str();
  for (DatabaseEntry &Entry : Entries) {
    Entry.Directory = resolve(Entry.Directory, Home);
    Entry.File = resolve(Entry.File, Entry.Directory);
  }
  return Entries;
}

Error writeDatabase(StringRef Path, ArrayRef<DatabaseEntry> Entries) {
  json::Array Json;
  for (const DatabaseEntry &Entry : Entries)
    Json.push_back(json::Object{{"directory", asUtf8(Entry.Directory)},
                                {"file", asUtf8(Entry.File)},
                                {"arguments", json::Array(map_range(Entry.Command, asUtf8))}});
  Error Failure = errorCodeToError(sys::fs::create_directories(sys::path::parent_path(Path)));
  if (!Failure)
    Failure = replaceFile(Path, formatv("{0:2}\n", json::Value(std::move(Json))).str());
  if (Failure)
    return createStringError("cannot write '" + Path + "': " + toString(std::move(Failure)));
  return Error::success();
}

} // namespace dimcheck::tool
