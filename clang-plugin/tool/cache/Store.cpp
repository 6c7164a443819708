#include "tool/cache/Store.h"
#include "tool/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace dimcheck::tool {

std::string pack(ArrayRef<StringRef> Parts) {
  std::string Bytes;
  raw_string_ostream Stream(Bytes);
  for (StringRef Part : Parts) {
    encodeULEB128(Part.size(), Stream);
    Stream << Part;
  }
  return Bytes;
}

std::vector<StringRef> unpack(StringRef Bytes) {
  std::vector<StringRef> Parts;
  DataExtractor In(Bytes, /*IsLittleEndian=*/true, /*AddressSize=*/0);
  DataExtractor::Cursor At(0);
  while (At && !In.eof(At))
    Parts.push_back(In.getBytes(At, In.getULEB128(At)));
  consumeError(At.takeError());
  return Parts;
}

Expected<Store> Store::open() {
  std::string Size = sys::Process::GetEnv("DIMCHECK_CACHE_SIZE").value_or("");
  Expected<CachePruningPolicy> Policy = parseCachePruningPolicy(
      "prune_interval=0s:prune_after=720h:cache_size_bytes=" + (Size.empty() ? "256m" : Size));
  if (!Policy)
    return createStringError("DIMCHECK_CACHE_SIZE must be a size such as 500m or 2g: " +
                             toString(Policy.takeError()));
  // The specification has an empty or relative XDG_CACHE_HOME ignored, and LLVM takes it as it is.
  SmallString<128> Folder;
  if (!sys::path::cache_directory(Folder) || !sys::path::is_absolute(Folder)) {
    sys::path::home_directory(Folder);
    Folder += "/.cache";
  }
  Store Result;
  Result.Folder = (Folder + "/dimcheck").str();
  Result.Policy = *Policy;
  return Result;
}

std::string Store::keyOf(StringRef Description) {
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Description));
  return utohexstr(Hash.high64, /*LowerCase=*/true, 16) +
         utohexstr(Hash.low64, /*LowerCase=*/true, 16);
}

/// pruneCache() touches only files with this prefix.
std::string Store::pathOf(StringRef Key) const { return Folder + "/llvmcache-" + Key.str(); }

std::optional<std::string> Store::get(StringRef Key) const {
  auto Buffer = expectedToOptional(readFile(pathOf(Key), MaxJsonBytes));
  if (!Buffer)
    return std::nullopt;
  std::vector<StringRef> Parts = unpack((*Buffer)->getBuffer());
  if (Parts.size() != 2 || Parts[0] != Key.str() + keyOf(Parts[1]))
    return std::nullopt;
  return Parts[1].str();
}

void Store::put(StringRef Key, StringRef Value) {
  // Not with TempFile, whose signal handlers the workers would inherit. What a killed run leaves
  // behind is pruned like an entry.
  int Descriptor = -1;
  SmallString<128> Unfinished;
  std::error_code Failure = sys::fs::create_directories(Folder);
  if (!Failure)
    Failure = sys::fs::createUniqueFile(pathOf("new-%%%%%%%%%%%%"), Descriptor, Unfinished);
  if (!Failure) {
    raw_fd_ostream Stream(Descriptor, /*shouldClose=*/true);
    Stream << pack({Key.str() + keyOf(Value), Value});
    Stream.close();
    Failure = Stream.has_error() ? Stream.error() : sys::fs::rename(Unfinished, pathOf(Key));
    Stream.clear_error();
    if (Failure)
      std::ignore = sys::fs::remove(Unfinished);
    HasGrown = true;
  }
  if (Failure)
    Trouble = Failure;
}

void Store::prune() const {
  if (HasGrown)
    pruneCache(Folder, Policy);
}

} // namespace dimcheck::tool
