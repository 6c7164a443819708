#include "tool/project/Libraries.h"
#include "dialect/RawTokens.h"
#include "tool/Files.h"
#include "tool/project/FolderWalk.h"
#include "tool/project/Outline.h"
#include "tool/project/PyTorch.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace dimcheck::tool {

static bool isOfTheLibraries(StringRef Header) {
  // The built-in ones include the real version numbers.
  return !Header.contains("/version.") &&
         (Header.starts_with("cub/") || Header.starts_with("thrust/") ||
          Header.starts_with("cooperative_groups") ||
          (Header.starts_with("cuda/") && !sys::path::has_extension(Header)));
}

static StringSet<> wordsIn(StringRef Folder) {
  StringSet<> Words;
  for (const std::string &File : walkFolder(Folder, Generated::Enter).Files)
    if (auto Buffer = expectedToOptional(readFile(File)))
      dialect::forEachRawToken((*Buffer)->getBuffer(), [&](const clang::Token &Tok, size_t) {
        if (Tok.is(clang::tok::raw_identifier))
          Words.insert(Tok.getRawIdentifier());
      });
  return Words;
}

void preferBuiltInLibraries(Unit &Source, const std::set<StringRef> &Names, StringRef SupportDir) {
  std::string Dir = SupportDir.str() + "/libraries/";
  auto Wanted = make_filter_range(Source.Includes.NotFound, isOfTheLibraries);
  // PyTorch's own headers reach into the real ones.
  if (!Source.Toolkit || Wanted.empty() || hasRealTorch(Source.Flags) ||
      !all_of(Wanted, [&](StringRef Header) { return sys::fs::exists(Dir + Header); }))
    return;
  static const StringSet<> Declared = wordsIn(Dir + "dimcheck");
  // Code often has libcu++ only through the others' real headers. Many projects also have a
  // namespace `cuda` of their own.
  bool HasLibcuxx = any_of(Wanted, [](StringRef Header) { return Header.starts_with("cuda/"); });
  if (!all_of(Names, [&](StringRef Name) {
        if (Name.consume_front("cuda::"))
          return HasLibcuxx || Name != "std";
        return Declared.contains(Name);
      }))
    return;
  Source.Flags.BuiltInLibraries = true;
  // They are too short to be worth precompiling, but for the standard headers that they include.
  for (StringRef Header : Wanted) {
    if (!Source.LibraryHeaders.erase(Header.str()))
      continue;
    if (Header.starts_with("thrust/"))
      Source.LibraryHeaders.insert({"algorithm", "vector"});
    if (Header == "thrust/complex.h")
      Source.LibraryHeaders.insert("complex");
    if (Header.consume_front("cuda/std/"))
      Source.LibraryHeaders.insert(Header.str());
  }
}

Unit withRealLibraries(Unit Source) {
  if (std::exchange(Source.Flags.BuiltInLibraries, false) &&
      all_of(Source.LibrarySettings, configuresCudaLibraries))
    Source.LibraryHeaders = Source.Includes.NotFound;
  return Source;
}

} // namespace dimcheck::tool
