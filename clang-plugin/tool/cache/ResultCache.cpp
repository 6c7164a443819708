#include "tool/cache/ResultCache.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace dimcheck::tool {

/// The linker's hash of this program, which is the same wherever it is installed.
static std::string buildOfDimcheck() {
  auto Program = expectedToOptional(object::ObjectFile::createObjectFile("/proc/self/exe"));
  std::string Id = Program ? toHex(object::getBuildID(Program->getBinary())) : "";
  return Id.empty() ? utostr(askFiles(Observation::Contents, "/proc/self/exe")) : Id;
}

ResultCache::ResultCache(Store Entries, const Project &Sources, const Options &Opts,
                         DefinitionIndex &Index)
    : Entries(std::move(Entries)), Sources(Sources), Opts(Opts), Index(Index) {
  Setting = pack({buildOfDimcheck(), clang::getClangFullVersion(), utostr(Opts.TimeLimit),
                  utostr(Opts.MemoryLimit)});
  // Those that Clang's driver turns into include folders.
  for (const char *Name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    Setting += pack({sys::Process::GetEnv(Name).value_or("")});
}

std::string ResultCache::keyOf(const Unit &Source) const {
  clang::tidy::ClangTidyOptions Tidy = Source.Tidy;
  Tidy.User.reset();
  // An idle unit's result is of what its includes lead to, and not of what a parse has read.
  std::string Idle = Source.IsIdle ? join(Source.Includes.Files, "\n") : "";
  for (const auto &[Name, IsCertain] : Source.Includes.Unseen)
    Idle += (IsCertain ? "\n!" : "\n?") + Name;
  return Store::keyOf(
      pack({Setting, Idle, Source.File, utostr(hashOf(clangFlags(Source, Opts.SupportDir))),
            utostr(Source.IsIncluded), clang::tidy::configurationAsText(Tidy)}));
}

bool ResultCache::holds(const Observation &Seen) {
  Known &Now = Today[Seen.Asked][Seen.Subject];
  if (Seen.Stamp != 0) {
    if (!Now.Stamp)
      Now.Stamp = Seen.Asked == Observation::Sources ? Index.stamp() : fileStamp(Seen.Subject);
    if (Now.Stamp == Seen.Stamp)
      return true;
  }
  if (!Now.Answer)
    Now.Answer = ask(Seen.Asked, Seen.Subject);
  return Now.Answer == Seen.Answer;
}

uint64_t ResultCache::ask(Observation::Question Asked, StringRef Subject) {
  switch (Asked) {
  case Observation::Sources:
    return Index.hashOfSources(Subject);
  case Observation::Flags:
    if (const Unit *Other = Index.unitOf(Subject))
      return hashOf(clangFlags(completed(*Other, *Sources.Inference), Opts.SupportDir));
    return 0;
  case Observation::Shared:
    if (std::optional<std::string> Log = Entries.get(Subject))
      return holds(*Log);
    return 0;
  default:
    return askFiles(Asked, Subject);
  }
}

bool ResultCache::holds(StringRef Log) {
  return all_of(readObservations(Log), [this](const Observation &Seen) { return holds(Seen); });
}

std::optional<std::string> ResultCache::find(const Unit &Source) {
  std::string Entry = Entries.get(keyOf(Source)).value_or("");
  std::vector<StringRef> Parts = unpack(Entry);
  if (Parts.empty() || !holds(Parts[1]))
    return std::nullopt;
  return Parts[0].str();
}

std::string ResultCache::share(StringRef Log) {
  std::string Key = Store::keyOf(Log);
  Entries.put(Key, Log);
  return Key;
}

void ResultCache::keep(const Unit &Source, StringRef Result, StringRef Log) {
  Entries.put(keyOf(Source), pack({Result, Log}));
}

} // namespace dimcheck::tool
