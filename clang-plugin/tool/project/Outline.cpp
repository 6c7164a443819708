#include "tool/project/Outline.h"
#include "dialect/Chevrons.h"
#include "dialect/RawTokens.h"
#include "tool/project/Conditionals.h"
#include "tool/project/TextSearch.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace dimcheck::tool {
namespace {

bool namesCudaSupport(StringRef Macro) {
  static const llvm::Regex Ending("((USE|HAVE|WITH|ENABLE)_?(CUDA|GPU)|(HAS|GOOGLE)_CUDA|"
                                  "CUDA_(ENABLED|FOUND))$");
  return (Macro.contains("CUDA") || Macro.ends_with("GPU")) && !Macro.contains("NOT_") &&
         Ending.match(Macro);
}

/// In any part of \p Condition: `#ifndef HAVE_CUDA` often selects functions that only throw.
void noteCudaSwitches(StringRef Condition, Outline &Result) {
  Condition = Condition.split("//").first.split("/*").first;
  while (!Condition.empty())
    if (StringRef Word = takeWord(Condition); Word.empty())
      Condition = Condition.substr(1);
    else if (namesCudaSupport(Word))
      Result.CudaSwitches.push_back(Word.str());
}

/// Notes the architectures for which \p Condition, of an `#if`, selects code.
void noteArchitectures(StringRef Condition, Outline &Result) {
  while (!(Condition = Condition.split("__CUDA_ARCH").second).empty()) {
    StringRef Rest = Condition;
    StringRef Ending = takeWord(Rest);
    unsigned Number = 0;
    Result.SpecificFeatures |= Ending.starts_with("_FEAT_") || Ending.contains("SPECIFIC");
    if (Ending.consume_front("_FEAT_SM") && !Ending.consumeInteger(10, Number)) {
      Result.Architecture = std::max(Result.Architecture, Number);
      continue;
    }
    // Code under `<` is a fallback, and what it stands in for is in the next branch.
    Rest = Rest.ltrim(") \t");
    StringRef Operator = Rest.take_while([](char C) { return C == '<' || C == '>' || C == '='; });
    Rest = Rest.drop_front(Operator.size()).ltrim("( \t");
    if (!Operator.empty() && Operator != "<=" && !Rest.consumeInteger(10, Number))
      Result.Architecture =
          std::max(Result.Architecture, Operator == ">" ? (Number / 100 + 1) * 10 : Number / 10);
  }
}

StringRef withoutComment(std::string_view Line) { return Line.substr(0, Line.find("//")); }

void noteLibraryNames(StringRef Code, Outline &Result) {
  Result.UsesMuchOfStd |= hasAny(Code, {"namespace std", "mutex"});
  if (!Code.contains(':'))
    return;
  for (size_t At = Code.find("::"); At != StringRef::npos; At = Code.find("::", At + 1)) {
    size_t Start = At;
    while (Start > 0 && isAsciiIdentifierContinue(Code[Start - 1]))
      --Start;
    StringRef Rest = Code.substr(At + 2);
    StringRef Scope = Code.slice(Start, At), Name = takeWord(Rest), Outer = Code.take_front(Start);
    // As in `at::cuda::`, which is another library's.
    if (Name.empty() ||
        (Outer.consume_back("::") && !Outer.empty() && isAsciiIdentifierContinue(Outer.back())))
      continue;
    if (Scope == "std")
      Result.StandardNames.insert(Name.str());
    if (llvm::is_contained({"cub", "thrust", "cooperative_groups", "cg", "cuda"}, Scope))
      Result.LibraryNames.insert((Scope == "cuda" ? "cuda::" : "") + Name.str());
  }
}

/// Whether \p Source may have what a check starts from. Comments count too.
bool mayNeedChecking(StringRef Source) {
  return hasAny(Source,
                {"<<<", "dim3", "cudaLaunch", "LaunchKernel", "KernelNode", "KERNEL_LAUNCH("}) ||
         dialect::repairChevrons(Source);
}

/// Whether \p Line, of code, cannot be C++17.
bool isCpp20(StringRef Line) {
  if (Line.starts_with("auto operator<=>"))
    return true;
  StringRef First = takeWord(Line);
  if (First == "requires")
    return Line.starts_with("std::") || Line.starts_with("(std::");
  return (First == "concept" || First == "consteval") && !takeWord(Line).empty() &&
         (First == "concept" ? Line.starts_with("=") : Line.contains("("));
}

} // namespace

static bool hasPrefix(StringRef Macro, std::initializer_list<StringRef> Prefixes) {
  return llvm::any_of(Prefixes,
                      [&](StringRef Prefix) { return Macro.ltrim('_').starts_with(Prefix); });
}

bool configuresCudaLibraries(StringRef Macro) {
  return hasPrefix(Macro, {"THRUST_", "CUB_", "CG_DEBUG", "CCCL_", "LIBCUDACXX_"}) ||
         Macro.starts_with("_CG_");
}

bool configuresLibraries(StringRef Macro) {
  return configuresCudaLibraries(Macro) ||
         hasPrefix(Macro, {"GLIBCXX_", "LIBCPP_", "CUDA_NO_HALF", "CUDA_NO_BFLOAT", "CUDA_NO_FP",
                           "CUDA_API_PER_THREAD", "CUDA_API_VERSION", "CUDACC_", "CUDA_FORCE_API",
                           "CUDA_FORCE_CDP"});
}

Outline outlineDirectives(StringRef Source) {
  Outline Result;
  Conditionals Open;
  Source.consume_front("\xEF\xBB\xBF");
  if (has(Source, "__block_size__") ||
      (has(Source, "cluster") &&
       hasAny(Source, {"__cluster_dims__", "this_cluster", "cluster_group"})))
    Result.Architecture = 90;
  Result.MayNeedChecking = mayNeedChecking(Source);
  Result.Bytes = Source.size();
  Result.DeclaresKernel = has(Source, "__global__");
  bool InCondition = false;
  while (!Source.empty()) {
    StringRef Line = Source.take_until([](char C) { return isVerticalWhitespace(C); });
    Source = Source.drop_front(Line.size()).ltrim("\r\n");
    Line = Line.ltrim();
    if (!Line.starts_with("*"))
      noteLibraryNames(withoutComment(Line), Result);
    bool IsConditional = Open.isConditional();
    Result.NeedsCpp20 |= !IsConditional && isCpp20(Line);
    StringRef Directive = Line.consume_front("#") ? takeWord(Line) : "";
    if (InCondition || Directive.starts_with("if") || Directive.starts_with("elif")) {
      noteArchitectures(Line, Result);
      noteCudaSwitches(Line, Result);
      InCondition = Line.rtrim().ends_with("\\");
    }
    if (Directive == "define") {
      StringRef Rest = Line;
      StringRef Name = takeWord(Line);
      if (Rest.substr(Name.size()).starts_with("("))
        continue;
      // A default is there for the build to override. An include guard has no value.
      bool IsDefault = Open.lacks(Name) && !Line.empty() && !Line.starts_with("/");
      if (Open.innermostSwitch().empty() && !IsDefault)
        Result.Defines.push_back(Name.str());
      // One that fills several lines is code, which a project has named after the library.
      if (configuresLibraries(Name) && !Line.rtrim().ends_with("\\"))
        Result.LibrarySettings.push_back(
            (Name + " " + Line.split("//").first.split("/*").first.rtrim()).str());
    } else if (Directive == "include" && (Line.starts_with("<") || Line.starts_with("\""))) {
      StringRef Name = Line.drop_front().take_until([](char C) { return C == '>' || C == '"'; });
      Result.Includes.push_back({Name.str(), Line.front() == '<', IsConditional});
      Result.NeedsCpp20 |=
          !IsConditional && Line.front() == '<' &&
          llvm::is_contained({"bit", "compare", "concepts", "numbers", "ranges", "span"}, Name);
      if (Name.starts_with("cuda_runtime") && !Open.innermostSwitch().empty())
        Result.CudaSwitches.push_back(Open.innermostSwitch().str());
    } else if (Directive.starts_with("include")) {
      Result.MayNeedChecking = true;
    } else if (Directive == "error" && !Open.cudaAlternative().empty()) {
      Result.CudaSwitches.push_back(Open.cudaAlternative().str());
    } else if (!Open.follow(Directive, Line) && has(withoutComment(Line), "<<<")) {
      Open.noteLaunch();
    }
  }
  Result.LaunchSwitches = Open.launchSwitches();
  return Result;
}

std::vector<std::string> outlineDefinitions(StringRef Source) {
  // A definition is a name, then parentheses, then a brace before any semicolon.
  std::vector<std::string> Names;
  StringRef Previous, Template, Scope, Called, CalledScope;
  unsigned Depth = 0;
  int Angles = 0;
  // What a class defines within its braces is inline, and of no use to another file.
  unsigned InClass = 0;
  bool MayOpenClass = false;
  dialect::forEachRawToken(Source, [&](const Token &Tok, size_t) {
    if (InClass > 0) {
      InClass += Tok.is(tok::l_brace) - Tok.is(tok::r_brace);
      // The branches of an `#if` may each open a brace.
      if (Tok.is(tok::r_brace) && Tok.isAtStartOfLine() && !Tok.hasLeadingSpace())
        InClass = 0;
      return;
    }
    if (Tok.is(tok::l_paren) && Depth++ == 0) {
      Called = Previous;
      CalledScope = Scope;
      // A constructor's initialisers stand between its name and its body.
      if (!Scope.empty() && Scope == Called)
        Names.push_back((Scope + "::" + Called).str());
    } else if (Tok.is(tok::r_paren) && Depth > 0) {
      --Depth;
    } else if (Tok.is(tok::less) && Angles++ == 0) {
      Template = Previous;
    } else if (Tok.isOneOf(tok::greater, tok::greatergreater)) {
      Angles = std::max(0, Angles - int(Tok.getLength()));
    } else if (Tok.isOneOf(tok::l_brace, tok::r_brace, tok::semi)) {
      if (Tok.is(tok::l_brace) && Depth == 0 && !Called.empty()) {
        Names.push_back(Called.str());
        if (!CalledScope.empty())
          Names.push_back((CalledScope + "::" + Called).str());
      }
      InClass = Tok.is(tok::l_brace) && Called.empty() && MayOpenClass;
      Called = "";
      Depth = Angles = 0;
      MayOpenClass = false;
    } else if (Tok.is(tok::hash)) {
      MayOpenClass = false;
    }
    MayOpenClass |= Previous == "class" || Previous == "struct";
    if (Tok.is(tok::coloncolon))
      Scope = Previous.empty() ? Template : Previous;
    else if (Tok.isNot(tok::raw_identifier) || !Previous.empty())
      Scope = "";
    Previous = Tok.is(tok::raw_identifier) ? Tok.getRawIdentifier() : "";
  });
  llvm::sort(Names);
  Names.erase(llvm::unique(Names), Names.end());
  return Names;
}

} // namespace dimcheck::tool
