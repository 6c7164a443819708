// Intrinsics, cooperative groups and inline PTX.

#include "Compat.h"
#include "extract/Interpreter.h"
#include "model/Print.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace dimcheck {

/// The linear number of a thread in its block, or of a block in the grid.
static Term rank(Interpreter &I, Register Index, Register Size, const Expr *At) {
  Term Rank = I.readRegister(Index, NumAxes - 1, At);
  for (unsigned Axis = NumAxes - 1; Axis-- > 0;)
    Rank = I.Terms.wide(Op::Add, I.Terms.wide(Op::Mul, Rank, I.readRegister(Size, Axis, At)),
                        I.readRegister(Index, Axis, At));
  return Rank;
}

static Term volume(Interpreter &I, Register Size, const Expr *At) {
  Term Volume = I.readRegister(Size, 0, At);
  for (unsigned Axis = 1; Axis < NumAxes; ++Axis)
    Volume = I.Terms.wide(Op::Mul, Volume, I.readRegister(Size, Axis, At));
  return Volume;
}

static Term threadRank(Interpreter &I, const Expr *At) {
  return rank(I, Register::ThreadIdx, Register::BlockDim, At);
}

/// The class of the object that a member is called on, even when the member is static.
static const CXXRecordDecl *groupOf(const Invocation &Call) {
  const auto *E = dyn_cast<CallExpr>(Call.Call);
  if (!E)
    return nullptr;
  const auto *Member = dyn_cast<MemberExpr>(E->getCallee()->IgnoreParenImpCasts());
  const Expr *Object = Member ? Member->getBase() : nullptr;
  if (!Object && E->getNumArgs() == 1)
    Object = E->getArg(0);
  if (!Object)
    return dyn_cast<CXXRecordDecl>(Call.Callee->getDeclContext());
  QualType Type = Object->IgnoreParenImpCasts()->getType();
  return Type->isPointerType() ? Type->getPointeeCXXRecordDecl() : Type->getAsCXXRecordDecl();
}

static Term groupNumber(Interpreter &I, const CXXRecordDecl *Group, StringRef Name,
                        const Expr *At) {
  TermPool &Terms = I.Terms;
  bool Size = Name == "size" || Name == "num_threads" || Name == "group_size";
  if (nameOf(Group) == "thread_block") {
    if (Name == "thread_rank")
      return threadRank(I, At);
    return Size ? volume(I, Register::BlockDim, At) : nullptr;
  }
  if (nameOf(Group) == "grid_group") {
    if (Name == "block_rank")
      return rank(I, Register::BlockIdx, Register::GridDim, At);
    if (Name == "num_blocks")
      return volume(I, Register::GridDim, At);
    if (!Size && Name != "thread_rank")
      return nullptr;
    Term Before = Terms.wide(Op::Mul, groupNumber(I, Group, Size ? "num_blocks" : "block_rank", At),
                             volume(I, Register::BlockDim, At));
    return Size ? Before : Terms.wide(Op::Add, Before, threadRank(I, At));
  }
  const auto *Tile = dyn_cast_or_null<ClassTemplateSpecializationDecl>(Group);
  if (nameOf(Tile) != "thread_block_tile" ||
      Tile->getTemplateArgs()[0].getKind() != TemplateArgument::Integral)
    return nullptr;
  Term Lanes = Terms.constant(Tile->getTemplateArgs()[0].getAsIntegral().getZExtValue());
  if (Name == "thread_rank" || Name == "meta_group_rank")
    return Terms.wide(Name == "thread_rank" ? Op::Rem : Op::Div, threadRank(I, At), Lanes);
  if (Name == "meta_group_size")
    return Terms.wide(Op::Div, volume(I, Register::BlockDim, At), Lanes);
  return Size ? Lanes : nullptr;
}

static std::optional<Value> callGroup(Interpreter &I, const Invocation &Call, StringRef Name) {
  const CXXRecordDecl *Group = groupOf(Call);
  if (Term Number = groupNumber(I, Group, Name, Call.Call))
    return I.resultOf(Call.Call, Value::number(Number));
  bool Block = nameOf(Group) == "thread_block";
  if (Block || nameOf(Group) == "grid_group") {
    if (Name == "thread_index" && Block)
      return I.readRegisters(Register::ThreadIdx, Call.Call);
    if (Name == "group_index" || Name == "block_index")
      return I.readRegisters(Register::BlockIdx, Call.Call);
    if (Name == "group_dim" || Name == "dim_threads" || Name == "dim_blocks")
      return I.readRegisters(Block ? Register::BlockDim : Register::GridDim, Call.Call);
  }
  if (Name == "sync" || Name == "tiled_partition" || Name.starts_with("this_"))
    return I.resultOf(Call.Call, I.Objects.lazy(Op::Exchange, Name));
  // A group whose kind is only known at run time may be the whole grid.
  if (Name.contains("rank") || Name.contains("index"))
    I.Kernel->Reads |= OnThread;
  return std::nullopt;
}

/// The value of a PTX special register, such as "ctaid.y". Null for any that tells nothing of
/// the thread's place.
static Term ptxRegister(Interpreter &I, StringRef Name, const Expr *At) {
  static constexpr std::array<StringRef, 4> Names{"tid", "ctaid", "ntid", "nctaid"};
  for (unsigned R = 0; R < Names.size(); ++R)
    for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
      if (Name.size() == Names[R].size() + 2 && Name.starts_with(Names[R]) &&
          Name.ends_with(axisName(Axis)))
        return I.readRegister(static_cast<Register>(R), Axis, At);
  if (Name == "laneid")
    return I.Terms.wide(Op::Rem, threadRank(I, At), I.Terms.constant(32));
  if (Name.starts_with("lanemask") || Name == "warpid" || Name == "tid")
    I.Kernel->Reads |= on(Register::ThreadIdx);
  if (Name == "smid" || Name == "ctaid" || Name.contains_insensitive("cluster"))
    I.Kernel->Reads |= on(Register::BlockIdx);
  return nullptr;
}

/// A surface is taken as one array, with each coordinate in bits of its own.
static void writeSurface(Interpreter &I, const Invocation &Call, unsigned Dimensions) {
  Value &Surface = I.Answers[{0, reinterpret_cast<uintptr_t>(Call.Arguments[1].Number)}];
  if (!Surface.isPointer())
    Surface = I.Objects.pointerTo(I.Objects.buffer({Buffer::Space::Global, "surface", 0, 0}));
  Value Element = Surface;
  for (unsigned Axis = 0; Axis < Dimensions; ++Axis) {
    Term Coordinate = I.Objects.asNumber(Call.Arguments[2 + Axis], LongType);
    Element.Number = I.Terms.wide(
        Op::Add, Element.Number,
        I.Terms.wide(Op::Mul, Coordinate, I.Terms.constant(Integer(1) << (20 * Axis))));
  }
  I.recordAccess(Access::Kind::Store, Element, 1, Call.Call);
}

static std::optional<Value> callMemoryIntrinsic(Interpreter &I, const Invocation &Call,
                                                StringRef Name) {
  if (Call.Written.empty() || !Call.Arguments[0].isPointer() || Call.Written[0]->isGLValue())
    return std::nullopt;
  const Value &Pointer = Call.Arguments[0];
  QualType Element = Call.Written[0]->getType()->getPointeeType();
  if (Name.starts_with("atomic") || Name.starts_with("__nv_atomic")) {
    I.recordAccess(Access::Kind::Atomic, Pointer, sizeOf(Element, I.context()), Call.Call);
    return I.resultOf(Call.Call, I.Objects.lazy(Op::Exchange, Name, I.summaryOf(Call.Arguments)));
  }
  if (Name.size() <= 6 && Name.starts_with("__ld"))
    return I.load(Pointer, Element, Call.Call);
  if (Name.size() <= 6 && Name.starts_with("__st") && Call.Arguments.size() == 2) {
    I.store(Pointer, Call.Arguments[1], Element, Call.Call);
    return Value();
  }
  return std::nullopt;
}

std::optional<Value> callDeviceLibrary(Interpreter &I, const Invocation &Call) {
  StringRef Name = nameOf(Call.Callee);
  if (!isSystem(Call.Callee))
    return std::nullopt;
  if (libraryOf(Call.Callee) == "cooperative_groups")
    return isa<CXXConstructorDecl>(Call.Callee) ? Value() : callGroup(I, Call, Name);
  if (Name.consume_front("__nvvm_read_ptx_sreg_") || Name.consume_front("get_sreg_") ||
      Name.starts_with("__cluster"))
    if (Term T = ptxRegister(I, Name, Call.Call))
      return I.resultOf(Call.Call, Value::number(T));
  if (Name.starts_with("surf") && Name.ends_with("Dwrite") && Name.size() == 11) {
    unsigned Dimensions = Name[4] - '0';
    if (Call.Arguments.size() >= 2 + Dimensions) {
      writeSurface(I, Call, Dimensions);
      return Value();
    }
  }
  for (StringRef Collective :
       {"__shfl", "__ballot", "__any", "__all", "__match", "__reduce", "__syncthreads"})
    if (Name.starts_with(Collective))
      return I.resultOf(Call.Call, I.Objects.lazy(Op::Exchange, Name, I.summaryOf(Call.Arguments)));
  if (Name == "curand_init" && !Call.Written.empty()) {
    I.store(Call.Arguments.back(), I.Objects.lazy(Op::Data, "data"),
            Call.Written.back()->getType()->getPointeeType(), Call.Call);
    return Value();
  }
  return callMemoryIntrinsic(I, Call, Name);
}

void executeAssembly(Interpreter &I, const GCCAsmStmt *Assembly) {
  std::string Storage = compat::assemblyText(*Assembly);
  StringRef Text = Storage;
  const Expr *At = Assembly->getNumOutputs() ? Assembly->getOutputExpr(0) : nullptr;
  SmallVector<Value> Operands;
  for (const Expr *Input : Assembly->inputs()) {
    Operands.push_back(I.read(Input));
    if (Text.contains("st.") || Text.contains("atom.") || Text.contains("red."))
      I.recordAccess(Access::Kind::Escape, Operands.back(), 1, Input);
    At = At ? At : Input;
  }

  Term Special = nullptr;
  SmallVector<StringRef> Pieces;
  Text.split(Pieces, '%');
  for (StringRef Piece : llvm::drop_begin(Pieces)) {
    StringRef Name =
        Piece.take_while([](char C) { return llvm::isAlnum(C) || C == '.' || C == '_'; });
    if (Term T = I.Kernel && At ? ptxRegister(I, Name, At) : nullptr) {
      Special = T;
      Operands.push_back(Value::number(T));
    }
  }
  bool OnlyMoves = Special && Text.ltrim().starts_with("mov.") && Text.count(';') <= 1;
  for (const Expr *Output : Assembly->outputs()) {
    Value Result = OnlyMoves ? Value::number(Special)
                             : I.Objects.lazy(I.Kernel ? Op::Exchange : Op::Unknown,
                                              "assembly has no model", I.summaryOf(Operands));
    I.store(I.evaluate(Output), I.typed(Result, Output->getType()), Output->getType(), Output);
  }
}

} // namespace dimcheck
