// The library functions that mean the same on the host and on the device.

#include "extract/Interpreter.h"
#include "llvm/ADT/STLExtras.h"

using namespace clang;

namespace dimcheck {

Value argumentValue(Interpreter &I, const Invocation &Call, unsigned Index) {
  const Expr *E = Call.Written[Index];
  return E->isGLValue() ? I.load(Call.Arguments[Index], E->getType(), E) : Call.Arguments[Index];
}

static Op operationNamed(StringRef Name, size_t Arguments) {
  auto IsOneOf = [&](std::initializer_list<StringRef> Names) {
    return llvm::is_contained(Names, Name);
  };
  if (Arguments == 2) {
    if (IsOneOf({"min", "umin", "llmin", "ullmin", "fmin", "fminf"}))
      return Op::Min;
    if (IsOneOf({"max", "umax", "llmax", "ullmax", "fmax", "fmaxf"}))
      return Op::Max;
    if (IsOneOf({"__mul24", "__umul24"}))
      return Op::Mul;
    if (IsOneOf({"ceil_div", "DivideAndRoundUp"}))
      return Op::Div;
  } else if (Arguments == 1) {
    if (IsOneOf({"ceil", "ceilf"}))
      return Op::Ceil;
    if (IsOneOf({"floor", "floorf"}))
      return Op::Floor;
    if (IsOneOf({"sqrt", "sqrtf"}))
      return Op::Sqrt;
  }
  return Op::Unknown;
}

static std::optional<Value> callArithmetic(Interpreter &I, const Invocation &Call, StringRef Name) {
  std::optional<NumberType> Type = numberType(Call.Call->getType(), I.context());
  bool Clamps = Name == "clamp" && Call.Written.size() == 3;
  bool Absolute = Name == "abs" && Call.Written.size() == 1;
  bool Rounds = llvm::is_contained(
                    {"round", "roundf", "lround", "lroundf", "llround", "rint", "rintf"}, Name) &&
                Call.Written.size() == 1;
  Op Kind = Rounds ? Op::Floor : operationNamed(Name, Call.Written.size());
  if (!Type || (Kind == Op::Unknown && !Clamps && !Absolute) || (I.Kernel && Type->Float))
    return std::nullopt;
  SmallVector<Term, 3> Numbers;
  Term Divisor = nullptr;
  for (unsigned Index = 0; Index < Call.Written.size(); ++Index) {
    Value V = argumentValue(I, Call, Index);
    if (!V.isNumber())
      return std::nullopt;
    if (Rounds && V.Number->Type.Float)
      V.Number = I.combine(Op::Add, V.Number, I.Terms.real(0.5, V.Number->Type));
    Numbers.push_back(I.convert(V.Number, *Type));
    Divisor = Divisor ? Divisor : V.From.Divisor;
  }

  TermPool &Terms = I.Terms;
  Term Result = Numbers[0];
  if (Clamps) {
    Result = Terms.binary(Op::Min, Terms.binary(Op::Max, Result, Numbers[1]), Numbers[2]);
  } else if (Absolute) {
    Result = Terms.binary(Op::Max, Result, Terms.binary(Op::Sub, Terms.constant(0, *Type), Result));
  } else if (Kind == Op::Div) {
    Divisor = Numbers[1];
    Term Spare = Terms.binary(Op::Sub, Divisor, Terms.constant(1));
    Result = Terms.binary(Op::Div, Terms.binary(Op::Add, Result, Spare), Divisor);
  } else if (Numbers.size() == 2) {
    Result = Terms.binary(Kind, Result, Numbers[1]);
  } else if (Type->Float) {
    Result = Terms.unary(Kind, Result);
  }
  Value V = Value::number(Result);
  V.From.Divisor = Divisor;
  return I.resultOf(Call.Call, V);
}

/// min() or max() of a list in braces.
static std::optional<Value> extremeOf(Interpreter &I, const Invocation &Call, Op Kind) {
  Value Data = I.Objects.field(Call.Arguments[0], "#data");
  Value List = Data.isPointer() ? I.Objects.read(Data.Target) : Value();
  std::optional<NumberType> Type = numberType(Call.Call->getType(), I.context());
  if (!List.Fields || !Type || Type->Float)
    return std::nullopt;
  Term Result = nullptr;
  for (const auto &Entry : *List.Fields) {
    Term Next = I.Objects.asNumber(Entry.second, *Type);
    Result = Result ? I.Terms.binary(Kind, Result, Next) : Next;
  }
  return Value::number(Result);
}

std::optional<Value> callStandardLibrary(Interpreter &I, const Invocation &Call) {
  StringRef Name = nameOf(Call.Callee);
  Name.consume_front("__builtin_");
  size_t Count = Call.Written.size();
  if (!isSystem(Call.Callee) || Call.This.isPointer())
    return std::nullopt;
  if (std::optional<Value> Result = callArithmetic(I, Call, Name))
    return Result;
  if (Name == "expect" ||
      (Count == 1 &&
       llvm::is_contained({"move", "forward", "addressof", "as_const", "raw_pointer_cast"}, Name)))
    return Call.Arguments[0];
  if (Name == "div" && Count == 2) {
    Term Dividend = I.Objects.asNumber(Call.Arguments[0], LongType);
    Term Divisor = I.Objects.asNumber(Call.Arguments[1], LongType);
    return Value::record({{"quot", Value::number(I.Terms.binary(Op::Div, Dividend, Divisor))},
                          {"rem", Value::number(I.Terms.binary(Op::Rem, Dividend, Divisor))}});
  }
  if ((Name == "min" || Name == "max") && Count == 1)
    return extremeOf(I, Call, Name == "min" ? Op::Min : Op::Max);
  if (Name == "__umulhi" && Count == 2) {
    static constexpr NumberType Wide{64, false, false};
    Term Product = I.Terms.binary(Op::Mul, I.Objects.asNumber(Call.Arguments[0], Wide),
                                  I.Objects.asNumber(Call.Arguments[1], Wide));
    return I.resultOf(Call.Call,
                      Value::number(I.Terms.binary(Op::Shr, Product, I.Terms.constant(32))));
  }
  if (Name == "swap" && Count == 2) {
    Value First = argumentValue(I, Call, 0);
    I.store(Call.Arguments[0], argumentValue(I, Call, 1), Call.Written[0]->getType(), Call.Call);
    I.store(Call.Arguments[1], First, Call.Written[0]->getType(), Call.Call);
    return Value();
  }
  // make_int2, make_cudaExtent, make_pair and their kin list the members in order.
  if (const RecordDecl *Record = Call.Call->getType()->getAsRecordDecl();
      Record && Name.starts_with("make_") && Count > 0 &&
      static_cast<size_t>(std::distance(Record->field_begin(), Record->field_end())) == Count) {
    Members Fields;
    for (const FieldDecl *Field : Record->fields())
      Fields.emplace_back(keyOf(Field, I.Terms), argumentValue(I, Call, Fields.size()));
    return Value::record(std::move(Fields));
  }
  if (Call.Callee->isConstexpr())
    if (std::optional<Integer> Constant = constantValue(Call.Call, I.context()))
      return I.resultOf(Call.Call, Value::number(I.Terms.constant(*Constant)));
  return std::nullopt;
}

} // namespace dimcheck
