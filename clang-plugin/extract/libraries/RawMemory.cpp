// memset and memcpy on the host, where they set a few objects of the program's own.

#include "extract/libraries/Libraries.h"

using namespace clang;

namespace dimcheck {

/// What \p Pointer pointed to before it became a `void *`. Null unless that is a single object.
static QualType elementOf(Machine &M, const Expr *Pointer) {
  QualType Type = Pointer->IgnoreParenCasts()->getType();
  const ArrayType *Array = M.At.context().getAsArrayType(Type);
  QualType Element = Array ? Array->getElementType() : Type->getPointeeType();
  return Element.isNull() || Element->isArrayType() || Element->isIncompleteType()
             ? QualType()
             : Element.getCanonicalType().getUnqualifiedType();
}

/// Gives each element that \p Call writes the value for its index. Empty if they are many, or are
/// not whole.
static Meaning setEach(Machine &M, const Invocation &Call, llvm::function_ref<Value(Term)> At) {
  static constexpr Integer Few = 16;
  const Value &To = Call.Arguments[0];
  QualType Element = elementOf(M, Call.Written[0]);
  if (Element.isNull() || !To.isPointer() || To.Target->Root->Identity)
    return std::nullopt;
  Term Bytes = numberArgument(M, Call, 2);
  Integer Size = sizeOf(Element, M.At.context());
  if (!Bytes->isConstant() || Size <= 0 || Bytes->Value % Size != 0 || Bytes->Value > Few * Size)
    return std::nullopt;
  SmallVector<Value> Values;
  for (Integer Index = 0; Index < Bytes->Value / Size; ++Index)
    Values.push_back(At(M.Terms.constant(Index)));
  for (auto [Index, V] : llvm::enumerate(Values))
    store(M, advance(M, To, M.Terms.constant(Index), Element), V, Element, Call.Call);
  return To;
}

static Meaning clearElements(Machine &M, const Invocation &Call) {
  if (!numberArgument(M, Call, 1)->is(0))
    return std::nullopt;
  return setEach(M, Call, [&](Term) { return M.Objects.zero(); });
}

static Meaning copyElements(Machine &M, const Invocation &Call) {
  QualType Element = elementOf(M, Call.Written[1]);
  if (Element != elementOf(M, Call.Written[0]) || !Call.Arguments[1].isPointer())
    return std::nullopt;
  return setEach(M, Call, [&](Term Index) {
    return load(M, advance(M, Call.Arguments[1], Index, Element), Element, Call.Call);
  });
}

Meaning callRawMemory(Machine &M, const Invocation &Call) {
  static constexpr Model Table[] = {
      {"memset", 3, clearElements}, {"memcpy", 3, copyElements}, {"memmove", 3, copyElements}};
  return Call.This.isPointer() ? std::nullopt : applyModel(Table, M, Call);
}

} // namespace dimcheck
