#include "tool/project/Conditionals.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace dimcheck::tool {

StringRef takeWord(StringRef &Text) {
  Text = Text.ltrim();
  StringRef Word = Text.take_while([](char C) { return clang::isAsciiIdentifierContinue(C); });
  Text = Text.drop_front(Word.size()).ltrim();
  return Word;
}

/// X for the conditions `X`, `X == 1`, `defined X` and `defined(X)`, unless the compiler owns the
/// name.
static StringRef testedMacro(StringRef Condition) {
  StringRef Name = takeWord(Condition);
  if (Name == "defined") {
    Condition.consume_front("(");
    Name = takeWord(Condition);
    Condition = Condition.ltrim(") \t\r");
  } else if (Condition.consume_front("==") && takeWord(Condition) != "1") {
    return "";
  }
  bool IsAlone = Condition.empty() || Condition.starts_with("/");
  return IsAlone && !Name.empty() && clang::isLetter(Name.front()) ? Name : "";
}

/// The macros of `A || B`. None if one of the alternatives is anything else.
static SmallVector<StringRef, 2> testedMacros(StringRef Condition) {
  SmallVector<StringRef, 2> Macros;
  for (StringRef Alternative : split(Condition.split("//").first, "||"))
    if (Macros.emplace_back(testedMacro(Alternative)).empty())
      return {};
  return Macros;
}

bool Conditionals::follow(StringRef Directive, StringRef Condition) {
  if (Directive.starts_with("if")) {
    bool IsNegated = Directive == "ifndef" || Condition.consume_front("!");
    InGuard = Open.empty() ? IsNegated : InGuard;
    Level &Own = Open.emplace_back();
    if (!IsNegated)
      Own.Current = testedMacros(Condition);
    else if (StringRef Macro = testedMacro(Condition); !Macro.empty())
      Own.Otherwise = {Macro};
  } else if (Directive.starts_with("el") && !Open.empty()) {
    for (StringRef Macro : Open.back().Current)
      if (Macro.contains("CUDA"))
        Open.back().ForCuda = Macro;
    Open.back().IsLast = Directive == "else";
    Switches Negated = std::exchange(Open.back().Otherwise, {});
    Open.back().Current = Directive == "else"   ? Negated
                          : Directive == "elif" ? testedMacros(Condition)
                                                : Switches();
    InGuard &= Open.size() > 1;
  } else if (Directive == "endif" && !Open.empty()) {
    Open.pop_back();
  } else {
    return false;
  }
  return true;
}

void Conditionals::noteLaunch() {
  if (!AroundLaunches)
    AroundLaunches = Open;
  for (Level &First : *AroundLaunches)
    erase_if(First.Current, [&](StringRef Macro) {
      return Macro.contains("HIP") || Macro.contains("ROCM") ||
             none_of(Open, [&](const Level &Own) { return is_contained(Own.Current, Macro); });
    });
}

StringRef Conditionals::innermostSwitch() const {
  return !Open.empty() && Open.back().Current.size() == 1 ? Open.back().Current.front() : "";
}

bool Conditionals::lacks(StringRef Macro) const {
  return !Open.empty() && is_contained(Open.back().Otherwise, Macro);
}

StringRef Conditionals::cudaAlternative() const {
  return !Open.empty() && Open.back().IsLast ? Open.back().ForCuda : "";
}

std::vector<std::string> Conditionals::launchSwitches() const {
  std::vector<std::string> Macros;
  for (const Level &Around : AroundLaunches.value_or(std::vector<Level>()))
    if (!Around.Current.empty())
      Macros.push_back(Around.Current.front().str());
  return Macros;
}

} // namespace dimcheck::tool
