// CUDA's built-in device functions.

#include "extract/libraries/Libraries.h"
#include "model/Traversal.h"

using namespace clang;

namespace dimcheck {

static constexpr Integer WarpSize = 32;

void barrier(Machine &M, StringRef Name) {
  Collective Wait;
  Wait.Name = Name;
  M.Kernel->collective(std::move(Wait));
}

/// Whether \p T counts the lanes of a warp one by one, from a multiple of the warp's size.
static bool countsLanes(Term T) {
  T = withoutCasts(T);
  if (T->Kind != Op::Add)
    return T->Kind == Op::Register && T->uses(on(Register::ThreadIdx, 0));
  auto Aligned = [](Term Part) {
    return !Part->reaches(on(Register::ThreadIdx, 0)) &&
           (Part->isConstant() ? Part->Value % WarpSize == 0 : withoutCasts(Part)->Kind == Op::Mul);
  };
  return (Aligned(T->lhs()) && countsLanes(T->rhs())) ||
         (Aligned(T->rhs()) && countsLanes(T->lhs()));
}

/// Whether all lanes of a warp have the same \p Root, given that the block's rows are whole warps.
static bool isUniformInWarp(Term Root) {
  bool Uniform = !Root->reaches(OnExchange | OnUnknown);
  walk(Root, [&](Term T) {
    if (!Uniform || !T->reaches(on(Register::ThreadIdx, 0)))
      return false;
    Uniform = T->Kind != Op::Register;
    Integer By = !T->isLeaf() && T->rhs() && T->rhs()->isConstant() ? T->rhs()->Value : 1;
    bool DropsLane = T->Kind == Op::Shr
                         ? By >= 5
                         : (T->Kind == Op::Div || T->Kind == Op::BitAnd) && By % WarpSize == 0;
    return !(DropsLane && countsLanes(T->lhs()));
  });
  return Uniform;
}

static Term sourceLane(TermPool &Terms, StringRef Name, Term Operand, Term Width) {
  Term Lane = Terms.wide(Op::Rem, threadRank(Terms), Terms.constant(WarpSize));
  Term Place = Width->is(WarpSize) ? Lane : Terms.wide(Op::Rem, Lane, Width);
  if (Name.contains("_up"))
    return Terms.select(Terms.wide(Op::Less, Place, Operand), Lane,
                        Terms.wide(Op::Sub, Lane, Operand));
  if (Name.contains("_down"))
    return Terms.select(Terms.wide(Op::Less, Terms.wide(Op::Add, Place, Operand), Width),
                        Terms.wide(Op::Add, Lane, Operand), Lane);
  if (Name.contains("_xor"))
    return Terms.wide(Op::BitXor, Lane, Operand);
  return Terms.wide(Op::Add, Terms.wide(Op::Sub, Lane, Place),
                    Terms.wide(Op::BitAnd, Operand, Terms.wide(Op::Sub, Width, Terms.constant(1))));
}

Value shuffle(Machine &M, const Invocation &Call, Term Mask, const Value &Sent, Term Operand,
              Term Width) {
  StringRef Name = nameOf(Call.Callee);
  if (Sent.isNumber() && !Sent.Number->Type.Float && Sent.Number->uses(OnThread) &&
      isUniformInWarp(Sent.Number))
    return resultOf(M, Call.Call, Sent);
  Value Result = resultOf(
      M, Call.Call,
      M.Objects.lazy(Op::Exchange, Name, M.Objects.summaryOf({Sent, Value::number(Operand)})));
  Collective Shuffle;
  Shuffle.How = Collective::Kind::Shuffle;
  Shuffle.Name = Name;
  Shuffle.Mask = M.Terms.cast(Mask ? Mask : M.Terms.constant(-1), UnsignedType);
  Shuffle.SourceLane = sourceLane(M.Terms, Name, Operand, Width);
  Shuffle.Result = Result.isNumber() ? Result.Number : M.Terms.leaf(Op::Exchange, IntType, Name);
  M.Kernel->collective(std::move(Shuffle));
  return Result;
}

static Meaning shuffleInWarp(Machine &M, const Invocation &Call) {
  unsigned First = nameOf(Call.Callee).ends_with("_sync");
  if (Call.Written.size() < First + 2)
    return std::nullopt;
  Term Width = Call.Written.size() > First + 2 ? numberArgument(M, Call, First + 2)
                                               : M.Terms.constant(WarpSize);
  return shuffle(M, Call, First ? numberArgument(M, Call, 0) : nullptr,
                 argumentValue(M, Call, First), numberArgument(M, Call, First + 1), Width);
}

static Meaning exchange(Machine &M, const Invocation &Call) {
  return resultOf(
      M, Call.Call,
      M.Objects.lazy(Op::Exchange, nameOf(Call.Callee), M.Objects.summaryOf(Call.Arguments)));
}

static Meaning synchronise(Machine &M, const Invocation &Call) {
  barrier(M, nameOf(Call.Callee));
  return exchange(M, Call);
}

static Meaning trap(Machine &M, const Invocation &) {
  require(M, M.Terms.boolean(false));
  return Value();
}

/// A texture or surface is taken as one array, with each coordinate in bits of its own.
static void accessImage(Machine &M, const Invocation &Call, Access::Kind How, unsigned Handle) {
  StringRef Name = nameOf(Call.Callee);
  unsigned Dimensions = (Name.contains("3D")   ? 3
                         : Name.contains("2D") ? 2
                                               : 1) +
                        Name.contains("Layered");
  if (Call.Written.size() <= Handle + Dimensions)
    return;
  const Value &Image = Call.Arguments[Handle];
  Value Element = M.Known.ask(Question(&WarpSize).add(Image.Number).add(Image.Target), [&] {
    return M.Objects.pointerTo(
        M.Objects.buffer({Buffer::Space::Global, Name.starts_with("tex") ? "texture" : "surface"}));
  });
  for (unsigned Axis = 0; Axis < Dimensions; ++Axis) {
    Value Coordinate = argumentValue(M, Call, Handle + 1 + Axis);
    Term Index = Coordinate.isNumber() ? convert(M, Coordinate.Number, LongType)
                                       : M.Objects.asNumber(Coordinate, LongType);
    Element.Number =
        M.Terms.wide(Op::Add, Element.Number,
                     M.Terms.wide(Op::Mul, Index, M.Terms.constant(Integer(1) << (20 * Axis))));
  }
  M.Kernel->access(How, Element, 1, Call.Call,
                   How == Access::Kind::Store ? M.Objects.summaryOf(Call.Arguments[0]) : nullptr);
}

static Meaning useImage(Machine &M, const Invocation &Call) {
  bool Writes = nameOf(Call.Callee).ends_with("write");
  bool HasOutput = !Writes && Call.Written[0]->getType()->isPointerType();
  accessImage(M, Call, Writes ? Access::Kind::Store : Access::Kind::Load, Writes || HasOutput);
  Value Result = M.Objects.untracked(M.Objects.summaryOf(Call.Arguments));
  if (HasOutput)
    store(M, Call.Arguments[0], Result, Call.Written[0]->getType()->getPointeeType(), Call.Call);
  return resultOf(M, Call.Call, Result);
}

/// The type that argument \p Index points to. Null if it is no pointer.
static QualType pointeeOf(const Invocation &Call, unsigned Index) {
  return Call.Written[Index]->isGLValue() ? QualType()
                                          : Call.Written[Index]->getType()->getPointeeType();
}

static Meaning atomic(Machine &M, const Invocation &Call) {
  if (pointeeOf(Call, 0).isNull())
    return std::nullopt;
  M.Kernel->atomic(nameOf(Call.Callee), Call.Arguments[0],
                   sizeOf(pointeeOf(Call, 0), M.At.context()), Call.Call,
                   M.Objects.summaryOf(ArrayRef(Call.Arguments).drop_front()));
  return exchange(M, Call);
}

static Meaning loadWithHint(Machine &M, const Invocation &Call) {
  return pointeeOf(Call, 0).isNull()
             ? std::nullopt
             : Meaning(load(M, Call.Arguments[0], pointeeOf(Call, 0), Call.Call));
}

static Meaning storeWithHint(Machine &M, const Invocation &Call) {
  if (pointeeOf(Call, 0).isNull())
    return std::nullopt;
  store(M, Call.Arguments[0], Call.Arguments[1], pointeeOf(Call, 0), Call.Call);
  return Value();
}

static Meaning seed(Machine &M, const Invocation &Call) {
  store(M, Call.Arguments.back(), M.Objects.untracked(nullptr),
        pointeeOf(Call, Call.Written.size() - 1), Call.Call);
  return Value();
}

/// memcpy, memset and their kin, whose third argument counts bytes.
static Meaning copyBytes(Machine &M, const Invocation &Call) {
  Term Bytes = numberArgument(M, Call, 2);
  if (pointeeOf(Call, 0).isNull() || !Bytes->isConstant() || Bytes->Value <= 0)
    return std::nullopt;
  const Value &From = Call.Arguments[1];
  M.Kernel->access(Access::Kind::Load, From, Bytes->Value, Call.Call);
  M.Kernel->access(Access::Kind::Store, Call.Arguments[0], Bytes->Value, Call.Call,
                   M.Objects.contentsOf(From));
  M.Objects.forgetPointees(Call.Arguments[0], M.Objects.untracked(M.Objects.summaryOf(From)));
  return Call.Arguments[0];
}

static Meaning loadMatrix(Machine &M, const Invocation &Call) {
  M.Kernel->noteReads(on(Register::ThreadIdx));
  M.Kernel->access(Access::Kind::Load, Call.Arguments[1],
                   sizeOf(pointeeOf(Call, 1), M.At.context()), Call.Call);
  M.Objects.forgetPointees(Call.Arguments[0], M.Objects.untracked(Call.Arguments[1].Number));
  return Value();
}

static Meaning print(Machine &M, const Invocation &Call) {
  return resultOf(M, Call.Call, M.Objects.untracked(nullptr));
}

Meaning callIntrinsic(Machine &M, const Invocation &Call) {
  static constexpr Model Table[] = {
      {"__syncthreads*", 0, synchronise},
      {"__shfl*", 2, shuffleInWarp},
      {"__ballot*", 1, exchange},
      {"__any*", 1, exchange},
      {"__all*", 1, exchange},
      {"__match*", 1, exchange},
      {"__reduce*", 1, exchange},
      {"__trap", 0, trap},
      {"__assert*", 1, trap},
      {"atomic*", 1, atomic},
      {"__nv_atomic*", 1, atomic},
      {"__ld*", 1, loadWithHint},
      {"__st*", 2, storeWithHint},
      {"tex*", 2, useImage},
      {"surf*", 2, useImage},
      {"memcpy", 3, copyBytes},
      {"memmove", 3, copyBytes},
      {"memset", 3, copyBytes},
      {"__pipeline_memcpy_async", 3, copyBytes},
      {"load_matrix_sync", 2, loadMatrix},
      {"curand_init", 2, seed},
      {"printf", 1, print},
  };
  if (Call.This.isPointer())
    return std::nullopt;
  if (StringRef Name = nameOf(Call.Callee); Name.consume_front("__nvvm_read_ptx_sreg_") ||
                                            Name.consume_front("get_sreg_") ||
                                            Name.starts_with("__cluster"))
    if (Term T = ptxRegister(M, Name))
      return numberResult(M, Call, T);
  return applyModel(Table, M, Call);
}

} // namespace dimcheck
