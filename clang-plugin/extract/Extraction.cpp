#include "extract/Extraction.h"
#include "extract/Interpreter.h"
#include "clang/AST/Attr.h"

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

static ParameterSlot slotOf(const Source *Part) {
  ParameterSlot Slot;
  Slot.Number = Part->AsNumber;
  if (Part->AsPointer.isPointer()) {
    Slot.Pointee = Part->AsPointer.Target->Device;
    Slot.NonNull = Part->AsPointer.NonNull;
  }
  for (; Part->Parent; Part = Part->Parent)
    Slot.Keys.insert(Slot.Keys.begin(), Part->Key);
  Slot.Parameter = Part->Index;
  return Slot;
}

std::unique_ptr<KernelInterface> Extraction::summarise(const FunctionDecl *Kernel) {
  auto Interface = std::make_unique<KernelInterface>();
  KernelSummary &Summary = Model.Kernels.emplace_back();
  Interface->Summary = &Summary;
  if (!Kernel) {
    Summary.Name = "?";
    Summary.Unmodelled = {Reason::UnseenKernel, "the kernel is chosen at run time", 0};
    return Interface;
  }
  Summary.Name = Kernel->getNameAsString();
  const FunctionDecl *Definition = definitionOf(Kernel, /*LookElsewhere=*/true);
  const FunctionDecl *Local =
      Definition && &Definition->getASTContext() == &Context ? Definition : Kernel;
  Summary.Declared = encode(Local->getLocation());
  if (const auto *Bounds = Local->getAttr<CUDALaunchBoundsAttr>()) {
    Summary.MaxThreads = constantValue(Bounds->getMaxThreads(), Context).value_or(0);
    Summary.MaxThreadsMayVary =
        isa<CallExpr>(Bounds->getMaxThreads()->IgnoreUnlessSpelledInSource()->IgnoreParenCasts());
    Summary.MaxThreadsLoc = encode(Bounds->getMaxThreads()->getBeginLoc());
  }
  if (!Definition) {
    Summary.Unmodelled = {Reason::UnseenKernel, "the kernel's body is not visible", 0};
    return Interface;
  }
  Interpreter Device(*this, &Summary);
  Device.run(Definition);
  for (const Source *Part : Device.Objects.parametersRead())
    Interface->Slots.push_back(slotOf(Part));
  return Interface;
}

const KernelInterface &Extraction::kernel(const FunctionDecl *Kernel) {
  std::unique_ptr<KernelInterface> &Known = Kernels[Kernel ? Kernel->getCanonicalDecl() : nullptr];
  if (!Known)
    Known = summarise(Kernel);
  return *Known;
}

static llvm::DenseSet<Location> sitesOf(ArrayRef<Launch> Launches) {
  llvm::DenseSet<Location> Sites;
  for (const Launch &L : Launches)
    Sites.insert(L.Site);
  return Sites;
}

static std::vector<Launch> evaluateLaunches(Extraction &File) {
  std::vector<Launch> Launches;
  auto Evaluate = [&](const FunctionDecl *Entry) {
    Interpreter Host(File, nullptr);
    Host.Launches = &Launches;
    if (!Entry->isInvalidDecl())
      Host.run(Entry);
  };
  llvm::for_each(File.Index.entryPoints(), Evaluate);

  // Callers in other files may reach what those in this one do not.
  llvm::DenseSet<Location> Reached = sitesOf(Launches);
  size_t Known = Launches.size();
  llvm::for_each(File.Index.exportedLaunchersBeyond(Reached), Evaluate);
  Launches.erase(std::remove_if(Launches.begin() + static_cast<ptrdiff_t>(Known), Launches.end(),
                                [&](const Launch &L) { return Reached.contains(L.Site); }),
                 Launches.end());
  return Launches;
}

void extractModel(ASTContext &Context, const DefinitionFinder &Finder, FileModel &Model) {
  Extraction File(Context, Finder, Model);
  Model.Launches = evaluateLaunches(File);
  if (!File.Index.commas().empty()) {
    File.RepairCommas = true;
    Model.RepairedLaunches = evaluateLaunches(File);
    llvm::erase_if(Model.RepairedLaunches, [](const Launch &L) { return L.Commas.empty(); });
    Model.Commas = File.Index.commas().results();
  }

  llvm::DenseSet<Location> Reached = sitesOf(Model.Launches);
  for (const auto &[Site, Lost] : File.Index.sites())
    if (!Reached.contains(Site))
      Model.Lost.push_back(Lost);
}

} // namespace dimcheck
