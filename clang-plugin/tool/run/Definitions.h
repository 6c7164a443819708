#ifndef DIMCHECK_TOOL_RUN_DEFINITIONS_H
#define DIMCHECK_TOOL_RUN_DEFINITIONS_H

#include "tool/project/Project.h"
#include "tool/run/Parse.h"
#include <map>

namespace dimcheck::tool {

/// Which of a project's sources seem to define each function, going by their tokens alone.
class DefinitionIndex {
public:
  explicit DefinitionIndex(const Project &Sources);

  /// The sources that may define \p Name for \p User, nearest first, in groups that are equally
  /// near. Two files that both define main() belong to different programs.
  std::vector<std::vector<const Unit *>> candidates(llvm::StringRef Name, const Unit &User) const;

private:
  llvm::StringMap<std::vector<const Unit *>> Definers;
  llvm::StringSet<> Programs;
};

/// Finds the functions that one unit only declares, by parsing other sources on demand.
class OtherDefinitions {
public:
  OtherDefinitions(const Unit &User, const DefinitionIndex &Index, FlagInference &Inference,
                   llvm::StringRef SupportDir)
      : User(User), Index(Index), Inference(Inference), SupportDir(SupportDir) {}

  /// Null if there is no definition, or if the nearest sources have several.
  const clang::FunctionDecl *find(const clang::FunctionDecl &Declared);

private:
  struct Parsed {
    std::unique_ptr<Parse> Ast;
    llvm::StringMap<const clang::FunctionDecl *> BySignature;
  };
  const Parsed &parsed(const Unit &Source);

  const Unit &User;
  const DefinitionIndex &Index;
  FlagInference &Inference;
  llvm::StringRef SupportDir;
  std::map<const Unit *, Parsed> Files;
};

} // namespace dimcheck::tool

#endif
