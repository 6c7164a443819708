#include "extract/Launches.h"
#include "extract/HostCopies.h"
#include "extract/ParseGaps.h"
#include "extract/interpreter/Evaluation.h"
#include "extract/libraries/Libraries.h"
#include "model/Print.h"
#include "model/Traversal.h"

using namespace clang;

namespace dimcheck {

namespace {

/// The operands of a launch, in whichever form it is written.
struct Operands {
  Value Kernel;
  Value Grid;
  Value Block;
  Value SharedBytes;
  /// Null where a configuration object holds them.
  const Expr *GridText = nullptr;
  const Expr *BlockText = nullptr;
  /// The arguments, or a pointer to an array of pointers to them.
  SmallVector<Value> Arguments;
  Value ArgumentArray;
  /// None unless the launch sets it.
  Value Cluster;
};

} // namespace

static Value pointee(Machine &M, const Value &Pointer) {
  const Region *Found = M.Objects.locate(M.Objects.asPointer(Pointer), 1);
  return Found ? M.Objects.read(Found)
               : M.Objects.unknown(Reason::UntrackedMemory, "a pointer cannot be followed");
}

/// The cluster among the attributes of a cudaLaunchConfig_t.
static Value clusterOf(Machine &M, const Value &Config) {
  Value Attributes = M.Objects.field(Config, "attrs");
  if (!Attributes.isPointer())
    return Attributes.isLazy() && Attributes.Rest->Kind != Op::Constant
               ? M.Objects.untracked(nullptr)
               : Value();
  Value Array = M.Objects.read(Attributes.Target);
  SmallVector<Value> Candidates{Array};
  if (Array.Fields)
    llvm::append_range(Candidates, llvm::make_second_range(*Array.Fields));
  for (const Value &Attribute : Candidates)
    if (Value Extents = M.Objects.field(M.Objects.field(Attribute, "val"), "clusterDim");
        Extents.Fields)
      return Extents;
  return {};
}

static Operands evaluateLaunch(Machine &M, const CallExpr *Call) {
  Operands Result;
  LaunchForm Form = launchForm(Call);
  Result.Kernel = read(M, kernelOperand(Call));
  // A pack leaves it open which argument is which.
  if (llvm::any_of(Call->arguments(), llvm::IsaPred<PackExpansionExpr>))
    Result.Kernel = {};
  ArrayRef<const Expr *> Written(Call->getArgs(), Call->getNumArgs());
  if (Form == LaunchForm::Chevrons) {
    if (ArrayRef<const Expr *> Config = configurationOf(Call); !Config.empty()) {
      Result.GridText = Config[0];
      Result.BlockText = Config[1];
      Result.SharedBytes = Config.size() > 2 ? read(M, Config[2]) : M.Objects.zero();
    }
  } else if (Form == LaunchForm::ArgumentArray) {
    Result.GridText = Written[1];
    Result.BlockText = Written[2];
    Result.ArgumentArray = read(M, Written[3]);
    Result.SharedBytes = read(M, Written[4]);
    Written = {};
  } else if (Form == LaunchForm::GraphNode) {
    Value Node = pointee(M, Result.Kernel);
    Result.Kernel = M.Objects.field(Node, "func");
    Result.Grid = M.Objects.field(Node, "gridDim");
    Result.Block = M.Objects.field(Node, "blockDim");
    Result.SharedBytes = M.Objects.field(Node, "sharedMemBytes");
    Result.ArgumentArray = M.Objects.asPointer(M.Objects.field(Node, "kernelParams"));
    Written = {};
  } else {
    Value Config = pointee(M, read(M, Written[0]));
    Result.Grid = M.Objects.field(Config, "gridDim");
    Result.Block = M.Objects.field(Config, "blockDim");
    Result.SharedBytes = M.Objects.field(Config, "dynamicSmemBytes");
    Result.Cluster = clusterOf(M, Config);
    if (Form == LaunchForm::ConfigAndArray)
      Result.ArgumentArray = read(M, Written[2]);
    Written = Written.drop_front(Form == LaunchForm::Config ? 2 : 3);
  }
  if (Result.GridText) {
    Result.Grid = read(M, Result.GridText);
    Result.Block = read(M, Result.BlockText);
  }
  for (const Expr *Argument : Written)
    Result.Arguments.push_back(read(M, Argument));
  return Result;
}

static void offerRoundUp(Machine &M, const Provenance &From, Dimension &D) {
  const BinaryOperator *Division = From.Division;
  if (!Division || !M.At.isVisible() || From.Dividend->Type.Float ||
      Division->getOperatorLoc().isMacroID() ||
      Division->getRHS()->HasSideEffects(M.At.context()) || Division->isCompoundAssignmentOp())
    return;
  CharSourceRange Range = fileRange(Division->getLHS(), M.At.context());
  if (Range.isInvalid())
    return;
  Term Spare = M.Terms.binary(Op::Sub, From.Divisor, M.Terms.constant(1));
  D.RoundedUp = M.Terms.cast(
      M.Terms.binary(Op::Div, M.Terms.binary(Op::Add, From.Dividend, Spare), From.Divisor),
      UnsignedType);
  std::string Added = isa<IntegerLiteral>(Division->getRHS()->IgnoreImpCasts()) &&
                              Division->getRHS()->getBeginLoc().isFileID()
                          ? toString(Spare)
                          : textOf(Division->getRHS(), M.At.context()) + " - 1";
  D.RoundUp = {encode(Range.getBegin()), encode(Range.getEnd()),
               "(" + textOf(Division->getLHS(), M.At.context()) + " + " + Added + ")"};
}

Value extentOf(Machine &M, const Value &V, unsigned Axis) {
  if (!V.isNumber())
    return M.Objects.field(V, axisName(Axis));
  return Axis == 0 ? V : Value::number(M.Terms.constant(1, UnsignedType));
}

static Shape shapeOf(Machine &M, const Value &V, SmallVectorImpl<Location> &Commas) {
  Shape Result;
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
    Value Extent = extentOf(M, V, Axis);
    Dimension &D = Result.Axes[Axis];
    D.Size = M.Objects.asNumber(Extent, UnsignedType);
    D.Given = Extent.isLazy() && D.Size->Kind == Op::Input;
    D.Passed = Extent.From.Passed;
    D.Chosen = Extent.From.Chosen;
    D.Divisor = Extent.From.Divisor;
    offerRoundUp(M, Extent.From, D);
    for (const CommaChain *Comma = Extent.From.Commas; Comma; Comma = Comma->Next)
      if (Location Loc = encode(Comma->Item->getOperatorLoc()); !llvm::is_contained(Commas, Loc))
        Commas.push_back(Loc);
  }
  return Result;
}

static Value argumentAt(Machine &M, const Operands &Given, unsigned Index) {
  if (!Given.ArgumentArray.isPointer())
    return Index < Given.Arguments.size() ? Given.Arguments[Index] : Value();
  Region *Array = Given.ArgumentArray.Target;
  if (!Array->IsArray)
    return pointee(M, Index == 0 ? M.Objects.read(Array) : Value());
  Value Elements = M.Objects.read(Array);
  if (!Elements.Fields)
    return M.Objects.unknown(Reason::UntrackedMemory,
                             "the kernel's arguments are packed out of sight");
  return pointee(M, M.Objects.field(Elements, M.Objects.indexKey(Index)));
}

/// The part of \p V that \p Slot reads. None for device memory that the host is not seen to fill.
static Value partOf(Machine &M, Value V, const ParameterSlot &Slot) {
  for (StringRef Key : Slot.Keys) {
    if (Key != "#pointee") {
      V = Key.ends_with(")") ? M.Objects.property(V, Key) : M.Objects.field(V, Key);
      if (Slot.InMemory && V.isLazy() && V.Rest->Replaces && !V.Rest->AsNumber)
        return {};
      continue;
    }
    if (!V.isPointer() || !V.Number->is(0) || !V.Target->IsArray ||
        !M.Objects.read(V.Target).Fields)
      return {};
    V = M.Objects.read(V.Target);
    V.Rest = nullptr;
  }
  return Slot.Overwritten ? Value() : V;
}

/// Whether a guard on the place of a block in the grid has \p Leaf in it.
static bool limitsGrid(const KernelSummary &Kernel, Term Leaf) {
  return llvm::any_of(Kernel.Accesses, [&](const Access &A) {
    return llvm::any_of(A.Guards, [&](const Guard &G) {
      return G.Condition->uses(on(Register::BlockIdx)) && !G.Condition->uses(OnOpaque) &&
             anyNode(G.Condition, [&](Term T) { return T == Leaf; });
    });
  });
}

/// What the host has for \p Slot, a member of the struct that the argument \p Pointer leads to, if
/// that was filled out of sight. None if it has nothing.
static Value memberOnHost(Machine &M, const Value &Pointer, const ParameterSlot &Slot, Launch &L) {
  if (!Slot.Class || !Slot.Number || Slot.Number->Type.Float || Slot.Overwritten ||
      !Pointer.isPointer() || !Pointer.Number->is(0) || !limitsGrid(*L.Kernel, Slot.Number))
    return {};
  ParameterSlot Member = Slot;
  Member.Keys.erase(Member.Keys.begin(), Member.Keys.begin() + 2);
  Member.InMemory = false;
  // The host may have read it through the same pointer, as it can in managed memory.
  const Region *Shared = M.Objects.locate(Pointer, 1);
  Value V = Shared ? partOf(M, M.Objects.read(Shared), Member) : Value();
  if (!V.isNumber() && !(V.isLazy() && V.Rest->AsNumber))
    V = partOf(M, hostCopyOf(M, Slot.Class, Pointer), Member);
  if (V.Is != Value::Kind::None) {
    L.Assumed = {Reason::SetElsewhere, ("another function sets '" + Slot.Name + "'").str(), L.Site};
    L.HasLooseLimit = true;
  }
  return V;
}

/// What the launch \p L has for \p Slot.
static Value supplied(Machine &M, const Operands &Given, const ParameterSlot &Slot, Launch &L) {
  if (!Slot.Symbol) {
    Value Argument = Slot.Parameter == ParameterSlot::Cluster
                         ? Given.Cluster
                         : argumentAt(M, Given, Slot.Parameter);
    Value Part = partOf(M, Argument, Slot);
    return Part.Is == Value::Kind::None ? memberOnHost(M, Argument, Slot, L) : Part;
  }
  Value Copied = copiedToSymbol(M, Slot.Symbol);
  if (Copied.Is != Value::Kind::None || !Slot.Number || Slot.Number->Type.Float)
    return partOf(M, Copied, Slot);
  Value Kept = hostCopyOf(M, Slot.Symbol);
  if (Kept.Is == Value::Kind::None || !limitsGrid(*L.Kernel, Slot.Number))
    return {};
  L.Assumed = {Reason::SetElsewhere, ("another function sets '" + nameOf(Slot.Symbol) + "'").str(),
               L.Site};
  return partOf(M, Kept, Slot);
}

static void bindArguments(Machine &M, const Operands &Given, const KernelInterface &Kernel,
                          Launch &L) {
  SmallVector<Region *> Overwritten;
  for (const ParameterSlot &Slot : Kernel.Slots) {
    Value V = supplied(M, Given, Slot, L);
    if (Slot.InMemory && V.Is == Value::Kind::None) {
      for (Term Leaf : {Slot.Number, Slot.NonNull})
        if (Leaf)
          L.Arguments[Leaf] = M.Terms.leaf(Op::Data, Leaf->Type, Slot.Name);
      continue;
    }
    if (Slot.Number) {
      Term Number = V.isNumber() ? M.Terms.cast(V.Number, Slot.Number->Type)
                                 : M.Objects.asNumber(V, Slot.Number->Type);
      L.Arguments[Slot.Number] = Number;
      L.HasLooseLimit |= Slot.InMemory &&
                         M.Host->Downloaded.contains(withoutCasts(Number)->Owner) &&
                         limitsGrid(*L.Kernel, Slot.Number);
    }
    if (!Slot.Pointee)
      continue;
    Value Pointer = M.Objects.asPointer(V);
    Region *Object = Pointer.Target;
    L.Arguments[Slot.NonNull] = Pointer.NonNull;
    L.Buffers[Slot.Pointee] = {
        Object->Bytes ? M.Terms.wide(Op::Sub, Object->Bytes, Pointer.Number) : nullptr,
        Object->Allocated, /*Inferred=*/false, Object->Identity, Pointer.Number};
    Value Held = M.Objects.read(Object);
    if (Slot.WritesPointee && (Held.Fields || Held.isNumber()))
      Overwritten.push_back(Object);
  }
  // The host only has a value for a device variable that is managed.
  for (const auto &[D, Place] : M.Scope.statics())
    if (const auto *Variable = dyn_cast<VarDecl>(D); Variable && isOnDevice(Variable) &&
                                                     !Variable->getType().isConstQualified() &&
                                                     M.Objects.read(Place.Target).isNumber())
      Overwritten.push_back(Place.Target);
  for (Region *Object : Overwritten)
    M.Objects.forget(Object, M.Objects.anyInput());
  for (const Decl *Symbol : Kernel.WrittenSymbols)
    forgetSymbol(M, Symbol);
}

/// Applies what the kernel's attributes say of its shape, and returns the extents of its clusters.
static Value applyAttributes(Machine &M, const KernelInterface &Kernel, const Value &Launched,
                             Launch &L) {
  std::array<Value, NumAxes> Cluster;
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
    Term Extent = M.Terms.constant(Kernel.Cluster ? (*Kernel.Cluster)[Axis] : 1, UnsignedType);
    if (!Kernel.Cluster && Launched.isRecord())
      Extent = M.Objects.asNumber(extentOf(M, Launched, Axis), UnsignedType);
    Cluster[Axis] = Value::number(Extent);
    if (Extent->isConstant() && Extent->Value > 0)
      L.Cluster[Axis] = Extent->Value;
    if (Kernel.Block) {
      L.Block.Axes[Axis] = {};
      L.Block.Axes[Axis].Size = M.Terms.constant((*Kernel.Block)[Axis], UnsignedType);
      L.Block.Axes[Axis].Chosen = Kernel.Summary->Declared;
      L.Exchange.clear();
    }
    Dimension &Blocks = L.Grid.Axes[Axis];
    for (Term *Count : {&Blocks.Size, &Blocks.RoundedUp})
      if (Kernel.GridCountsClusters && *Count)
        *Count = M.Terms.binary(Op::Mul, *Count, Extent);
  }
  return triple(Cluster[0], Cluster[1], Cluster[2]);
}

/// Records \p L once for each kernel that \p Target may be.
static void recordKernels(Machine &M, Operands Given, const Region *Target, Launch L,
                          unsigned &Choices) {
  static constexpr unsigned MaxChoices = 32;
  if (Target->Condition && ++Choices <= MaxChoices) {
    Launch Other = L;
    appendConjuncts(M.Terms, Target->Condition, L.Conditions);
    appendConjuncts(M.Terms, M.Terms.negation(Target->Condition), Other.Conditions);
    recordKernels(M, Given, Target->Choices[0], std::move(L), Choices);
    recordKernels(M, Given, Target->Choices[1], std::move(Other), Choices);
    return;
  }
  const KernelInterface &Kernel = M.File.kernel(Target->Function);
  // A kernel has a budget of its own.
  M.Steps.disownTerms();
  L.Kernel = Kernel.Summary;
  if (Target->Function)
    L.SharedLimit = M.File.index().sharedLimitOf(Target->Function);
  L.MayRaiseUnparsed = L.SharedLimit < LongType.max() &&
                       M.File.index().mayRaiseSharedLimitUnparsed(Target->Function);
  Given.Cluster = applyAttributes(M, Kernel, Given.Cluster, L);
  bindArguments(M, Given, Kernel, L);
  if (!M.Host->tensors().empty())
    relateTensors(M, L);
  M.File.architecture().assume(
      L, Kernel.DependsOnArchitecture ? queriedArchitecture(M) : llvm::MapVector<Term, Term>(),
      M.Terms);
  M.Host->add(std::move(L));
}

/// Of very many conditions, it keeps those that bear on the launch's own values, and lets one
/// unknown stand for any that are still too many.
static void addConditions(Machine &M, const Operands &Given, Launch &L) {
  static constexpr size_t MaxConditions = 400;
  SmallVector<Term> All;
  for (const Guard &G : M.Flow.conditions())
    if (!G.Condition->isConstant())
      All.push_back(G.Condition);
  if (All.size() > MaxConditions) {
    TermSet Used = inputsOf({M.Objects.summaryOf({Given.Grid, Given.Block, Given.SharedBytes}),
                             M.Objects.summaryOf(Given.Arguments)});
    llvm::erase_if(All, [&](Term Condition) {
      return llvm::none_of(inputsOf(Condition), [&](Term Input) {
        return Used.contains(Input) || Input->Origin == InputKind::Whole;
      });
    });
  }
  if (All.size() > MaxConditions)
    L.Conditions.push_back(
        M.Objects.unknownCondition(Reason::TooComplex, "too many conditions lead to the launch",
                                   inputsOf(ArrayRef(All).drop_back(MaxConditions)).getArrayRef()));
  for (Term Condition : ArrayRef(All).take_back(MaxConditions))
    appendConjuncts(M.Terms, Condition, L.Conditions);
}

void recordLaunch(Machine &M, const CallExpr *Call) {
  Launch L;

  M.Scope.frame().Launching = true;
  Operands Given = evaluateLaunch(M, Call);
  M.Scope.frame().Launching = false;
  M.Flow.trustCalls();
  if (!M.Flow.recording() || M.Steps.spent())
    return;
  L.Site = encode(Call->getBeginLoc());

  L.Grid = shapeOf(M, Given.Grid, L.Commas);
  L.Block = shapeOf(M, Given.Block, L.Commas);
  L.SharedBytes = M.Objects.asNumber(Given.SharedBytes, LongType);
  attribute(M, Given.GridText, Given.BlockText, L);
  addConditions(M, Given, L);
  llvm::append_range(L.Loops, M.Flow.loops());
  unsigned Choices = 0;
  recordKernels(M, Given, M.Objects.asPointer(Given.Kernel).Target, std::move(L), Choices);
}

} // namespace dimcheck
