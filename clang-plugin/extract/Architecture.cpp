#include "extract/Architecture.h"
#include "extract/interpreter/HostRecorder.h"
#include "model/Traversal.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Basic/TargetOptions.h"

using namespace clang;

namespace dimcheck {

unsigned Architecture::parsed() const {
  StringRef Name = Context.getTargetInfo().getTargetOpts().CPU;
  unsigned Number = 0;
  return Name.consume_front("sm_") && !Name.consumeInteger(10, Number) ? Number : 80;
}

/// A constant or a helper anywhere in the kernel's file may be what the architecture chooses.
bool Architecture::mayChange(const FunctionDecl &Definition) {
  const SourceManager &SM = Definition.getASTContext().getSourceManager();
  return SM.getBufferData(SM.getFileID(SM.getExpansionLoc(Definition.getLocation())))
      .contains("__CUDA_ARCH");
}

/// The word that follows each \p Lead in \p Texts, after one or more of the characters \p Between.
static std::set<StringRef> wordsAfter(ArrayRef<StringRef> Texts, StringRef Lead,
                                      StringRef Between) {
  std::set<StringRef> Words;
  for (StringRef Text : Texts)
    while (!(Text = Text.split(Lead).second).empty())
      if (Between.contains(Text.front()))
        Words.insert(
            Text.ltrim(Between).take_while([](char C) { return isAsciiIdentifierContinue(C); }));
  Words.erase("");
  return Words;
}

/// The numbers with which the user's files compare `__CUDA_ARCH__`, as such or through a macro.
static std::set<Integer> findThresholds(const SourceManager &Sources) {
  SmallVector<StringRef> Texts;
  for (unsigned Index = 0; Index < Sources.local_sloc_entry_size(); ++Index)
    if (const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(Index);
        Entry.isFile() && Entry.getFile().getContentCache().OrigEntry &&
        !SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
      Texts.push_back(Entry.getFile().getContentCache().getBufferDataIfLoaded().value_or(""));
  std::set<Integer> Found;
  for (StringRef Word : wordsAfter(Texts, "__CUDA_ARCH__", "<>=() \t"))
    for (StringRef Value : isDigit(Word.front())
                               ? std::set{Word}
                               : wordsAfter(Texts, ("define " + Word).str(), "( \t"))
      if (unsigned Number = 0; !Value.consumeInteger(10, Number))
        Found.insert(Number);
  return Found;
}

unsigned Architecture::scaleOf(ArrayRef<Integer> Limits) {
  static constexpr Integer Capabilities[] = {100, 110, 120, 130,  200,  210,  300,  350,  370, 500,
                                             520, 530, 600, 610,  620,  700,  720,  750,  800, 860,
                                             870, 890, 900, 1000, 1010, 1030, 1100, 1200, 1210};
  // A major version alone is too much like a small count, as 32 is.
  for (unsigned Scale : {1, 10}) {
    if (!llvm::all_of(
            Limits, [&](Integer Limit) { return llvm::is_contained(Capabilities, Limit * Scale); }))
      continue;
    if (!Thresholds)
      Thresholds = findThresholds(Context.getSourceManager());
    if (llvm::any_of(Limits, [&](Integer Limit) { return Thresholds->count(Limit * Scale); }))
      return Scale;
  }
  return 0;
}

void Architecture::assume(Launch &L, llvm::MapVector<Term, Term> Known, TermPool &Terms) {
  SmallVector<Term, 32> Roots;
  forEachTerm(L, [&](Term &T) { Roots.push_back(T); });
  llvm::MapVector<Term, SmallVector<Integer, 2>> Compared;
  TermSet Computed;
  walk(Roots, [&](Term T) {
    if (T->Kind == Op::Input)
      Computed.insert(T);
    if (T->Kind != Op::Less && T->Kind != Op::LessEqual)
      return !T->isLeaf() && T->uses(OnInput);
    auto [Input, Limit] = T->lhs()->isConstant() ? std::pair(withoutCasts(T->rhs()), T->lhs())
                                                 : std::pair(withoutCasts(T->lhs()), T->rhs());
    bool IsThreshold = Input->Kind == Op::Input && !Input->Type.Float && Limit->isConstant();
    if (IsThreshold)
      Compared[Input].push_back(Limit->Value);
    return !IsThreshold;
  });
  Known.remove_if([&](const auto &Part) {
    return !Computed.contains(Part.first) && !Compared.contains(Part.first);
  });
  for (const auto &[Input, Limits] : Compared)
    if (unsigned Scale = Input->isSize() && !Computed.contains(Input) ? scaleOf(Limits) : 0)
      Known.try_emplace(Input, Terms.constant(parsed() * 10 / Scale, Input->Type));
  if (Known.empty())
    return;

  Substitution Parsed(Known.begin(), Known.end());
  if (!L.Unmodelled && llvm::any_of(L.Conditions, [&](Term Condition) {
        return Terms.substitute(Condition, Parsed)->is(0);
      }))
    L.Unmodelled = {Reason::OtherArchitecture,
                    "the launch is not made on sm_" + std::to_string(parsed()), L.Site};
  for (auto [Input, Value] : Known)
    L.Conditions.push_back(Terms.binary(Op::Equal, Input, Value));
}

} // namespace dimcheck
