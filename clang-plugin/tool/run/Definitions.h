#ifndef DIMCHECK_TOOL_RUN_DEFINITIONS_H
#define DIMCHECK_TOOL_RUN_DEFINITIONS_H

#include "extract/DefinitionFinder.h"
#include "tool/project/Project.h"
#include "tool/run/Parse.h"
#include "tool/run/WordFilter.h"
#include "llvm/ADT/MapVector.h"
#include <list>
#include <map>

namespace dimcheck::tool {

/// Which of a project's sources seem to define each function, going by their tokens alone.
class DefinitionIndex {
public:
  explicit DefinitionIndex(const Project &Sources);

  /// Reads the sources, unless that has been done. The next two need it.
  void build();

  /// The sources that may define \p Name for \p User, nearest first, in groups that are equally
  /// near. Two files that both define main() belong to different programs.
  std::vector<std::vector<const Unit *>> candidates(llvm::StringRef Name, const Unit &User) const;

  /// The sources that may call one of \p Names in \p User, nearest first. They are read for this.
  std::vector<const Unit *> callers(llvm::StringSet<> Names, const Unit &User) const;

  // For the cache.
  /// Covers all that this index says about \p Name.
  uint64_t hashOfSources(llvm::StringRef Name);
  /// Changes with any source, without reading them. 0 if one has changed too lately to tell.
  uint64_t stamp();
  const Unit *unitOf(llvm::StringRef File) const { return Units.lookup(File); }

private:
  /// Logs that a worker's result depends on what this index says about \p Name.
  void observeSources(llvm::StringRef Name) const;
  /// Whether a call of \p Name in \p Caller is more likely meant for another source than \p
  /// Definer.
  bool hasNearerDefinition(llvm::StringRef Name, const Unit &Caller, const Unit &Definer) const;
  /// The sources that may define \p Name, or that may have it at all if it starts with UseMark.
  std::vector<const Unit *> sourcesOf(llvm::StringRef Name) const;
  uint64_t hashOfBuilt(llvm::StringRef Name) const;

  llvm::MapVector<llvm::StringRef, const Unit *> Units;
  bool IsBuilt = false;
  std::optional<uint64_t> Stamp;
  llvm::StringMap<std::vector<const Unit *>> Definers;
  llvm::StringSet<> Programs;
  std::vector<std::pair<const Unit *, WordFilter>> Words;
};

/// Finds the functions that one unit only declares, by parsing other sources on demand.
class OtherDefinitions {
public:
  OtherDefinitions(const Unit &User, DefinitionIndex &Index, FlagInference &Inference,
                   llvm::StringRef SupportDir, HeaderFinder Precompiled)
      : User(User), Index(Index), Inference(Inference), SupportDir(SupportDir),
        Precompiled(std::move(Precompiled)) {}

  /// Null if there is no definition, or if the nearest sources have several.
  const clang::FunctionDecl *find(const clang::FunctionDecl &Declared);
  /// Parses one source at a time, so that memory does not grow with their number.
  void visitCallers(llvm::ArrayRef<const clang::FunctionDecl *> Called,
                    DefinitionFinder::Visitor Visit);

private:
  struct Parsed {
    dialect::Recovery Repairs;
    std::unique_ptr<Parse> Ast;
    bool HasStandIns = false;
    llvm::StringMap<const clang::FunctionDecl *> BySignature;
  };
  const clang::FunctionDecl *findIn(const Unit &Source, llvm::StringRef Name,
                                    llvm::StringRef Signature);
  /// Parses \p Source once, or again with stand-ins if its function \p Name is refused.
  void read(const Unit &Source, llvm::StringRef Name, Parsed &Into);
  /// Null if clang refuses it.
  std::unique_ptr<Parse> parse(const Unit &Source, dialect::Recovery &Repairs, const Purpose &For);
  /// Frees \p Ast first, so that only one of the two is in memory.
  void parseAgain(std::unique_ptr<Parse> &Ast, const Unit &Source, dialect::Recovery &Repairs,
                  const Purpose &For);

  const Unit &User;
  DefinitionIndex &Index;
  FlagInference &Inference;
  llvm::StringRef SupportDir;
  HeaderFinder Precompiled;
  /// A reading with stand-ins may follow one without, whose functions are still in use.
  std::map<const Unit *, std::list<Parsed>> Files;
  size_t BytesParsed = 0;
};

} // namespace dimcheck::tool

#endif
