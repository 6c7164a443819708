#include "extract/Extraction.h"
#include "extract/interpreter/Evaluation.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace dimcheck {

const FunctionDecl *Extraction::definitionOf(const FunctionDecl *Function, bool LookElsewhere) {
  const FunctionDecl *Definition = nullptr;
  if (isSystem(Function))
    return nullptr;
  if (!Function->hasBody(Definition)) {
    if (!LookElsewhere || !Finder)
      return nullptr;
    auto [Entry, New] = Elsewhere.try_emplace(Function->getCanonicalDecl());
    if (New)
      Entry->second = Finder(*Function);
    Definition = Entry->second;
  }
  bool Usable = Definition && Definition->getBody() && !Definition->isInvalidDecl() &&
                !Definition->isDependentContext() &&
                Definition->getNumParams() == Function->getNumParams();
  return Usable ? Definition : nullptr;
}

const KernelInterface &Extraction::kernel(const FunctionDecl *Kernel) {
  std::unique_ptr<KernelInterface> &Known = Kernels[Kernel ? Kernel->getCanonicalDecl() : nullptr];
  if (!Known)
    Known =
        std::make_unique<KernelInterface>(summarise(*this, Kernel, Model.Kernels.emplace_back()));
  return *Known;
}

static llvm::DenseSet<Location> sitesOf(ArrayRef<Launch> Launches) {
  llvm::DenseSet<Location> Sites;
  for (const Launch &L : Launches)
    Sites.insert(L.Site);
  return Sites;
}

std::vector<Launch> Extraction::evaluate(const FunctionDecl *Entry, Reason Lost) {
  Machine Host(*this, nullptr);
  if (!Entry->isInvalidDecl())
    dimcheck::run(Host, Entry, Lost);
  return Host.Host->finish();
}

static bool isExported(const FunctionDecl *Function) {
  return Function->isExternallyVisible() && !Function->isTemplateInstantiation() &&
         !isLambdaCallOperator(Function);
}

std::vector<Launch> Extraction::evaluateLaunches() {
  std::vector<Launch> Launches;
  for (const FunctionDecl *Entry : Index.entryPoints())
    llvm::move(evaluate(Entry), std::back_inserter(Launches));

  // Callers in other files may reach what those in this one do not, and so may one that was too
  // costly to follow.
  llvm::DenseSet<Location> Reached = sitesOf(Launches);
  for (const FunctionDecl *Entry : Index.launchersBeyond(Reached))
    if (isExported(Entry) || !TooCostly.empty())
      for (Launch &L : evaluate(Entry, isExported(Entry) ? Reason::None : Reason::TooComplex))
        if (!Reached.contains(L.Site))
          Launches.push_back(std::move(L));
  return Launches;
}

void Extraction::run() {
  Model.Launches = evaluateLaunches();
  if (!Index.commas().empty()) {
    RepairCommas = true;
    Model.RepairedLaunches = evaluateLaunches();
    llvm::erase_if(Model.RepairedLaunches, [](const Launch &L) { return L.Commas.empty(); });
    Model.Commas = Index.commas().results();
  }

  llvm::DenseSet<Location> Reached = sitesOf(Model.Launches);
  for (const auto &[Site, Lost] : Index.sites())
    if (!Reached.contains(Site))
      Model.Lost.push_back(Lost);
}

void extractModel(ASTContext &Context, const DefinitionFinder &Finder, FileModel &Model) {
  Extraction(Context, Finder, Model).run();
}

} // namespace dimcheck
