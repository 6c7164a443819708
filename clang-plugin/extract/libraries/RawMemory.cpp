// memset, memcpy and std::copy on the host, where they set a few objects of the program's own.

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
static Meaning setEach(Machine &M, const Invocation &Call, unsigned Output, Term Bytes,
                       llvm::function_ref<Value(Term)> At) {
  static constexpr Integer Few = 16;
  const Value &To = Call.Arguments[Output];
  QualType Element = elementOf(M, Call.Written[Output]);
  if (Element.isNull() || !To.isPointer() || To.Target->Root->Identity)
    return std::nullopt;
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
  return setEach(M, Call, 0, numberArgument(M, Call, 2), [&](Term) { return M.Objects.zero(); });
}

static Meaning copyElements(Machine &M, const Invocation &Call, unsigned Input, unsigned Output,
                            Term Bytes) {
  QualType Element = elementOf(M, Call.Written[Input]);
  if (Element != elementOf(M, Call.Written[Output]) || !Call.Arguments[Input].isPointer())
    return std::nullopt;
  return setEach(M, Call, Output, Bytes, [&](Term Index) {
    return load(M, advance(M, Call.Arguments[Input], Index, Element), Element, Call.Call);
  });
}

static Meaning copyBytes(Machine &M, const Invocation &Call) {
  return copyElements(M, Call, 1, 0, numberArgument(M, Call, 2));
}

static Meaning copyRange(Machine &M, const Invocation &Call) {
  const Value &First = Call.Arguments[0], &Last = Call.Arguments[1];
  QualType Element = elementOf(M, Call.Written[0]);
  if (libraryOf(Call.Callee) != "std" || !First.isPointer() || Element.isNull() ||
      !(Last.isNumber() || Last.Target == First.Target))
    return std::nullopt;
  Term Each = M.Terms.constant(sizeOf(Element, M.At.context()));
  Term Bytes = Last.isNumber() ? M.Terms.wide(Op::Mul, Last.Number, Each)
                               : M.Terms.wide(Op::Sub, Last.Number, First.Number);
  Meaning To = copyElements(M, Call, 0, 2, Bytes);
  if (To)
    To->Number = M.Terms.wide(Op::Add, To->Number, Bytes);
  return To;
}

Meaning callRawMemory(Machine &M, const Invocation &Call) {
  static constexpr Model Table[] = {{"memset", 3, clearElements},
                                    {"memcpy", 3, copyBytes},
                                    {"memmove", 3, copyBytes},
                                    {"copy", 3, copyRange},
                                    {"copy_n", 3, copyRange}};
  return Call.This.isPointer() ? std::nullopt : applyModel(Table, M, Call);
}

} // namespace dimcheck
