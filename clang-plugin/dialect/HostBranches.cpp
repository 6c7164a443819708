#include "dialect/HostBranches.h"
#include "dialect/RawTokens.h"
#include "llvm/ADT/DenseMap.h"
#include <vector>

using namespace clang;

namespace dimcheck::dialect {
namespace {

constexpr llvm::StringLiteral DeviceMacro = "__CUDA_ARCH__";
constexpr llvm::StringLiteral UndefinedMacro = "__HOST_PASS__";

/// An `#if` with its other branches.
struct Conditional {
  std::vector<size_t> Mentions; ///< The offsets of DeviceMacro in its conditions.
  bool HostCanEnter = true;     ///< The current branch.
  bool LaunchesOnHost = false;
  bool LaunchesOnDevice = false; ///< In a branch that the host never takes.
  /// The macros that have a `__device__` only in such a branch, each with its offset.
  llvm::SmallDenseMap<StringRef, size_t, 2> DeviceMarks;
  std::vector<StringRef> HostMarks; ///< Those that the host defines without one.
};

/// Whether a condition that mentions DeviceMacro is meant to hold where that is not defined.
bool holdsOnHost(StringRef Directive, ArrayRef<StringRef> Condition) {
  if (Directive.ends_with("def"))
    return Directive.ends_with("ndef");
  const StringRef *Mention = llvm::find(Condition, DeviceMacro);
  ArrayRef<StringRef> After(Mention + 1, Condition.end());
  bool IsNegated = false;
  while (Mention != Condition.begin() && llvm::is_contained({"(", "defined", "!"}, Mention[-1]))
    IsNegated ^= *--Mention == "!";
  bool AsksForLess = After.size() >= 2 &&
                     (After[0] == "<" || After[0] == "<=" || (After[0] == "==" && After[1] == "0"));
  return IsNegated != AsksForLess;
}

class BranchFinder {
public:
  explicit BranchFinder(StringRef Source) : Source(Source) {}

  void visit(const Token &Tok, size_t End) {
    StringRef Text = Source.slice(End - Tok.getLength(), End);
    if (Tok.isAtStartOfLine() || Tok.is(tok::eof)) {
      if (Directive.size() > 1)
        endDirective(Directive[1], ArrayRef(Directive).drop_front(2));
      Directive.clear();
    }
    if (!Directive.empty() || (Tok.isAtStartOfLine() && Tok.is(tok::hash)))
      Directive.push_back(Text);
    if ((Text == "<<" && Source.substr(End).starts_with("<")) || Text.starts_with("cudaLaunch"))
      for (Conditional &Around : Open)
        (Around.HostCanEnter ? Around.LaunchesOnHost : Around.LaunchesOnDevice) = true;
  }

  std::vector<size_t> Renamed;
  std::vector<size_t> Widened; ///< The offsets of a `__device__` that stands for both sides.

private:
  void endDirective(StringRef Name, ArrayRef<StringRef> Condition) {
    if (Name.starts_with("if"))
      Open.emplace_back();
    if (Open.empty())
      return;
    Conditional &Current = Open.back();
    if (Name == "endif") {
      if (Current.LaunchesOnHost && !Current.LaunchesOnDevice)
        llvm::append_range(Renamed, Current.Mentions);
      for (StringRef Macro : Current.HostMarks)
        if (size_t Offset = Current.DeviceMarks.lookup(Macro))
          Widened.push_back(Offset);
      Open.pop_back();
    } else if (Name == "define" && !Condition.empty() && !Current.Mentions.empty()) {
      const StringRef *Mark = llvm::find(Condition, "__device__");
      if (Current.HostCanEnter && Mark == Condition.end())
        Current.HostMarks.push_back(Condition.front());
      else if (!Current.HostCanEnter && Mark != Condition.end() &&
               !llvm::is_contained(Condition, "__host__"))
        Current.DeviceMarks[Condition.front()] = Mark->begin() - Source.begin();
    } else if (Name.starts_with("if") || Name.starts_with("el")) {
      bool HostHasLeft = Current.HostCanEnter && !Current.Mentions.empty();
      Current.HostCanEnter = !HostHasLeft && (!llvm::is_contained(Condition, DeviceMacro) ||
                                              holdsOnHost(Name, Condition));
      for (StringRef Word : Condition)
        if (Word == DeviceMacro)
          Current.Mentions.push_back(Word.begin() - Source.begin());
    }
  }

  StringRef Source;
  std::vector<StringRef> Directive; ///< The tokens so far of the one being read.
  std::vector<Conditional> Open;
};

} // namespace

std::optional<std::string> takeHostBranches(StringRef Source) {
  if (!Source.contains(DeviceMacro))
    return std::nullopt;
  BranchFinder Finder(Source);
  forEachRawToken(Source, [&](const Token &Tok, size_t End) { Finder.visit(Tok, End); });
  if (Finder.Renamed.empty() && Finder.Widened.empty())
    return std::nullopt;
  std::string Result = Source.str();
  for (size_t Offset : Finder.Renamed)
    Result.replace(Offset, DeviceMacro.size(), UndefinedMacro);
  for (size_t Offset : Finder.Widened)
    Result.replace(Offset, BothSidesMacro.size(), BothSidesMacro);
  return Result;
}

} // namespace dimcheck::dialect
