#include "tool/project/Database.h"
#include "dialect/BuildFlags.h"
#include "tool/Files.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace dimcheck::tool {

static bool isWindowsPath(StringRef Path) {
  return !Path.starts_with("/") && sys::path::is_absolute(Path, sys::path::Style::windows);
}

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
  Entry.Command = dialect::splitCommandLine(Line, isWindowsPath(Entry.Directory));
  return true;
}

/// The start of the Windows path \p File, and the folder here that it stands for: one around \p
/// Home that has the rest of the path, or else the drive as WSL mounts it.
static std::optional<std::pair<std::string, std::string>> findMove(StringRef File, StringRef Home) {
  for (size_t Slash = File.find('/'); Slash != StringRef::npos; Slash = File.find('/', Slash + 1))
    for (StringRef Dir = Home; Dir.size() > 1; Dir = sys::path::parent_path(Dir))
      if (sys::fs::exists(Dir + File.substr(Slash)))
        return std::pair(File.take_front(Slash).str(), Dir.str());
  std::string Mount = "/mnt/" + File.take_front().lower();
  if (sys::fs::exists(Mount + File.substr(2)))
    return std::pair(File.take_front(2).str(), Mount);
  return std::nullopt;
}

/// Makes the entries that were written on Windows speak of the same files here.
static Error moveFromWindows(MutableArrayRef<DatabaseEntry> Entries, StringRef Home) {
  std::vector<std::string *> Texts;
  std::optional<std::pair<std::string, std::string>> Move;
  StringRef Example;
  for (DatabaseEntry &Entry : Entries) {
    if (!isWindowsPath(Entry.Directory))
      continue;
    if (!isWindowsPath(Entry.File))
      Entry.File = Entry.Directory + "/" + Entry.File;
    SmallString<256> File(Entry.File);
    sys::path::remove_dots(File, /*remove_dot_dot=*/true, sys::path::Style::windows_slash);
    Example = Entry.File = File.str();
    if (!Move)
      Move = findMove(Entry.File, Home);
    Texts.insert(Texts.end(), {&Entry.Directory, &Entry.File});
    append_range(Texts, make_pointer_range(Entry.Command));
  }
  if (Texts.empty())
    return Error::success();
  if (!Move)
    return createStringError("it was written on Windows, and no file here matches '" + Example +
                             "'; keep it within the project, or configure the project here");
  for (std::string *Text : Texts) {
    if (StringRef(*Text).starts_with("-D"))
      continue;
    replace(*Text, '\\', '/');
    if (size_t At = StringRef(*Text).find_insensitive(Move->first); At != StringRef::npos)
      Text->replace(At, Move->first.size(), Move->second);
  }
  return Error::success();
}

/// Makes the paths canonical. That is slow, so it is done once for each folder.
static void resolvePaths(MutableArrayRef<DatabaseEntry> Entries, StringRef Home) {
  StringMap<std::string> Folders;
  auto Resolve = [&](StringRef Folder, StringRef From) {
    auto [Known, IsNew] = Folders.try_emplace(
        sys::path::is_absolute(Folder) ? Folder.str() : (From + "/" + Folder).str());
    return IsNew ? Known->second = canonicalPath(Known->first()) : Known->second;
  };
  for (DatabaseEntry &Entry : Entries) {
    Entry.Directory = Resolve(Entry.Directory, Home);
    SmallString<256> File(Resolve(sys::path::parent_path(Entry.File), Entry.Directory));
    sys::path::append(File, sys::path::filename(Entry.File));
    Entry.File = followLink(File.str().str());
  }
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
  if (Error Failure = moveFromWindows(Entries, Home))
    return Broken(std::move(Failure));
  resolvePaths(Entries, Home);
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
