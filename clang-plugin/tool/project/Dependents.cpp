#include "tool/project/Dependents.h"
#include "dialect/RawTokens.h"
#include "tool/Files.h"
#include "tool/project/FileKinds.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace clang;
using namespace llvm;

namespace dimcheck::tool {
namespace {

/// One file's functions and macros, each with the names that it mentions.
struct Mentions {
  StringMap<std::set<StringRef>> ByFunction;
  /// Whether it has `#include MACRO`, which could name any file.
  bool IncludesAnything = false;
  std::unique_ptr<MemoryBuffer> Text;

  explicit Mentions(StringRef File) {
    if (!errorToBool(readFile(File).moveInto(Text)))
      dialect::forEachRawToken(Text->getBuffer(), [this](const Token &Tok, size_t) { read(Tok); });
  }

private:
  void read(const Token &Tok) {
    StringRef Name = Tok.is(tok::raw_identifier) ? Tok.getRawIdentifier() : "";
    if (Tok.isAtStartOfLine())
      Directive.assign(Tok.is(tok::hash) ? 1 : 0, "#");
    else if (!Directive.empty())
      Directive.push_back(Name);
    if (Directive.empty())
      readCode(Tok.getKind(), Name);
    else if (Directive.size() == 3 && Directive[1] == "include" && !Name.empty())
      IncludesAnything = true;
    else if (Directive.size() > 3 && Directive[1] == "define" && !Name.empty())
      ByFunction[Directive[2]].insert(Name);
  }

  /// A body is a brace after parentheses. Attributes and initialisers have parentheses too, so each
  /// name before some is taken for the function's.
  void readCode(tok::TokenKind Kind, StringRef Name) {
    if (Braces > 0) {
      Braces += (Kind == tok::l_brace) - (Kind == tok::r_brace);
      if (!Name.empty())
        Body.insert(Name);
      if (Braces == 0 || Kind == tok::eof) {
        for (StringRef Function : std::exchange(Heads, {}))
          ByFunction[Function].insert(Body.begin(), Body.end());
        Body.clear();
      }
    } else if (Kind == tok::l_paren) {
      if (Parentheses++ == 0 && !Last.empty() && !Last.starts_with("__"))
        Heads.push_back(Last);
    } else if (Kind == tok::r_paren) {
      Parentheses -= Parentheses > 0;
    } else if (Kind == tok::l_brace && Parentheses == 0) {
      Braces = !Heads.empty();
    } else if (Kind == tok::semi) {
      Heads.clear();
      Parentheses = 0;
    }
    Last = Name;
  }

  std::vector<StringRef> Directive, Heads;
  std::set<StringRef> Body;
  StringRef Last;
  int Braces = 0, Parentheses = 0;
};

/// Which functions mention which, over all the files of a project.
class CallGraph {
public:
  explicit CallGraph(ArrayRef<Unit> Sources) {
    for (const Unit &Source : Sources)
      for (StringRef File : Source.Includes.Files)
        Files.try_emplace(File, File);
    for (const auto &[File, Read] : Files) {
      for (const auto &[Function, Names] : Read.ByFunction) {
        Definers[Function].push_back({File, Function});
        for (StringRef Name : Names)
          Users[Name].push_back({File, Function});
      }
    }
  }

  bool includesAnything(StringRef File) const { return Files.at(File).IncludesAnything; }

  enum Direction { Callers, Callees };

  /// The files of all the functions that lead to, or are reached from, those in \p Start.
  StringSet<> follow(const StringSet<> &Start, Direction Way) const {
    std::vector<Node> Pending;
    for (StringRef File : Start.keys())
      for (StringRef Function : Files.at(File).ByFunction.keys())
        Pending.emplace_back(File, Function);
    std::set<Node> Seen(Pending.begin(), Pending.end());
    StringSet<> Reached;
    while (!Pending.empty()) {
      auto [File, Function] = Pending.back();
      Pending.pop_back();
      Reached.insert(File);
      for (const Node &Next : Way == Callers ? callers(File, Function) : callees(File, Function))
        if (Seen.insert(Next).second)
          Pending.push_back(Next);
    }
    return Reached;
  }

private:
  using Node = std::pair<StringRef, StringRef>; ///< A file, and a function in it.

  /// Whether \p Name in the file \p User may mean the function of that name in \p Definer. Two
  /// files that both define main() belong to different programs.
  bool mayMean(StringRef User, StringRef Name, StringRef Definer) const {
    auto Defines = [&](StringRef File, StringRef Function) {
      return Files.at(File).ByFunction.contains(Function);
    };
    return User == Definer ||
           (Name != "main" && !(Defines(User, "main") && Defines(Definer, "main")));
  }

  std::vector<Node> callers(StringRef File, StringRef Function) const {
    std::vector<Node> Found = Users.lookup(Function);
    erase_if(Found, [&](const Node &User) { return !mayMean(User.first, Function, File); });
    return Found;
  }

  std::vector<Node> callees(StringRef File, StringRef Function) const {
    std::vector<Node> Found;
    for (StringRef Name : Files.at(File).ByFunction.at(Function))
      for (const Node &Definer : Definers.lookup(Name))
        if (mayMean(File, Name, Definer.first))
          Found.push_back(Definer);
    return Found;
  }

  std::map<StringRef, Mentions> Files;
  StringMap<std::vector<Node>> Definers, Users;
};

/// Whether \p File holds flags or settings for all the sources in and under its folder.
bool configuresFolder(StringRef File) {
  return is_contained({".clang-tidy", "CMakeLists.txt", "Makefile", "meson.build", "setup.py"},
                      sys::path::filename(File));
}

} // namespace

StringSet<> findDependents(ArrayRef<Unit> Sources, ArrayRef<std::string> Changed) {
  StringSet<> Paths(llvm::from_range, Changed);
  StringSet<> Names(llvm::from_range,
                    map_range(Changed, [](StringRef File) { return sys::path::filename(File); }));
  auto Settings = to_vector(make_filter_range(Changed, configuresFolder));
  bool HeaderChanged = any_of(Changed, isHeader);
  CallGraph Graph(Sources);

  StringSet<> Dependents, Edited;
  for (const Unit &Source : Sources) {
    auto IsChanged = [&](StringRef File) {
      return Paths.contains(File) || (HeaderChanged && Graph.includesAnything(File));
    };
    // Such as a header that has been deleted.
    auto MayBeChanged = [&](StringRef Name) { return Names.contains(sys::path::filename(Name)); };
    auto Configures = [&](StringRef File) {
      return isWithin(Source.File, sys::path::parent_path(File));
    };
    if (any_of(Source.Includes.Files, IsChanged) || any_of(Source.Includes.NotFound, MayBeChanged))
      Edited.insert(Source.File);
    else if (any_of(Settings, Configures))
      Dependents.insert(Source.File);
  }

  // A launch depends on the functions that it reaches, and on those that reach it.
  StringSet<> Callers = Graph.follow(Edited, CallGraph::Callers);
  StringSet<> Callees = Graph.follow(Edited, CallGraph::Callees);
  for (const Unit &Source : Sources)
    if (Edited.contains(Source.File) || Callees.contains(Source.File) ||
        any_of(Source.Includes.Files, [&](StringRef File) { return Callers.contains(File); }))
      Dependents.insert(Source.File);
  return Dependents;
}

} // namespace dimcheck::tool
