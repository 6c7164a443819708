#include "tool/run/Definitions.h"
#include "tool/Files.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace dimcheck::tool {

/// Bounds what one unit spends on others.
static constexpr size_t MaxFilesParsed = 16;

/// Equal for two declarations in different ASTs when a linker would join them.
static std::string signature(const FunctionDecl &Function) {
  if (Function.isExternC())
    return Function.getNameAsString() + "/" + std::to_string(Function.getNumParams());
  std::string Text;
  llvm::raw_string_ostream Stream(Text);
  PrintingPolicy Policy = Function.getASTContext().getPrintingPolicy();
  Function.getNameForDiagnostic(Stream, Policy, /*Qualified=*/true);
  for (const ParmVarDecl *Parameter : Function.parameters())
    Stream << '/'
           << Parameter->getType().getCanonicalType().getUnqualifiedType().getAsString(Policy);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Function); Method && Method->isConst())
    Stream << " const";
  return Text;
}

DefinitionIndex::DefinitionIndex(const Project &Sources) {
  if (Sources.Units.size() + Sources.Others.size() < 2)
    return;
  llvm::StringSet<> Seen;
  for (const Unit &Source : llvm::concat<const Unit>(Sources.Units, Sources.Others)) {
    if (!Source.Failure.empty() || !Seen.insert(Source.File).second)
      continue;
    if (auto Buffer = llvm::expectedToOptional(readFile(Source.File)))
      for (StringRef Name : outlineDefinitions((*Buffer)->getBuffer()))
        Definers[Name].push_back(&Source);
  }
  for (const Unit *Source : Definers.lookup("main"))
    Programs.insert(Source->File);
}

std::vector<std::vector<const Unit *>> DefinitionIndex::candidates(StringRef Name,
                                                                   const Unit &User) const {
  std::map<size_t, std::vector<const Unit *>, std::greater<>> ByNearness;
  for (const Unit *Source : Definers.lookup(Name))
    if (Source->File != User.File &&
        !(Programs.contains(User.File) && Programs.contains(Source->File)))
      ByNearness[commonPath(Source->File, User.File).size()].push_back(Source);
  auto Groups = llvm::make_second_range(ByNearness);
  return {Groups.begin(), Groups.end()};
}

const OtherDefinitions::Parsed &OtherDefinitions::parsed(const Unit &Source) {
  auto [Entry, IsNew] = Files.try_emplace(&Source);
  Parsed &Result = Entry->second;
  if (!IsNew)
    return Result;
  Unit Completed = Source;
  Inference.complete(Completed);
  Result.Ast = std::make_unique<Parse>(Completed, SupportDir);
  if (!Result.Ast->begin())
    return Result;
  Result.Ast->run();
  for (const FunctionDecl *Function : Result.Ast->userFunctions())
    if (!Function->isInvalidDecl() && !Function->isTemplated() && Function->isExternallyVisible())
      Result.BySignature[signature(*Function)] = Function;
  return Result;
}

const FunctionDecl *OtherDefinitions::find(const FunctionDecl &Declared) {
  if (!Declared.getIdentifier() || !Declared.isExternallyVisible() ||
      Declared.getASTContext().getSourceManager().isInSystemHeader(Declared.getLocation()))
    return nullptr;
  std::string Wanted = signature(Declared);
  for (const std::vector<const Unit *> &Group : Index.candidates(Declared.getName(), User)) {
    size_t New = llvm::count_if(Group, [&](const Unit *Source) { return !Files.count(Source); });
    if (Files.size() + New > MaxFilesParsed)
      return nullptr;
    const FunctionDecl *Found = nullptr;
    for (const Unit *Source : Group) {
      const FunctionDecl *Definition = parsed(*Source).BySignature.lookup(Wanted);
      if (Definition && std::exchange(Found, Definition))
        return nullptr;
    }
    if (Found)
      return Found;
  }
  return nullptr;
}

} // namespace dimcheck::tool
