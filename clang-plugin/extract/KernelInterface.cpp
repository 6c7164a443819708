#include "extract/KernelInterface.h"
#include "Compat.h"
#include "extract/interpreter/Evaluation.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace dimcheck {

/// Of the instances of one launch's kernel. Each takes the whole budget, and says little.
static constexpr unsigned MaxTooLarge = 2;

static ParameterSlot slotOf(const Source *Part, const FunctionDecl &Kernel) {
  ParameterSlot Slot;
  Slot.Name = Part->Name;
  Slot.Number = Part->AsNumber;
  Slot.InMemory = Part->Within != nullptr;
  Slot.Overwritten = Part->Within && Part->Within->Version;
  if (Part->AsPointer.isPointer()) {
    Slot.Pointee = Part->AsPointer.Target->Device;
    Slot.NonNull = Part->AsPointer.NonNull;
    Slot.WritesPointee = Part->AsPointer.Target->Version > 0;
  }
  for (; Part->Parent; Part = Part->Parent)
    Slot.Keys.insert(Slot.Keys.begin(), Part->Key);
  Slot.Parameter = Part->Index;
  Slot.Symbol = Part->Symbol;
  if (!Slot.Symbol && Slot.Parameter < Kernel.getNumParams() && Slot.Keys.size() > 2 &&
      Slot.Keys[0] == "#pointee" && Slot.Keys[1] == "[0]")
    Slot.Class = Kernel.getParamDecl(Slot.Parameter)->getType()->getPointeeCXXRecordDecl();
  return Slot;
}

static std::optional<KernelInterface::Extents> extentsOf(ArrayRef<const Expr *> Written,
                                                         const ASTContext &Context) {
  if (Written.empty() || !Written.front())
    return std::nullopt;
  KernelInterface::Extents Result{1, 1, 1};
  for (auto [Extent, E] : llvm::zip(Result, Written))
    Extent = std::max<Integer>(E ? constantValue(E, Context).value_or(1) : 1, 1);
  return Result;
}

static void readAttributes(const FunctionDecl *Kernel, KernelSummary &Summary,
                           KernelInterface &Interface) {
  const ASTContext &Context = Kernel->getASTContext();
  if (const auto *Bounds = Kernel->getAttr<CUDALaunchBoundsAttr>()) {
    Summary.MaxThreads = constantValue(Bounds->getMaxThreads(), Context).value_or(0);
    Summary.MaxThreadsMayVary =
        isa<CallExpr>(Bounds->getMaxThreads()->IgnoreUnlessSpelledInSource()->IgnoreParenCasts());
    Summary.MaxThreadsLoc = encode(Bounds->getMaxThreads()->getBeginLoc());
  }
  Interface.Cluster = extentsOf(compat::clusterExtents(*Kernel), Context);
  for (const auto *Mark : Kernel->specific_attrs<AnnotateAttr>()) {
    ArrayRef<const Expr *> Written(Mark->args_begin(), Mark->args_size());
    if (Mark->getAnnotation() == "dimcheck.cluster_dims")
      Interface.Cluster = extentsOf(Written, Context);
    if (Mark->getAnnotation() != "dimcheck.block_size")
      continue;
    Interface.Block = extentsOf(Written, Context);
    Interface.GridCountsClusters = Written.size() > NumAxes;
    if (Interface.GridCountsClusters)
      Interface.Cluster = extentsOf(Written.drop_front(NumAxes), Context);
  }
}

static bool mentionsThreads(const FunctionDecl *Definition) {
  const ASTContext &Context = Definition->getASTContext();
  return Lexer::getSourceText(
             CharSourceRange::getTokenRange(Definition->getBody()->getSourceRange()),
             Context.getSourceManager(), Context.getLangOpts())
      .contains("threadIdx");
}

KernelInterface summarise(Extraction &File, const FunctionDecl *Kernel, KernelSummary &Summary) {
  KernelInterface Interface;
  Interface.Summary = &Summary;
  if (!Kernel) {
    Summary.Name = "?";
    Summary.Unmodelled = {Reason::UnseenKernel, "the kernel is chosen at run time", 0};
    return Interface;
  }
  Summary.Name = Kernel->getNameAsString();
  bool IsLeftOut = Kernel->isTemplateInstantiation() && !isSystem(Kernel) &&
                   (Kernel->hasSkippedBody() || File.tooLargeLike(Kernel) >= MaxTooLarge);
  const FunctionDecl *Definition = File.definitionOf(Kernel, /*LookElsewhere=*/!IsLeftOut);
  const FunctionDecl *Pattern = Definition ? nullptr : patternOfFailedKernel(Kernel);
  if (Kernel->isTemplated() && !Kernel->isInvalidDecl() && !isSystem(Kernel))
    Pattern = Kernel->getDefinition();
  const FunctionDecl *Local =
      Definition && &Definition->getASTContext() == &File.context() ? Definition : Kernel;
  Summary.Declared = encode(Local->getLocation());
  readAttributes(Local, Summary, Interface);
  if (IsLeftOut) {
    Summary.Unmodelled = {Reason::TooComplex, "the kernel has too many instances to judge them all",
                          Summary.Declared};
    return Interface;
  }
  if (!Definition && !Pattern) {
    Summary.Unmodelled = {Reason::UnseenKernel, "the kernel's body is not visible",
                          Summary.Declared};
    return Interface;
  }
  Machine Device(File, &Summary);
  if (Pattern) {
    Definition = Pattern;
    Summary.IsOfTemplate = true;
    Summary.HiddenReads = {Reason::NotInstantiated, DependsOnArguments.str(), Summary.Declared};
    if (const TemplateArgumentList *Arguments = Kernel->getTemplateSpecializationArgs()) {
      Device.Instance = Arguments->asArray();
      Summary.HiddenReads = {Reason::Unparsed, KernelFailedToParse.str(), Summary.Declared};
    }
  }
  run(Device, Definition);
  if (Kernel->isTemplateInstantiation() && Summary.Unmodelled.Why == Reason::TooComplex)
    ++File.tooLargeLike(Kernel);
  if (!(Summary.Reads & OnThread) && !Summary.HiddenReads &&
      Definition->isTemplateInstantiation() && mentionsThreads(Definition))
    Summary.HiddenReads = {Reason::Unsupported,
                           "only the template's other instances use their threads",
                           Summary.Declared};
  for (const Source *Part : Device.Objects.parametersRead())
    Interface.Slots.push_back(slotOf(Part, *Kernel));
  for (const auto &[Variable, Place] : Device.Scope.statics())
    if (Place.Target->Device && Place.Target->Version > 0 && !Variable->hasAttr<CUDAConstantAttr>())
      Interface.WrittenSymbols.push_back(Variable);
  Interface.DependsOnArchitecture = Architecture::mayChange(*Definition);
  return Interface;
}

} // namespace dimcheck
