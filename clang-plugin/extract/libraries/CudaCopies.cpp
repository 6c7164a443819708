// The CUDA runtime calls that carry a size between the host and the device.

#include "extract/libraries/Libraries.h"

using namespace clang;

namespace dimcheck {

/// What argument \p Index points to, before its conversion to `void *`.
static QualType pointeeOf(const Invocation &Call, unsigned Index) {
  return Call.Written[Index]
      ->IgnoreParenCasts()
      ->getType()
      ->getPointeeOrArrayElementType()
      ->getCanonicalTypeInternal();
}

/// Gives a new value to the host variable that \p Call fills whole, and returns that. None if it
/// fills anything else.
static Value download(Machine &M, const Invocation &Call) {
  const Value &To = Call.Arguments[0];
  QualType Type = pointeeOf(Call, 0);
  if (!To.isPointer() || To.Target->IsArray || !To.Number->is(0) ||
      !numberArgument(M, Call, 2)->is(sizeOf(Type, M.At.context())))
    return {};
  Value Read = M.Objects.lazy(Op::Input, To.Target->Name);
  M.Host->Downloaded.insert(Read.Rest->Owner);
  M.Objects.write(To.Target, typed(M, Read, Type));
  return M.Objects.read(To.Target);
}

/// The host value that argument \p Index points to, as an array. None if it can hold no size.
static Value copiedFrom(Machine &M, const Invocation &Call, unsigned Index) {
  const Value &From = Call.Arguments[Index];
  if (!From.isPointer() || !From.Number->is(0) || From.Target->Bytes)
    return {};
  QualType Element = pointeeOf(Call, Index);
  Value Contents = M.Objects.read(From.Target);
  if (!From.Target->IsArray)
    return Value::record({{"[0]", Contents}});
  if (Element->isRealFloatingType())
    return {};
  if (Contents.Fields || !From.Target->Identity)
    return Contents;
  return Element->isRecordType() ? Value::record({{"[0]", M.Objects.field(Contents, "[0]")}})
                                 : Value();
}

static Meaning setBytes(Machine &M, const Invocation &Call) {
  M.Host->touch(Call.Arguments[0], numberArgument(M, Call, 2), M.At.here());
  return std::nullopt;
}

static Meaning copyBytes(Machine &M, const Invocation &Call) {
  M.Host->touch(Call.Arguments[1], numberArgument(M, Call, 2), M.At.here());
  setBytes(M, Call);
  const Value &To = Call.Arguments[0], &From = Call.Arguments[1];
  // The kernels that follow find there the count that the host has read.
  if (From.isPointer() && From.Target->Identity && From.Number->is(0) &&
      pointeeOf(Call, 0)->isIntegerType()) {
    if (Value Count = download(M, Call); Count.isNumber()) {
      M.Objects.write(M.Objects.child(From.Target, "[0]"), Count);
      return success(M, Call);
    }
  }
  Value Copy =
      To.isPointer() && To.Target->Identity && To.Number->is(0) ? copiedFrom(M, Call, 1) : Value();
  if (!Copy.Fields)
    return std::nullopt;
  M.Host->use(To, numberArgument(M, Call, 2));
  M.Objects.write(To.Target, Value::record(*Copy.Fields, M.Objects.read(To.Target).Rest));
  return success(M, Call);
}

static Region *mirrorOf(Machine &M, const Decl *Symbol) {
  return M.Known
      .ask(Question(Symbol->getCanonicalDecl()),
           [&] {
             Value Mirror = M.Objects.temporary({});
             Mirror.Target->Preexisting = true;
             return Mirror;
           })
      .Target;
}

Value copiedToSymbol(Machine &M, const VarDecl *Symbol) {
  return M.Objects.read(mirrorOf(M, Symbol));
}

void forgetSymbol(Machine &M, const Decl *Symbol) {
  M.Objects.write(mirrorOf(M, Symbol), M.Objects.lazy(Op::Data, "data"));
}

/// What \p Symbol holds after a copy from an array of integers, if it is such an array or a vector
/// of them. None otherwise.
static Value copiedIntegers(Machine &M, const Invocation &Call, const VarDecl *Symbol) {
  static constexpr Integer MaxCopied = 8;
  const Value &From = Call.Arguments[1];
  const ASTContext &Context = M.At.context();
  QualType Element = pointeeOf(Call, 1);
  Term Bytes = numberArgument(M, Call, 2);
  if (!From.isPointer() || !From.Target->IsArray || !From.Number->is(0) ||
      !Element->isIntegerType() || !Bytes->isConstant())
    return {};
  SmallVector<std::pair<StringRef, QualType>> Parts;
  if (const ArrayType *Array = Context.getAsArrayType(Symbol->getType()))
    for (Integer Index = 0; Index < MaxCopied; ++Index)
      Parts.emplace_back(M.Objects.indexKey(Index), Array->getElementType());
  else if (const RecordDecl *Vector = Symbol->getType()->getAsRecordDecl())
    for (const FieldDecl *Field : Vector->fields())
      Parts.emplace_back(keyOf(Field, M.Terms), Field->getType());
  Integer Each = sizeOf(Element, Context);
  Members Fields;
  for (auto [Key, Type] : Parts) {
    Integer Index = Fields.size();
    if (!Type->isIntegerType() || sizeOf(Type, Context) != Each || Index * Each >= Bytes->Value)
      break;
    Fields.emplace_back(Key,
                        M.Objects.field(M.Objects.read(From.Target), M.Objects.indexKey(Index)));
  }
  return Fields.empty() ? Value() : Value::record(std::move(Fields));
}

static Meaning copyToSymbol(Machine &M, const Invocation &Call) {
  const VarDecl *Symbol = symbolOf(Call.Written[0]);
  if (!Symbol)
    return std::nullopt;
  Value Copy;
  if (Call.Written.size() < 4 || numberArgument(M, Call, 3)->is(0)) {
    bool IsArray = Symbol->getType()->isArrayType();
    Copy = copiedFrom(M, Call, 1);
    if (Value Integers = IsArray && Copy.Fields ? Value() : copiedIntegers(M, Call, Symbol);
        Integers.Fields)
      Copy = Integers;
    else if (!IsArray)
      Copy = M.Objects.field(Copy, "[0]");
  }
  M.Objects.write(mirrorOf(M, Symbol), Copy);
  return success(M, Call);
}

/// The kernels that follow find in the symbol what the host has read from it.
static Meaning copyFromSymbol(Machine &M, const Invocation &Call) {
  const VarDecl *Symbol = symbolOf(Call.Written[1]);
  if (!Symbol || (Call.Written.size() > 3 && !numberArgument(M, Call, 3)->is(0)) ||
      !M.At.context().hasSameUnqualifiedType(pointeeOf(Call, 0), Symbol->getType()))
    return std::nullopt;
  Value Read = download(M, Call);
  if (Read.Is == Value::Kind::None)
    return std::nullopt;
  M.Objects.write(mirrorOf(M, Symbol), Read);
  return success(M, Call);
}

Meaning callCudaCopy(Machine &M, const Invocation &Call) {
  static constexpr Model Table[] = {
      {"cudaMemset", 3, setBytes},
      {"cudaMemsetAsync", 3, setBytes},
      {"cudaMemcpy", 3, copyBytes},
      {"cudaMemcpyAsync", 3, copyBytes},
      {"cudaMemcpyToSymbol*", 3, copyToSymbol},
      {"cudaMemcpyFromSymbol*", 3, copyFromSymbol},
  };
  return applyModel(Table, M, Call);
}

} // namespace dimcheck
