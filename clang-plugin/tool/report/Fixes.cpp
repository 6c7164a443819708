#include "tool/report/Fixes.h"
#include "dialect/Preprocessing.h"
#include "tool/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"
#include <map>

using namespace llvm;

namespace dimcheck::tool {
namespace {

/// A file to fix, with its edits by offset.
struct Target {
  std::string Original;
  uint64_t Hash = 0; ///< Of the text as the parser saw it.
  std::string Failure;
  std::map<unsigned, const Edit *> Edits;

  explicit Target(StringRef Path) {
    Expected<std::unique_ptr<MemoryBuffer>> Buffer = readFile(Path);
    if (!Buffer) {
      Failure = toString(Buffer.takeError());
      return;
    }
    Original = (*Buffer)->getBuffer();
    Hash = xxh3_64bits(dialect::repairSource(Original).value_or(Original));
    if (!sys::fs::can_write(Path))
      Failure = "it is read-only";
  }

  /// Whether \p New overlaps an edit other than one just like it.
  bool collides(const Edit &New) const {
    auto Next = Edits.lower_bound(New.Offset);
    if (Next != Edits.end() && Next->first == New.Offset)
      return Next->second->Length != New.Length || Next->second->Text != New.Text;
    if (Next != Edits.end() && Next->first < New.Offset + New.Length)
      return true;
    return Next != Edits.begin() &&
           std::prev(Next)->first + std::prev(Next)->second->Length > New.Offset;
  }

  std::string edited() const {
    std::string Result;
    size_t Copied = 0;
    for (const auto &[Offset, Change] : Edits) {
      Result.append(Original, Copied, Offset - Copied).append(Change->Text);
      Copied = Offset + Change->Length;
    }
    return Result.append(Original, Copied);
  }
};

} // namespace

FixOutcome applyFixes(ArrayRef<Finding> Findings) {
  std::map<std::string, Target> Targets;
  auto TargetOf = [&](const Edit &Change) -> Target & {
    return Targets.try_emplace(Change.Begin.File, Change.Begin.File).first->second;
  };
  auto IsBlocked = [&](const Edit &Change) { return !TargetOf(Change).Failure.empty(); };
  for (const Finding &Found : Findings)
    for (const Edit &Change : Found.Fix)
      if (!IsBlocked(Change) && TargetOf(Change).Hash != Change.FileHash)
        TargetOf(Change).Failure = "it has changed since it was analysed";

  FixOutcome Outcome;
  std::vector<const Finding *> Accepted;
  for (const Finding &Found : Findings) {
    if (Found.Fix.empty() || any_of(Found.Fix, IsBlocked))
      continue;
    if (any_of(Found.Fix, [&](const Edit &Change) { return TargetOf(Change).collides(Change); })) {
      ++Outcome.Overlapping;
      continue;
    }
    for (const Edit &Change : Found.Fix)
      TargetOf(Change).Edits.emplace(Change.Offset, &Change);
    Accepted.push_back(&Found);
  }

  for (auto &[Path, File] : Targets) {
    if (!File.Edits.empty())
      File.Failure = toString(replaceFile(Path, File.edited()));
    if (!File.Failure.empty()) {
      Outcome.Failures.emplace_back(Path, File.Failure);
    } else if (!File.Edits.empty()) {
      ++Outcome.FilesChanged;
      if (hasHardLinks(Path))
        Outcome.HardLinked.push_back(Path);
    }
  }
  Outcome.Applied =
      count_if(Accepted, [&](const Finding *Found) { return none_of(Found->Fix, IsBlocked); });
  return Outcome;
}

} // namespace dimcheck::tool
