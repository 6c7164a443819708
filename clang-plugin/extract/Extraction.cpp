#include "extract/Extraction.h"
#include "dialect/StandInMark.h"
#include "extract/interpreter/Evaluation.h"
#include "model/Traversal.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/ADT/SetOperations.h"

using namespace clang;

namespace dimcheck {

const FunctionDecl *Extraction::definitionOf(const FunctionDecl *Function, bool LookElsewhere) {
  const FunctionDecl *Definition = nullptr;
  if (isSystem(Function))
    return nullptr;
  if (!Function->hasBody(Definition)) {
    if (const FunctionDecl *Launcher = Caller ? Caller->launcher(*Function) : nullptr)
      return Launcher;
    const FunctionDecl *First = Function->getCanonicalDecl();
    if (!Finder.Definition || !(LookElsewhere || Followed.contains(First)))
      return nullptr;
    auto [Entry, New] = Elsewhere.try_emplace(First);
    if (New)
      Entry->second = Finder.Definition(*Function);
    Definition = Entry->second;
  }
  bool Usable = Definition && Definition->getBody() && !Definition->isInvalidDecl() &&
                !Definition->isDependentContext() &&
                Definition->getNumParams() == Function->getNumParams();
  return Usable ? Definition : nullptr;
}

void Extraction::noteUnseenCall(const FunctionDecl *Callee, Location Place) {
  if (Finder.Definition && !Caller && !Callee->hasBody() && !isSystem(Callee) && !isStandIn(Callee))
    UnseenCalls[Place].insert(Callee->getCanonicalDecl());
}

bool Extraction::followCallsAt(ArrayRef<Location> Places) {
  bool Found = false;
  for (Location Place : Places)
    for (const FunctionDecl *Callee : UnseenCalls.lookup(Place))
      if (Followed.insert(Callee).second)
        Found |= definitionOf(Callee, /*LookElsewhere=*/true) != nullptr;
  return Found;
}

bool Extraction::followGettersFor(ArrayRef<Location> Sites) {
  bool Found = false;
  for (Location Site : Sites)
    Found |= AfterGetter.contains(Site) && Reported.insert(Site).second;
  return Found;
}

SourceIndex *Extraction::indexOf(const Decl *D) {
  if (Caller && Caller->holds(D->getASTContext()))
    return &Caller->index();
  return &D->getASTContext() == &Context ? &Index : nullptr;
}

bool Extraction::leadsToLaunch(const FunctionDecl *Definition) {
  return Index.leadsToLaunch(Definition) || (Caller && Caller->index().leadsToLaunch(Definition));
}

bool Extraction::isModified(const ValueDecl *D) {
  const SourceIndex *Own = indexOf(D);
  return !Own || Own->writes().isModified(D);
}

bool Extraction::isConstrained(const ValueDecl *D) {
  return Index.writes().areConstrained(D) || (Caller && Caller->index().writes().areConstrained(D));
}

const KernelInterface &Extraction::kernel(const FunctionDecl *Kernel) {
  // The summary would outlive a calling file.
  if (Kernel && &Kernel->getASTContext() != &Context)
    Kernel = nullptr;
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

/// Whether the grid and the kernel take different sizes from one object.
static bool asksObjectTwoWays(const Launch &L) {
  TermSet Passed = inputsOf(llvm::to_vector(llvm::make_second_range(L.Arguments)));
  return llvm::any_of(inputsOf(L.Grid.sizes()), [&](Term Input) {
    return Input->Owner && Input->isSize() && !Passed.contains(Input) &&
           llvm::any_of(
               Passed, [&](Term Other) { return Other->isSize() && Other->Owner == Input->Owner; });
  });
}

/// Whether it matters what the unknown sizes of \p L are. It does not if the block has none, and
/// the grid is rounded up from those that the kernel is given.
static bool turnsOnUnknown(const Launch &L) {
  TermSet Passed =
      directLeavesOf(llvm::to_vector(llvm::make_second_range(L.Arguments)), OnUnknown | OnInput);
  TermSet OfGrid = directLeavesOf(L.Grid.sizes(), OnUnknown | OnInput);
  auto IsUnknown = [](Term T) { return T->uses(OnUnknown); };
  if (llvm::any_of(L.Block.sizes(), IsUnknown))
    return true;
  if (llvm::none_of(OfGrid, IsUnknown) && llvm::none_of(Passed, IsUnknown))
    return false;
  return OfGrid.empty() || !llvm::set_is_subset(OfGrid, Passed) ||
         llvm::any_of(L.Grid.sizes(), [](Term Blocks) {
           Term Quotient = withoutCasts(Blocks);
           return Quotient->Kind == Op::Div && withoutCasts(Quotient->lhs())->Kind == Op::Unknown;
         });
}

std::vector<Launch> Extraction::evaluate(const FunctionDecl *Entry, Reason Lost) {
  KeptValues Values(Entry, indexOf(Entry)->writes());
  llvm::SaveAndRestore Inside(Kept, &Values);
  std::vector<Launch> Launches = evaluateUntilSettled(Entry, Lost);
  if (!Values.chooseFor(Launches))
    return Launches;
  // What one function sets may show a launch wrong. It is clean only if no other value can be set.
  if (!Values.areOpen())
    Launches.clear();
  llvm::move(evaluateUntilSettled(Entry, Lost), std::back_inserter(Launches));
  return Launches;
}

/// Starts again for as long as the launches show that more code is worth reading.
std::vector<Launch> Extraction::evaluateUntilSettled(const FunctionDecl *Entry, Reason Lost) {
  SawGetter = SawSetter = false;
  Machine Host(*this, nullptr);
  if (!Entry->isInvalidDecl())
    dimcheck::run(Host, Entry, Lost);
  std::vector<Launch> Launches = Host.Host->finish();
  if (SawSetter && !FollowSetters && Finder.Definition && llvm::any_of(Launches, turnsOnUnknown)) {
    llvm::SaveAndRestore Again(FollowSetters, true);
    return evaluateUntilSettled(Entry, Lost);
  }
  if (!SawGetter || FollowGetters || Caller || !Finder.Definition)
    return Launches;
  if (llvm::none_of(Launches, [&](const Launch &L) {
        return asksObjectTwoWays(L) || Reported.contains(L.Site);
      })) {
    for (const Launch &L : Launches)
      if (llvm::any_of(inputsOf(L.Grid.sizes()), [](Term Input) { return Input->Owner; }))
        AfterGetter.insert(L.Site);
    return Launches;
  }
  llvm::SaveAndRestore Again(FollowGetters, true);
  return evaluateUntilSettled(Entry, Lost);
}

static bool isExported(const FunctionDecl *Function) {
  return Function->isExternallyVisible() && !Function->isTemplateInstantiation() &&
         !isLambdaCallOperator(Function);
}

/// Whether a call in another file can name \p Function, rather than a method that it overrides.
static bool isNamedElsewhere(const FunctionDecl *Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  return isExported(Function) && !Function->isMain() && Function->getIdentifier() &&
         !Function->isInlined() &&
         (!Method || (Method->size_overridden_methods() == 0 &&
                      !Method->getASTContext().getSourceManager().isInMainFile(
                          Method->getParent()->getLocation())));
}

/// Whether all that a caller chooses is a number of blocks, which the kernel's loops allow for.
static bool suitsAnyGrid(const Launch &L) {
  auto SharesOut = [](const Access &A) {
    return A.Offset && A.Offset->reaches(on(Register::GridDim, 0)) && A.Offset->reaches(OnCounter);
  };
  return L.Kernel && L.Grid[1]->is(1) && L.Grid[2]->is(1) && inputsOf(L.Block.sizes()).empty() &&
         llvm::any_of(L.Kernel->Accesses, SharesOut);
}

/// Whether the grid of \p L is handed in, with nothing to tie it to the kernel's sizes.
static bool takesGridFromCaller(const Launch &L) {
  if (suitsAnyGrid(L))
    return false;
  TermSet Passed = inputsOf(llvm::to_vector(llvm::make_second_range(L.Arguments)));
  return llvm::any_of(L.Grid.Axes,
                      [&](const Dimension &D) {
                        return !D.Divisor && llvm::any_of(directInputsOf(D.Size), [](Term Input) {
                          return Input->isSize();
                        });
                      }) &&
         llvm::none_of(inputsOf(L.Grid.sizes()),
                       [&](Term Input) { return Passed.contains(Input); });
}

std::vector<Launch> Extraction::evaluateCallers(ArrayRef<const FunctionDecl *> Wrappers) {
  std::vector<Launch> Launches;
  Finder.Callers(Wrappers, [&](ASTContext &Other, CallingFile::Lookup Launcher) {
    CallingFile File(Other, Context.getSourceManager(), Launcher);
    // What is learnt of the other file's declarations must not outlive them.
    llvm::SaveAndRestore Inside(Caller, &File);
    llvm::SaveAndRestore Costly(TooCostly);
    llvm::SaveAndRestore Loops(LoopVariables);
    llvm::SaveAndRestore Found(Elsewhere);
    for (const FunctionDecl *Entry : File.index().entryPoints())
      for (Launch &L : evaluate(Entry))
        // A header's wrapper that this file does not use is judged with the files that do.
        if (!Entry->isInlined() || !takesGridFromCaller(L))
          Launches.push_back(std::move(L));
  });
  return Launches;
}

std::vector<Launch> Extraction::evaluateLaunches() {
  std::vector<Launch> Launches;
  SmallVector<const FunctionDecl *> Wrappers;
  llvm::DenseSet<const void *> WrapperRuns;
  for (const FunctionDecl *Entry : Index.entryPoints()) {
    std::vector<Launch> Own = evaluate(Entry);
    if (Finder.Callers && !RepairCommas && isNamedElsewhere(Entry) &&
        llvm::any_of(Own, takesGridFromCaller)) {
      Wrappers.push_back(Entry);
      WrapperRuns.insert(Own.front().Uses.get());
    }
    llvm::move(Own, std::back_inserter(Launches));
  }
  if (!Wrappers.empty()) {
    std::vector<Launch> Called = evaluateCallers(Wrappers);
    llvm::DenseSet<Location> Sites = sitesOf(Called);
    llvm::erase_if(Launches, [&](const Launch &L) {
      return WrapperRuns.contains(L.Uses.get()) && Sites.contains(L.Site);
    });
    llvm::move(Called, std::back_inserter(Launches));
  }

  // Callers in other files may reach what those in this one do not, and so may one that was too
  // costly to follow.
  llvm::DenseSet<Location> Reached = sitesOf(Launches);
  for (const FunctionDecl *Entry : Index.launchersBeyond(Reached))
    if (isExported(Entry) || !TooCostly.empty())
      for (Launch &L : evaluate(Entry, isExported(Entry) ? Reason::None : Reason::TooComplex))
        if (!Reached.contains(L.Site))
          Launches.push_back(std::move(L));

  Reached = sitesOf(Launches);
  for (const FunctionDecl *Template : Index.templatesBeyond(Reached))
    for (Launch &L : evaluate(Template))
      if (!Reached.contains(L.Site))
        Launches.push_back(std::move(L));
  return Launches;
}

void Extraction::run() {
  RepairCommas = false;
  Model.Lost.clear();
  Model.Launches = evaluateLaunches();
  llvm::DenseMap<Place, unsigned> Numbers;
  Model.Places.clear();
  for (const Launch &L : Model.Launches) {
    Place At = placeOf(L.Reported, Context.getSourceManager());
    Model.Places.push_back(Numbers.try_emplace(At, Numbers.size()).first->second);
  }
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

} // namespace dimcheck
