#include "tool/cache/Observations.h"
#include "tool/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/xxhash.h"
#include <ctime>
#include <sys/stat.h>

using namespace llvm;

namespace dimcheck::tool {
namespace {

/// Each as its bytes, so that repeats fall together.
StringSet<> Log;

uint64_t typeOf(const ErrorOr<vfs::Status> &Status) {
  return static_cast<uint64_t>(Status ? Status->getType() : sys::fs::file_type::file_not_found);
}

uint64_t contentsOf(vfs::File &File, const ErrorOr<std::unique_ptr<MemoryBuffer>> &Buffer) {
  ErrorOr<std::string> RealPath = File.getName();
  return Buffer && RealPath ? xxh3_64bits((*Buffer)->getBuffer()) ^ xxh3_64bits(*RealPath) : 0;
}

/// Precompiled headers are in scratch files, and have a log of their own.
bool isScratch(StringRef Path) { return Path.starts_with("/proc/self"); }

class ObservedFile : public vfs::File {
public:
  ObservedFile(std::unique_ptr<vfs::File> Real, std::string Path, uint64_t Stamp)
      : Real(std::move(Real)), Path(std::move(Path)), Stamp(Stamp) {}

  ErrorOr<vfs::Status> status() override { return Real->status(); }
  ErrorOr<std::string> getName() override { return Real->getName(); }
  std::error_code close() override { return Real->close(); }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name, int64_t Size, bool NeedsNull,
                                                   bool IsVolatile) override {
    auto Buffer = Real->getBuffer(Name, Size, NeedsNull, IsVolatile);
    observe({Observation::Contents, Path, contentsOf(*Real, Buffer), Stamp});
    return Buffer;
  }

private:
  std::unique_ptr<vfs::File> Real;
  std::string Path;
  uint64_t Stamp;
};

class ObservedFileSystem : public vfs::ProxyFileSystem {
public:
  ObservedFileSystem() : ProxyFileSystem(vfs::getRealFileSystem()) {}

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Path);
    observe({Observation::Type, Path.str(), typeOf(Status)});
    return Status;
  }

  bool exists(const Twine &Path) override { return !status(Path).getError(); }

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &Path) override {
    ErrorOr<vfs::Status> Status = status(Path);
    if (!Status)
      return Status.getError();
    if (Status->isOther())
      return std::make_error_code(std::errc::not_supported);
    std::string Name = Path.str();
    uint64_t Stamp = fileStamp(Name);
    auto File = ProxyFileSystem::openFileForRead(Name);
    if (!File)
      observe({Observation::Contents, Name, 0});
    if (!File || isScratch(Name))
      return File;
    return std::make_unique<ObservedFile>(std::move(*File), std::move(Name), Stamp);
  }

  vfs::directory_iterator dir_begin(const Twine &Dir, std::error_code &Failure) override {
    observe({Observation::Listing, Dir.str(), askFiles(Observation::Listing, Dir.str())});
    return ProxyFileSystem::dir_begin(Dir, Failure);
  }
};

} // namespace

void observe(const Observation &Seen) {
  if (isScratch(Seen.Subject))
    return;
  SmallString<256> Bytes;
  raw_svector_ostream Stream(Bytes);
  support::endian::Writer Out(Stream, endianness::little);
  Out.write<uint8_t>(Seen.Asked);
  Out.write<uint64_t>({Seen.Answer, Seen.Stamp, Seen.Subject.size()});
  Stream << Seen.Subject;
  Log.insert(Bytes);
}

void observeFile(StringRef Path) {
  uint64_t Stamp = fileStamp(Path);
  observe({Observation::Contents, Path, askFiles(Observation::Contents, Path), Stamp});
  observe({Observation::Type, Path, askFiles(Observation::Type, Path)});
}

void forgetObservations() { Log.clear(); }

std::string observationLog() { return join(Log.keys(), ""); }

std::vector<Observation> readObservations(StringRef Log) {
  std::vector<Observation> All;
  DataExtractor In(Log, /*IsLittleEndian=*/true, /*AddressSize=*/0);
  DataExtractor::Cursor At(0);
  while (At && !In.eof(At)) {
    Observation &Seen = All.emplace_back();
    Seen.Asked = static_cast<Observation::Question>(In.getU8(At));
    Seen.Answer = In.getU64(At);
    Seen.Stamp = In.getU64(At);
    Seen.Subject = In.getBytes(At, In.getU64(At));
  }
  consumeError(At.takeError());
  return All;
}

IntrusiveRefCntPtr<vfs::FileSystem> observedFiles() {
  return makeIntrusiveRefCnt<ObservedFileSystem>();
}

uint64_t fileStamp(const Twine &Path) {
  // LLVM's status lacks the time of the last change, which no program can set back.
  struct stat Status{};
  if (::stat(Path.str().c_str(), &Status) != 0 || Status.st_ctime + 2 >= std::time(nullptr))
    return 0;
  const int64_t Facts[] = {int64_t(Status.st_dev), int64_t(Status.st_ino), Status.st_size,
                           Status.st_mtime,        Status.st_ctime,        Status.st_ctim.tv_nsec};
  return xxh3_64bits(StringRef(reinterpret_cast<const char *>(Facts), sizeof(Facts)));
}

uint64_t askFiles(Observation::Question Asked, StringRef Path) {
  IntrusiveRefCntPtr<vfs::FileSystem> Files = vfs::getRealFileSystem();
  if (Asked == Observation::Listing) {
    std::vector<std::string> Names;
    std::error_code Failure;
    for (vfs::directory_iterator Entry = Files->dir_begin(Path, Failure), End;
         !Failure && Entry != End; Entry.increment(Failure))
      Names.push_back(Entry->path().str());
    sort(Names);
    return hashOf(Names);
  }
  ErrorOr<vfs::Status> Status = Files->status(Path);
  if (Asked == Observation::Type)
    return typeOf(Status);
  if (!Status || !Status->isRegularFile())
    return 0;
  if (Status->getSize() > MaxJsonBytes) // Nothing reads it.
    return 1;
  auto File = Files->openFileForRead(Path);
  return File ? contentsOf(**File, (*File)->getBuffer(Path)) : 0;
}

uint64_t hashOf(ArrayRef<std::string> Words) {
  return xxh3_64bits(join(Words, StringRef("\0", 1)));
}

} // namespace dimcheck::tool
