#include "tool/run/Locator.h"
#include "tool/Files.h"
#include "clang/Basic/FileManager.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace dimcheck::tool {

static constexpr size_t MaxLineBytes = 1000;

Location Locator::at(SourceLocation Loc) {
  if (Loc.isInvalid())
    return {};
  auto [File, Offset] = Sources.getDecomposedLoc(Sources.getFileLoc(Loc));
  OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  if (!Entry)
    return {};
  auto [Path, IsNew] = Paths.try_emplace(File);
  if (IsNew)
    Path->second = canonicalPath(Entry->getName());

  Location Result;
  Result.File = Path->second;
  Result.Line = Sources.getLineNumber(File, Offset);
  Result.Column = Sources.getColumnNumber(File, Offset);
  StringRef Line = Ast.originalText(File).substr(Offset + 1 - Result.Column);
  if (Result.Line == 1 && Result.Column > 3 && Line.consume_front("\xEF\xBB\xBF"))
    Result.Column -= 3;
  Line = Line.take_front(MaxLineBytes).take_until([](char C) { return C == '\n' || C == '\r'; });
  Result.Character = Result.Column;
  if (Line.size() < MaxLineBytes) {
    Result.LineText = Line;
    if (StringRef Before = Line.take_front(Result.Column - 1); llvm::json::isUTF8(Before))
      Result.Character -= llvm::count_if(Before, [](char C) { return (C & 0xC0) == 0x80; });
  }
  return Result;
}

SourceLocation Locator::find(StringRef Path, unsigned Offset) {
  auto [File, IsNew] = Files.try_emplace(Path);
  if (IsNew && !Path.empty())
    if (OptionalFileEntryRef Entry = Sources.getFileManager().getOptionalFileRef(Path))
      File->second = Sources.translateFile(*Entry);
  return File->second.isValid() ? Sources.getComposedLoc(File->second, Offset) : SourceLocation();
}

uint64_t Locator::fileHash(SourceLocation Loc) {
  auto [Hash, IsNew] = Hashes.try_emplace(Sources.getFileID(Loc));
  if (IsNew)
    Hash->second = llvm::xxh3_64bits(Ast.originalText(Hash->first));
  return Hash->second;
}

} // namespace dimcheck::tool
