// Finds, reads and writes memory.

#include "dialect/StandInMark.h"
#include "extract/interpreter/Evaluation.h"
#include "extract/libraries/Libraries.h"
#include "model/Print.h"
#include "model/Traversal.h"
#include "clang/AST/Attr.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace dimcheck {

/// An input of an enumeration takes only the values that it lists.
static void constrainToEnumerators(Machine &M, Term Input, const EnumDecl *Enumeration) {
  static constexpr size_t MaxListed = 32;
  llvm::SmallSetVector<int64_t, 8> Values;
  for (const EnumConstantDecl *Listed : Enumeration->enumerators())
    Values.insert(Listed->getInitVal().getExtValue());
  if (Values.empty())
    return;
  auto [Least, Most] = std::minmax_element(Values.begin(), Values.end());
  TermPool &Terms = M.Terms;
  Term Fact = Terms.binary(Op::And, Terms.binary(Op::LessEqual, Terms.constant(*Least), Input),
                           Terms.binary(Op::LessEqual, Input, Terms.constant(*Most)));
  if (Values.size() <= MaxListed && Integer(*Most) - *Least >= Integer(Values.size())) {
    Fact = Terms.boolean(false);
    for (int64_t Listed : Values)
      Fact = Terms.binary(Op::Or, Fact, Terms.binary(Op::Equal, Input, Terms.constant(Listed)));
  }
  M.Host->constrain(Input, Fact);
}

Value typed(Machine &M, Value V, QualType Type) {
  if (Type->isPointerType() || Type->isReferenceType() || Type->isNullPtrType())
    return M.Objects.asPointer(
        V, M.Kernel && V.isLazy() ? elementBytes(Type->getPointeeType(), M.At.context()) : 0);
  // A repaired comma carries a whole dim3 through the conversions of the integer that it was.
  if (V.Fields && M.File.repairsCommas())
    return V;
  std::optional<NumberType> Number = numberType(Type, M.At.context());
  if (!Number || (V.isNumber() && V.Number->Type == *Number))
    return V;
  bool NewInput = V.isLazy() && V.Rest->Kind == Op::Input && !V.Rest->AsNumber;
  Value Result = Value::number(M.Objects.asNumber(V, *Number));
  Result.From = V.From;
  if (const auto *Enumeration = NewInput && M.Host ? Type->getAs<EnumType>() : nullptr)
    constrainToEnumerators(M, Result.Number, Enumeration->getDecl());
  return Result;
}

/// Memory that the kernel has not written holds the same value each time that it is read.
static Value loadFromDevice(Machine &M, const Value &Pointer, QualType Type) {
  const Buffer &Device = *Pointer.Target->Device;
  bool Private = Device.Where == Buffer::Space::Global && !Type.isVolatileQualified();
  auto Fresh = [&] {
    return typed(M,
                 M.Objects.lazy(Private ? Op::Data : Op::Exchange,
                                Device.Name.empty() ? "data" : Device.Name, Pointer.Number),
                 Type);
  };
  if (!Private || Pointer.Target->Version || Type->isRealFloatingType())
    return Fresh();
  if (Pointer.Copied)
    return typed(M, Value::lazy(Pointer.Copied), Type);
  return M.Known.ask(
      Question(Pointer.Target).add(Pointer.Number).add(Type.getCanonicalType().getTypePtr()),
      Fresh);
}

/// What an unknown offset from \p Start may reach. From a member, that is the next ones too.
static Region *reachFrom(Region *Start) {
  return Start->Field && !Start->IsArray ? Start->Parent : Start;
}

/// Of a stand-in, only the first byte is certain.
static Integer bytesOnDevice(QualType Type, Integer Bytes) { return isStandIn(Type) ? 1 : Bytes; }

Value load(Machine &M, const Value &Place, QualType Type, const Expr *At) {
  Value Pointer = M.Objects.asPointer(Place);
  Integer Bytes = Pointer.Target->Device || Pointer.Target->IsArray || !Pointer.Number->is(0)
                      ? sizeOf(Type, M.At.context())
                      : 1;
  if (Pointer.Target->Device) {
    M.Kernel->access(Access::Kind::Load, Pointer, bytesOnDevice(Type, Bytes), At);
    return loadFromDevice(M, Pointer, Type);
  }
  if (M.Host && Pointer.Target->Identity)
    M.Host->use(Pointer);
  if (const Region *Element = M.Objects.locate(Pointer, Bytes))
    return typed(M, M.Objects.read(Element), Type);
  Term From = M.Objects.summaryOf({Pointer, M.Objects.read(reachFrom(Pointer.Target))});
  return typed(M, M.Objects.untracked(From), Type);
}

void store(Machine &M, const Value &Place, Value V, QualType Type, const Expr *At) {
  if (!M.Flow.reachable())
    return;
  Value Pointer = M.Objects.asPointer(Place);
  Integer Bytes = sizeOf(Type, M.At.context());
  if (M.Host)
    M.Host->use(Pointer);
  if (M.Host && V.isPointer() && Pointer.Target->Root->Preexisting)
    M.Objects.escape(V);
  if (Pointer.Target->Device)
    M.Kernel->access(Access::Kind::Store, Pointer, bytesOnDevice(Type, Bytes), At,
                     M.Objects.summaryOf(V));
  else if (Region *Element = M.Objects.locate(Pointer, Bytes))
    M.Objects.write(Element, std::move(V));
  else
    M.Objects.forget(reachFrom(Pointer.Target),
                     M.Objects.untracked(M.Objects.summaryOf({Pointer, V})));
}

Term unknownSizeOf(Machine &M, QualType Type) {
  Value Size = M.Known.ask(Question(Type.getCanonicalType().getTypePtr()), [&] {
    return M.Objects.unknown(Reason::Unparsed, "a type's header is absent");
  });
  return M.Objects.asNumber(Size, {64, /*Signed=*/false});
}

static Region *memberOf(Machine &M, Region *Object, const FieldDecl *Field) {
  Region *Member = M.Objects.child(Object, keyOf(Field, M.Terms));
  Member->Field = Field;
  return Member;
}

std::optional<Value> firstMemberAs(Machine &M, const Value &Pointer, QualType From, QualType To) {
  const CXXRecordDecl *Class = From.isNull() ? nullptr : From->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || !Class->isStandardLayout() || Class->isUnion() ||
      Class->field_empty() || To.isNull() || !To->isIntegerType() || !Pointer.isPointer() ||
      Pointer.Target->Root->Device || Pointer.Target->IsArray || !Pointer.Number->is(0) ||
      !M.At.context().hasSameUnqualifiedType(Class->field_begin()->getType(), To))
    return std::nullopt;
  Region *First = memberOf(M, Pointer.Target, *Class->field_begin());
  First->StandsForWhole = true;
  return M.Objects.pointerTo(First);
}

/// The member \p Count places after \p Start in a run of one type, as `(&x)[1]` is `y`. Null if
/// there is none.
static Region *memberAfter(Machine &M, const Region *Start, Integer Count, QualType Element) {
  if (!Start->Field || Count <= 0 || Start->Field->getParent()->isUnion())
    return nullptr;
  for (const FieldDecl *Field :
       llvm::drop_begin(Start->Field->getParent()->fields(), Start->Field->getFieldIndex())) {
    if (Field->isBitField() || !M.At.context().hasSameUnqualifiedType(Field->getType(), Element))
      break;
    if (Count-- == 0)
      return memberOf(M, Start->Parent, Field);
  }
  return nullptr;
}

Value advance(Machine &M, Value Pointer, Term Count, QualType Element, Op Direction) {
  if (Count->isConstant() && Direction == Op::Add && Pointer.Number->is(0))
    if (Region *Later = memberAfter(M, Pointer.Target, Count->Value, Element))
      return M.Objects.pointerTo(Later);
  Term Step = hasUnknownExtent(Element) ? unknownSizeOf(M, Element)
                                        : M.Terms.constant(sizeOf(Element, M.At.context()));
  Term Bytes = M.Terms.wide(Op::Mul, Count, Step);
  Pointer.Number = Pointer.Number->is(0) && Direction == Op::Add
                       ? Bytes
                       : M.Terms.wide(Direction, Pointer.Number, Bytes);
  Pointer.Subscripts = nullptr;
  if (Source *First = Pointer.Copied; First && !Count->is(0))
    Pointer.Copied = First->Key == "[0]" && Count->isConstant() && Direction == Op::Add
                         ? M.Objects.child(First->Parent, M.Objects.indexKey(Count->Value))
                         : nullptr;
  return Pointer;
}

Value decay(Machine &M, const Expr *E) {
  Value Array = M.Objects.asPointer(evaluate(M, E));
  if (Array.Target->Device) {
    Array.Copied = Array.Copied ? M.Objects.child(Array.Copied, "[0]") : nullptr;
    return Array;
  }
  // A pointer to an array and one to its first row are alike, so only the syntax tells them apart.
  bool IsRow = isa<ArraySubscriptExpr, UnaryOperator>(E->IgnoreParens()) || !Array.Number->is(0);
  Region *Elements =
      IsRow ? M.Objects.locate(Array, sizeOf(E->getType(), M.At.context())) : Array.Target;
  if (!Elements) {
    // A row at a computed index: what is written through it may land in any row.
    Array.Target->IsArray = true;
    return Array;
  }
  Elements->IsArray = true;
  return M.Objects.pointerTo(Elements);
}

Value subscript(Machine &M, const ArraySubscriptExpr *E) {
  if (!E->getBase()->getType()->isPointerType())
    return unsupported(M, E, "a vector element");
  Value Base = M.Objects.asPointer(read(M, E->getBase()));
  Term Index = number(M, E->getIdx());
  Value Element = advance(M, Base, Index, E->getType());
  const ConstantArrayType *Array =
      M.At.context().getAsConstantArrayType(E->getBase()->IgnoreParenImpCasts()->getType());
  if (Array && Base.Target->Device && Array->getSize() != UnknownExtent)
    Element.Subscripts =
        M.Objects.prepend(Subscript{Index, Array->getSize().getZExtValue()}, Base.Subscripts);
  return Element;
}

/// A union holds what was last written, so the use of another member finds something else.
static void activate(Machine &M, Region *Union, const FieldDecl *Field) {
  Value Old = M.Objects.read(Union);
  Term Wanted = M.Terms.constant(Field->getFieldIndex());
  Term Active = M.Objects.field(Old, "#active").Number;
  if (Active == Wanted)
    return;
  if (Active || (Old.Fields && Old.Fields->front().first != keyOf(Field, M.Terms)))
    Old = M.Objects.untracked(M.Objects.summaryOf(Old));
  M.Objects.write(Union, M.Objects.withField(Old, "#active", Value::number(Wanted)));
}

/// A member that has not been looked at is no free input if all that set it choose its value.
static void doubtIfSetElsewhere(Machine &M, const Region *Place, const FieldDecl *Field) {
  Value V = M.Objects.read(Place);
  if (!V.isLazy() || V.Rest->Kind != Op::Input || V.Rest->Key != Place->Key || V.Rest->AsNumber ||
      !V.Rest->Children.empty())
    return;
  V.Rest->Kind = Op::Unknown;
  V.Rest->Why = Reason::SetElsewhere;
  V.Rest->Text = M.Terms.save(M.File.kept().noteRead(Field));
  V.Rest->Loc = M.At.here();
}

Value member(Machine &M, const MemberExpr *E) {
  const auto *Field = dyn_cast<FieldDecl>(E->getMemberDecl());
  if (!Field)
    return variable(M, E->getMemberDecl(), E);
  const RecordDecl *Record = Field->getParent();
  if (!M.Kernel && nameOf(Record) == "cudaDeviceProp")
    if (std::optional<Value> Known = deviceProperty(M, nameOf(Field)))
      return M.Objects.temporary(*Known);

  const Expr *Base = E->getBase();
  llvm::SaveAndRestore Named(M.Scope.frame().Entering, Base->IgnoreParenImpCasts());
  Value Object = evaluate(M, Base);
  Object =
      E->isArrow() || Base->isGLValue() ? M.Objects.asPointer(Object) : M.Objects.temporary(Object);
  QualType Whole = E->isArrow() ? Base->getType()->getPointeeType() : Base->getType();
  if (Object.Target->Device) {
    if (Object.Copied)
      Object.Copied = M.Objects.child(Object.Copied, keyOf(Field, M.Terms));
    if (!Record->isInvalidDecl() && !Field->isInvalidDecl())
      Object.Number =
          M.Terms.wide(Op::Add, Object.Number,
                       M.Terms.constant(M.At.context().getFieldOffset(Field) / CHAR_BIT));
  } else if (Region *Found = M.Objects.locate(Object, sizeOf(Whole, M.At.context())); Found) {
    if (Record->isUnion() && !hasOnlySynonyms(Record))
      activate(M, Found, Field);
    Object = M.Objects.pointerTo(memberOf(M, Found, Field));
    // What is written to one vector or pair says nothing of another.
    bool IsGeneric =
        Field->getAccess() == AS_public && isa<ClassTemplateSpecializationDecl>(Record);
    if (M.Host && !IsGeneric && M.File.isConstrained(Field))
      doubtIfSetElsewhere(M, Object.Target, Field);
  } else {
    Object = M.Objects.temporary(
        M.Objects.untracked(M.Objects.summaryOf({Object, M.Objects.read(Object.Target)})));
  }
  if (Field->getType()->isReferenceType())
    return load(M, Object, Field->getType(), E);
  return E->isGLValue() ? Object : load(M, Object, E->getType(), E);
}

} // namespace dimcheck
