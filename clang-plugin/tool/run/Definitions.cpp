#include "tool/run/Definitions.h"
#include "tool/Files.h"
#include "tool/cache/Observations.h"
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
  for (const Unit &Source : llvm::concat<const Unit>(Sources.Units, Sources.Others))
    if (Source.Failure.empty())
      Units.try_emplace(Source.File, &Source);
}

void DefinitionIndex::build() {
  stamp();
  if (std::exchange(IsBuilt, true) || Units.size() < 2)
    return;
  for (const auto &[File, Source] : Units)
    if (auto Buffer = llvm::expectedToOptional(readFile(File)))
      for (StringRef Name : outlineDefinitions((*Buffer)->getBuffer()))
        Definers[Name].push_back(Source);
  for (const Unit *Source : Definers.lookup("main"))
    Programs.insert(Source->File);
}

uint64_t DefinitionIndex::stamp() {
  if (Stamp)
    return *Stamp;
  uint64_t Sum = 0; // In any order.
  for (const auto &[File, Source] : Units) {
    uint64_t OfFile = fileStamp(File);
    if (OfFile == 0)
      return Stamp.emplace(0);
    Sum += hashOf({File.str(), std::to_string(OfFile)});
  }
  return Stamp.emplace(Sum);
}

uint64_t DefinitionIndex::hashOfSources(StringRef Name) {
  build();
  return hashOfBuilt(Name);
}

uint64_t DefinitionIndex::hashOfBuilt(StringRef Name) const {
  uint64_t Sum = 0;
  for (const Unit *Source : Definers.lookup(Name))
    Sum += hashOf({Source->File, Programs.contains(Source->File) ? "program" : ""});
  return Sum;
}

void DefinitionIndex::observeSources(StringRef Name) const {
  observe({Observation::Sources, Name, hashOfBuilt(Name), Stamp.value_or(0)});
}

std::vector<std::vector<const Unit *>> DefinitionIndex::candidates(StringRef Name,
                                                                   const Unit &User) const {
  observeSources(Name);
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
  Unit Completed = completed(Source, Inference);
  observe({Observation::Flags, Source.File, hashOf(clangFlags(Completed, SupportDir))});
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
