// Turns a launch that the host evaluation reaches into a Launch.

#include "extract/Interpreter.h"
#include "model/Print.h"
#include "model/Traversal.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/Sequence.h"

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
};

} // namespace

static Value pointee(Interpreter &I, const Value &Pointer) {
  const Region *Found = I.Objects.locate(I.Objects.asPointer(Pointer), 1);
  return Found ? I.Objects.read(Found) : I.Objects.unknown("a pointer cannot be followed");
}

static Operands evaluateLaunch(Interpreter &I, const CallExpr *Call) {
  Operands Result;
  LaunchForm Form = launchForm(Call);
  Result.Kernel = I.read(kernelOperand(Call));
  ArrayRef<const Expr *> Written(Call->getArgs(), Call->getNumArgs());
  if (Form == LaunchForm::Chevrons) {
    if (ArrayRef<const Expr *> Config = configurationOf(Call); !Config.empty()) {
      Result.GridText = Config[0];
      Result.BlockText = Config[1];
      Result.SharedBytes = Config.size() > 2 ? I.read(Config[2]) : I.Objects.zero();
    }
  } else if (Form == LaunchForm::ArgumentArray) {
    Result.GridText = Written[1];
    Result.BlockText = Written[2];
    Result.ArgumentArray = I.read(Written[3]);
    Result.SharedBytes = I.read(Written[4]);
    Written = {};
  } else {
    Value Config = pointee(I, I.read(Written[0]));
    Result.Grid = I.Objects.field(Config, "gridDim");
    Result.Block = I.Objects.field(Config, "blockDim");
    Result.SharedBytes = I.Objects.field(Config, "dynamicSmemBytes");
    if (Form == LaunchForm::ConfigAndArray)
      Result.ArgumentArray = I.read(Written[2]);
    Written = Written.drop_front(Form == LaunchForm::Config ? 2 : 3);
  }
  if (Result.GridText) {
    Result.Grid = I.read(Result.GridText);
    Result.Block = I.read(Result.BlockText);
  }
  for (const Expr *Argument : Written)
    Result.Arguments.push_back(I.read(Argument));
  return Result;
}

static void offerRoundUp(Interpreter &I, const Provenance &From, Dimension &D) {
  const BinaryOperator *Division = From.Division;
  if (!Division || From.Dividend->Type.Float || Division->getOperatorLoc().isMacroID() ||
      Division->getRHS()->HasSideEffects(I.context()) || Division->isCompoundAssignmentOp())
    return;
  CharSourceRange Range = fileRange(Division->getLHS(), I.context());
  if (Range.isInvalid())
    return;
  Term Spare = I.Terms.binary(Op::Sub, From.Divisor, I.Terms.constant(1));
  D.RoundedUp = I.Terms.cast(
      I.Terms.binary(Op::Div, I.Terms.binary(Op::Add, From.Dividend, Spare), From.Divisor),
      UnsignedType);
  std::string Added = isa<IntegerLiteral>(Division->getRHS()->IgnoreImpCasts()) &&
                              Division->getRHS()->getBeginLoc().isFileID()
                          ? toString(Spare)
                          : textOf(Division->getRHS(), I.context()) + " - 1";
  D.RoundUp = {encode(Range.getBegin()), encode(Range.getEnd()),
               "(" + textOf(Division->getLHS(), I.context()) + " + " + Added + ")"};
}

/// The extent of \p V on \p Axis, whether it is a dim3 or an integer that converts to one.
static Value extentOf(Interpreter &I, const Value &V, unsigned Axis) {
  if (!V.isNumber())
    return I.Objects.field(V, axisName(Axis));
  return Axis == 0 ? V : Value::number(I.Terms.constant(1, UnsignedType));
}

static Shape shapeOf(Interpreter &I, const Value &V, SmallVectorImpl<Location> &Commas) {
  Shape Result;
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
    Value Extent = extentOf(I, V, Axis);
    Dimension &D = Result.Axes[Axis];
    D.Size = I.Objects.asNumber(Extent, UnsignedType);
    D.Given = Extent.isLazy() && D.Size->Kind == Op::Input;
    D.Chosen = Extent.From.Chosen;
    D.Divisor = Extent.From.Divisor;
    offerRoundUp(I, Extent.From, D);
    for (const CommaChain *Comma = Extent.From.Commas; Comma; Comma = Comma->Next)
      if (Location Loc = encode(Comma->Item->getOperatorLoc()); !llvm::is_contained(Commas, Loc))
        Commas.push_back(Loc);
  }
  return Result;
}

static bool hasShape(Interpreter &I, const Value &V, const Shape &S) {
  return llvm::all_of(llvm::seq(NumAxes), [&](unsigned Axis) {
    return I.Objects.asNumber(extentOf(I, V, Axis), UnsignedType) == S[Axis];
  });
}

/// Whether an argument of the call to \p Wrapper is, or points to, an object with both shapes of \p
/// L.
static bool passedTogether(Interpreter &I, const Frame &Wrapper, const Launch &L) {
  return llvm::any_of(Wrapper.Call->Arguments, [&](const Value &Passed) {
    Value Object = Passed.isPointer() ? I.Objects.read(Passed.Target) : Passed;
    auto Holds = [&](const Shape &S) {
      return llvm::any_of(*Object.Fields, [&](const auto &Member) {
        return Member.second.Fields && hasShape(I, Member.second, S);
      });
    };
    return Object.Fields && Holds(L.Grid) && Holds(L.Block);
  });
}

/// Whether \p Size, in the body of a function, may take its value from \p Parameter.
static bool mayComeFrom(const Expr *Size, const ParmVarDecl *Parameter) {
  llvm::SmallSetVector<const Stmt *, 16> Parts;
  Parts.insert(Size);
  for (size_t Next = 0; Next != Parts.size(); ++Next) {
    const Stmt *Part = Parts[Next];
    if (!Part)
      continue;
    const auto *Ref = dyn_cast<DeclRefExpr>(Part);
    const auto *Variable = Ref ? dyn_cast<VarDecl>(Ref->getDecl()) : nullptr;
    if (Variable == Parameter || isa<CXXThisExpr>(Part))
      return true;
    if (Variable && !isa<ParmVarDecl>(Variable)) {
      // A variable that is declared without a value is assigned one elsewhere.
      const Expr *Init = Variable->getAnyInitializer();
      if (!Init || Init->getSourceRange() == SourceRange(Variable->getLocation()))
        return true;
      Parts.insert(Init);
    }
    Parts.insert(Part->child_begin(), Part->child_end());
  }
  return false;
}

/// The argument of the call to \p Wrapper, other than \p Except, that gives \p S its value. \p Size
/// is how the wrapper writes \p S, if it does.
static const Expr *passedAs(Interpreter &I, const Frame &Wrapper, const Shape &S, const Expr *Size,
                            const Expr *Except) {
  for (auto [Parameter, Argument, Passed] :
       llvm::zip(Wrapper.Function->parameters(), Wrapper.Call->Written, Wrapper.Call->Arguments)) {
    if (Argument == Except || Argument->isDefaultArgument() ||
        !(isDim3(Argument->getType()) || Argument->getType()->isIntegerType()))
      continue;
    Value V = Argument->isGLValue() ? I.load(Passed, Argument->getType(), Argument) : Passed;
    if (hasShape(I, V, S) && (!Size || mayComeFrom(Size, Parameter)))
      return Argument;
  }
  return nullptr;
}

static StringRef variableName(Interpreter &I, const Expr *E) {
  E = E ? written(E) : nullptr;
  return isa_and_nonnull<DeclRefExpr, MemberExpr>(E) ? I.Terms.save(textOf(E, I.context())) : "";
}

/// Finds the code that chose the shape, which is the caller of any wrapper that passes it on.
static void attribute(Interpreter &I, const Expr *Grid, const Expr *Block, Launch &L) {
  L.Reported = L.Site;
  const Frame *F = I.Current;
  for (; F->Caller && F->Call->Call; F = F->Caller) {
    const Expr *OuterGrid = passedAs(I, *F, L.Grid, Grid, nullptr);
    const Expr *OuterBlock = OuterGrid ? passedAs(I, *F, L.Block, Block, OuterGrid) : nullptr;
    if (!OuterBlock && !passedTogether(I, *F, L))
      break;
    Grid = OuterBlock ? OuterGrid : nullptr;
    Block = OuterBlock;
    L.Reported = encode(F->Call->Call->getBeginLoc());
  }
  for (; F->Caller && F->Call->Call; F = F->Caller)
    L.Callers.push_back(encode(F->Call->Call->getBeginLoc()));
  L.Grid.Name = variableName(I, Grid);
  L.Block.Name = variableName(I, Block);
  if (!Grid)
    return;
  CharSourceRange First = fileRange(Grid, I.context());
  CharSourceRange Second = fileRange(Block, I.context());
  if (First.isValid() && Second.isValid() && First.getBegin() != Second.getBegin())
    L.Exchange = {{encode(First.getBegin()), encode(First.getEnd()), textOf(Block, I.context())},
                  {encode(Second.getBegin()), encode(Second.getEnd()), textOf(Grid, I.context())}};
}

static Value argumentAt(Interpreter &I, const Operands &Given, unsigned Index) {
  if (!Given.ArgumentArray.isPointer())
    return Index < Given.Arguments.size() ? Given.Arguments[Index] : Value();
  Region *Array = Given.ArgumentArray.Target;
  if (!Array->IsArray)
    return pointee(I, Index == 0 ? I.Objects.read(Array) : Value());
  Value Elements = I.Objects.read(Array);
  if (!Elements.Fields)
    return I.Objects.unknown("the kernel's arguments are packed out of sight");
  return pointee(I, I.Objects.field(Elements, I.Objects.indexKey(Index)));
}

static void bindArguments(Interpreter &I, const Operands &Given, const KernelInterface &Kernel,
                          Launch &L) {
  for (const ParameterSlot &Slot : Kernel.Slots) {
    Value V = argumentAt(I, Given, Slot.Parameter);
    for (StringRef Key : Slot.Keys)
      V = I.Objects.field(V, Key);
    if (Slot.Number) {
      Term Number = V.isNumber() ? I.Terms.cast(V.Number, Slot.Number->Type)
                                 : I.Objects.asNumber(V, Slot.Number->Type);
      L.Arguments[Slot.Number] = Number;
      I.notePosition(Number);
    }
    if (!Slot.Pointee)
      continue;
    Value Pointer = I.Objects.asPointer(V);
    const Region *Object = Pointer.Target;
    L.Arguments[Slot.NonNull] = Pointer.NonNull;
    L.Buffers[Slot.Pointee] = {Object->Bytes ? I.Terms.wide(Op::Sub, Object->Bytes, Pointer.Number)
                                             : nullptr,
                               Object->Allocated};
  }
}

static bool isOneBlock(const Launch &L) {
  return llvm::all_of(L.Grid.sizes(), [](Term Size) { return Size->is(1); });
}

static bool isPrefix(ArrayRef<Term> Part, ArrayRef<Term> Whole) {
  return Part == Whole.take_front(Part.size());
}

/// Records \p L once for each kernel that \p Target may be.
static void recordKernels(Interpreter &I, const Operands &Given, const Region *Target, Launch L,
                          unsigned &Choices) {
  static constexpr unsigned MaxChoices = 32;
  if (Target->Condition && ++Choices <= MaxChoices) {
    Launch Other = L;
    appendConjuncts(I.Terms, Target->Condition, L.Conditions);
    appendConjuncts(I.Terms, I.Terms.negation(Target->Condition), Other.Conditions);
    recordKernels(I, Given, Target->Choices[0], std::move(L), Choices);
    recordKernels(I, Given, Target->Choices[1], std::move(Other), Choices);
    return;
  }
  const KernelInterface &Kernel = I.File.kernel(Target->Function);
  // A kernel has a budget of its own.
  I.TermsCounted = I.Terms.size();
  L.Kernel = Kernel.Summary;
  bindArguments(I, Given, Kernel, L);
  L.OwnEnd = I.Positions->size();
  static constexpr size_t LookBack = 8;
  for (Launch &Earlier : MutableArrayRef(*I.Launches).take_back(LookBack))
    Earlier.WarmsUp |= Earlier.Positions == L.Positions && Earlier.Kernel == L.Kernel &&
                       isOneBlock(Earlier) && !isOneBlock(L) && Earlier.Arguments == L.Arguments &&
                       isPrefix(Earlier.Conditions, L.Conditions);
  I.Launches->push_back(std::move(L));
}

void recordLaunch(Interpreter &I, const CallExpr *Call) {
  static constexpr size_t MaxConditions = 400;
  Launch L;
  L.OwnBegin = I.Positions->size();
  Operands Given = evaluateLaunch(I, Call);
  if (!I.recording())
    return;
  L.Site = encode(Call->getBeginLoc());
  L.Positions = I.Positions;
  L.Grid = shapeOf(I, Given.Grid, L.Commas);
  L.Block = shapeOf(I, Given.Block, L.Commas);
  L.SharedBytes = I.Objects.asNumber(Given.SharedBytes, LongType);
  attribute(I, Given.GridText, Given.BlockText, L);
  if (I.Flow.conditions().size() > MaxConditions)
    L.Unmodelled = {Reason::TooComplex, "too many conditions lead to the launch", 0};
  else
    for (const Guard &G : I.Flow.conditions())
      appendConjuncts(I.Terms, G.Condition, L.Conditions);
  unsigned Choices = 0;
  recordKernels(I, Given, I.Objects.asPointer(Given.Kernel).Target, std::move(L), Choices);
}

} // namespace dimcheck
