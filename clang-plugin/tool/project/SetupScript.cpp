#include "tool/project/SetupScript.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace dimcheck::tool {
namespace {

constexpr size_t MaxPathLength = 4096;

struct Token {
  StringRef Text; ///< Without the quotes of a string.
  bool IsString = false;
  unsigned Depth = 0; ///< The brackets around it. A bracket is outside itself.

  bool is(StringRef Word) const { return !IsString && Text == Word; }
};

struct Statement {
  size_t Indent = 0;
  std::vector<Token> Tokens;
};

bool isWordCharacter(char C) { return isAlnum(C) || C == '_'; }

StringRef takeString(StringRef &Source) {
  StringRef Quote = Source.take_front(Source.starts_with(std::string(3, Source[0])) ? 3 : 1);
  size_t End = Quote.size();
  while (End < Source.size() && !Source.substr(End).starts_with(Quote))
    End += Source[End] == '\\' ? 2 : 1;
  StringRef Text = Source.slice(Quote.size(), End);
  Source = Source.substr(End + Quote.size());
  return Text;
}

Statement takeStatement(StringRef &Source) {
  Statement Result;
  Result.Indent = Source.find_first_not_of(" \t");
  unsigned Depth = 0;
  while (!Source.empty() && !(Depth == 0 && Source.consume_front("\n"))) {
    char C = Source.front();
    if (Source.consume_front("\\\n") || Source.consume_front("\\\r\n"))
      continue;
    if (C == '#') {
      Source = Source.substr(Source.find('\n'));
    } else if (C == '"' || C == '\'') {
      Result.Tokens.push_back({takeString(Source), true, Depth});
    } else {
      StringRef Text =
          isWordCharacter(C) ? Source.take_while(isWordCharacter) : Source.take_front();
      Source = Source.drop_front(Text.size());
      Depth -= Depth > 0 && StringRef(")]}").contains(C);
      if (!isSpace(C))
        Result.Tokens.push_back({Text, false, Depth});
      Depth += StringRef("([{").contains(C);
    }
  }
  return Result;
}

/// Whether \p Text speaks of a build other than the usual one for CUDA on Linux.
bool namesOtherBuild(StringRef Text) {
  static const Regex Other("(^|[^a-z])(rocm|hip|musa|xpu|npu|mps|darwin|win32|windows|nt|debug|"
                           "cpu_?only|(no|without)_cuda)"
                           "([^a-z]|$)",
                           Regex::IgnoreCase);
  return Other.match(Text);
}

/// Guesses whether \p Condition holds in the usual build.
bool usuallyHolds(ArrayRef<Token> Condition) {
  // Each alternative needs all of its parts.
  bool Holds = true, IsOther = false, IsNegated = false;
  for (const Token &Next : Condition) {
    if (Next.is("and") || Next.is("or") || (Next.is(":") && Next.Depth == 0)) {
      Holds &= !IsOther || IsNegated;
      if (Next.is("or") && std::exchange(Holds, true))
        return true;
      IsOther = IsNegated = false;
    }
    IsOther |= namesOtherBuild(Next.Text);
    IsNegated ^= Next.is("not") || Next.is("!") || Next.is("None");
  }
  return Holds;
}

class ScriptReader {
public:
  SetupScript read(StringRef Source) {
    while (!Source.empty())
      if (Statement Next = takeStatement(Source); !Next.Tokens.empty() && isReached(Next))
        readStatement(Next.Tokens);
    for (const auto &[Name, Flag] : Macros)
      if (!Flag.empty())
        Result.Macros.push_back(Flag);
    return std::move(Result);
  }

private:
  struct Branching {
    size_t Indent;
    bool IsTaken; ///< The current branch.
    bool WasTaken;
  };

  bool isReached(const Statement &Next) {
    const Token &First = Next.Tokens.front();
    bool Continues = First.is("elif") || First.is("else");
    while (!Open.empty() && Open.back().Indent >= Next.Indent + Continues)
      Open.pop_back();
    if (First.is("if"))
      Open.push_back({Next.Indent, false, false});
    if ((Continues || First.is("if")) && !Open.empty() && Open.back().Indent == Next.Indent) {
      Open.back().IsTaken = !Open.back().WasTaken && usuallyHolds(Next.Tokens);
      Open.back().WasTaken |= Open.back().IsTaken;
    }
    return all_of(Open, [](const Branching &Around) { return Around.IsTaken; });
  }

  void readStatement(ArrayRef<Token> Tokens) {
    if (Tokens.size() > 2 && Tokens[1].is("="))
      Paths[Tokens[0].Text] = pathOf(Tokens.drop_front(2));
    for (; !Tokens.empty(); Tokens = Tokens.drop_front()) {
      const Token &First = Tokens.front();
      if (First.IsString)
        readFlag(Tokens);
      else if (First.Text.ends_with("macros"))
        readMacroPairs(valueOf(Tokens));
      else if (First.Text.ends_with("include_dirs"))
        readIncludeDirs(valueOf(Tokens));
    }
  }

  /// What is assigned, added or appended to the name that \p Tokens begin with.
  static ArrayRef<Token> valueOf(ArrayRef<Token> Tokens) {
    unsigned Depth = Tokens.front().Depth;
    return Tokens.drop_front().take_until([&](const Token &Next) {
      return Next.Depth < Depth ||
             (Next.Depth == Depth && (Next.is(",") || Next.Text.ends_with("macros") ||
                                      Next.Text.ends_with("include_dirs")));
    });
  }

  void readFlag(ArrayRef<Token> Tokens) {
    StringRef Flag = Tokens.front().Text;
    bool IsWhole =
        Tokens.size() == 1 || Tokens[1].is(",") || Tokens[1].is("]") || Tokens[1].is(")");
    if (Flag.starts_with("-I") && IsWhole)
      Result.IncludeDirs.push_back(pathOf(Token{Flag.drop_front(2), true}));
    else if ((Flag.starts_with("-D") || Flag.starts_with("-U")) && IsWhole)
      addMacro(Flag.drop_front(2).split('=').first, Flag.str());
  }

  /// Finds `("NAME", None)`, `("NAME", "1")` and `("NAME", 1)`.
  void readMacroPairs(ArrayRef<Token> Tokens) {
    for (; Tokens.size() >= 5; Tokens = Tokens.drop_front()) {
      if (!Tokens[0].is("(") || !Tokens[1].IsString || !Tokens[2].is(",") || !Tokens[4].is(")"))
        continue;
      StringRef Name = Tokens[1].Text;
      if (Tokens[3].is("None"))
        addMacro(Name, "-D" + Name.str());
      else if (Tokens[3].IsString || isDigit(Tokens[3].Text.front()))
        addMacro(Name, ("-D" + Name + "=" + Tokens[3].Text).str());
    }
  }

  void addMacro(StringRef Name, const std::string &Flag) {
    if (Name.empty() || isDigit(Name.front()) || !all_of(Name, isWordCharacter) ||
        namesOtherBuild(Name) || Flag.find_first_of("{%\\ ") != std::string::npos)
      return;
    if (auto [Known, IsNew] = Macros.try_emplace(Name, Flag); Known->second != Flag)
      Known->second.clear();
  }

  void readIncludeDirs(ArrayRef<Token> Tokens) {
    const Token *List = find_if(Tokens, [](const Token &Next) { return Next.is("["); });
    unsigned Depth = List == Tokens.end() ? 0 : List->Depth + 1;
    while (!Tokens.empty()) {
      ArrayRef<Token> Item =
          Tokens.take_until([&](const Token &Next) { return Next.is(",") && Next.Depth == Depth; });
      if (std::string Path = pathOf(Item); !Path.empty())
        Result.IncludeDirs.push_back(std::move(Path));
      Tokens = Tokens.drop_front(std::min(Item.size() + 1, Tokens.size()));
    }
  }

  /// Joins the strings and known variables in an expression, as os.path.join or `/` would. The rest
  /// of it is taken for the script's folder.
  std::string pathOf(ArrayRef<Token> Expression) const {
    std::string Path;
    for (const Token &Part : Expression) {
      std::string Piece = Part.IsString ? Part.Text.str() : Paths.lookup(Part.Text);
      if (StringRef Field = Part.Text; Part.IsString && Field.consume_front("{"))
        Piece = "./" + Paths.lookup(Field.split('}').first) + Field.split('}').second.str();
      if (!Piece.empty() && Path.size() + Piece.size() < MaxPathLength)
        Path += (Path.empty() ? "" : "/") + Piece;
    }
    return Path;
  }

  std::vector<Branching> Open;
  StringMap<std::string> Paths;
  MapVector<StringRef, std::string> Macros; ///< The flag for each name; empty if they differ.
  SetupScript Result;
};

} // namespace

SetupScript readSetupScript(StringRef Source) { return ScriptReader().read(Source); }

} // namespace dimcheck::tool
