// The part of Interpreter that finds, reads and writes variables and memory.

#include "extract/Interpreter.h"
#include "model/Print.h"
#include "model/Traversal.h"
#include "clang/AST/Attr.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace dimcheck {

Value Interpreter::typed(Value V, QualType Type) {
  if (Type->isPointerType() || Type->isReferenceType() || Type->isNullPtrType())
    return Objects.asPointer(V);
  // A repaired comma carries a whole dim3 through the conversions of the integer that it was.
  if (V.Fields && File.RepairCommas)
    return V;
  std::optional<NumberType> Number = numberType(Type, context());
  if (!Number || (V.isNumber() && V.Number->Type == *Number))
    return V;
  Value Result = Value::number(Objects.asNumber(V, *Number));
  Result.From = V.From;
  return Result;
}

Term Interpreter::summaryOf(ArrayRef<Value> Values) {
  SmallVector<Term> Parts;
  for (const Value &V : Values)
    Objects.appendTerms(V, Parts);
  llvm::erase_if(Parts, [](Term T) { return T->isConstant(); });
  if (Parts.size() <= 1)
    return Parts.empty() ? nullptr : Parts.front();
  return Terms.leaf(Op::Data, LongType, "data", Parts);
}

void Interpreter::recordAccess(Access::Kind How, const Value &Pointer, Integer Bytes,
                               const Expr *At) {
  if (!Pointer.isPointer() || !Pointer.Target->Device || !recording())
    return;
  Access &A = Kernel->Accesses.emplace_back();
  A.How = How;
  A.Target = Pointer.Target->Device;
  A.Offset = Pointer.Number;
  A.Bytes = Bytes;
  A.Loc = locationOf(At);
  llvm::append_range(A.Guards, Flow.conditions());
  llvm::append_range(A.Loops, Loops);
  for (const Chain<Subscript> *S = Pointer.Subscripts; S; S = S->Next)
    A.Subscripts.insert(A.Subscripts.begin(), S->Item);
}

Value Interpreter::load(const Value &Place, QualType Type, const Expr *At) {
  Value Pointer = Objects.asPointer(Place);
  Integer Bytes = Pointer.Target->Device || Pointer.Target->IsArray || !Pointer.Number->is(0)
                      ? sizeOf(Type, context())
                      : 1;
  if (const Buffer *Device = Pointer.Target->Device) {
    recordAccess(Access::Kind::Load, Pointer, Bytes, At);
    bool Private = Device->Where == Buffer::Space::Global && !Type.isVolatileQualified();
    return typed(Objects.lazy(Private ? Op::Data : Op::Exchange, Device->Name, Pointer.Number),
                 Type);
  }
  if (const Region *Element = Objects.locate(Pointer, Bytes))
    return typed(Objects.read(Element), Type);
  if (Value Entry = Objects.lookUp(Pointer, Bytes); Entry.Is != Value::Kind::None)
    return typed(Entry, Type);
  Term From = summaryOf({Pointer, Objects.read(Pointer.Target)});
  return typed(Kernel ? Objects.lazy(Op::Data, "data", From)
                      : Objects.unknown("a value comes from a table", From),
               Type);
}

void Interpreter::store(const Value &Place, Value V, QualType Type, const Expr *At) {
  if (!Flow.reachable())
    return;
  Value Pointer = Objects.asPointer(Place);
  Integer Bytes = sizeOf(Type, context());
  if (Pointer.Target->Device)
    recordAccess(Access::Kind::Store, Pointer, Bytes, At);
  else if (Region *Element = Objects.locate(Pointer, Bytes))
    Objects.write(Element, std::move(V));
  else
    Objects.forget(Pointer.Target, Kernel ? Op::Data : Op::Unknown, "a value comes from a table",
                   summaryOf({Pointer, V}));
}

Term Interpreter::readRegister(Register R, unsigned Axis, const Expr *At) {
  Term T = Terms.special(R, Axis);
  if (!Kernel)
    return Terms.unknown(UnsignedType, "the launch depends on its parent's " + T->Name);
  if (Flow.reachable()) {
    Kernel->Reads |= on(R, Axis);
    Kernel->FirstRead.try_emplace(on(R, Axis), locationOf(At));
  }
  return T;
}

Value Interpreter::readRegisters(Register R, const Expr *At) {
  return triple(Value::number(readRegister(R, 0, At)), Value::number(readRegister(R, 1, At)),
                Value::number(readRegister(R, 2, At)));
}

void Interpreter::notePosition(Term T) {
  if (!Kernel && T && recording() && !T->is(0) && !T->is(1) && !T->Type.Float)
    Positions->push_back(T);
}

Value Interpreter::advance(Value Pointer, Term Count, QualType Element, Op Direction) {
  notePosition(Count);
  Term Bytes = Terms.wide(Op::Mul, Count, Terms.constant(sizeOf(Element, context())));
  Pointer.Number = Pointer.Number->is(0) && Direction == Op::Add
                       ? Bytes
                       : Terms.wide(Direction, Pointer.Number, Bytes);
  Pointer.Subscripts = nullptr;
  return Pointer;
}

Value Interpreter::decay(const Expr *E) {
  Value Array = Objects.asPointer(evaluate(E));
  if (Array.Target->Device)
    return Array;
  // A pointer to an array and one to its first row are alike, so only the syntax tells them apart.
  bool IsRow = isa<ArraySubscriptExpr, UnaryOperator>(E->IgnoreParens()) || !Array.Number->is(0);
  Region *Elements = IsRow ? Objects.locate(Array, sizeOf(E->getType(), context())) : Array.Target;
  if (!Elements) {
    // A row at a computed index: what is written through it may land in any row.
    Array.Target->IsArray = true;
    return Array;
  }
  Elements->IsArray = true;
  return Objects.pointerTo(Elements);
}

Value Interpreter::subscript(const ArraySubscriptExpr *E) {
  if (!E->getBase()->getType()->isPointerType())
    return unknown(E, "a vector element has no model");
  Value Base = Objects.asPointer(read(E->getBase()));
  Term Index = number(E->getIdx());
  Value Element = advance(Base, Index, E->getType());
  const ConstantArrayType *Array =
      context().getAsConstantArrayType(E->getBase()->IgnoreParenImpCasts()->getType());
  if (Array && Base.Target->Device)
    Element.Subscripts =
        Objects.prepend(Subscript{Index, Array->getSize().getZExtValue()}, Base.Subscripts);
  return Element;
}

Value Interpreter::member(const MemberExpr *E) {
  const auto *Field = dyn_cast<FieldDecl>(E->getMemberDecl());
  if (!Field)
    return variable(E->getMemberDecl(), E);
  const RecordDecl *Record = Field->getParent();
  if (!Kernel && nameOf(Record) == "cudaDeviceProp")
    if (std::optional<Value> Known = deviceProperty(*this, nameOf(Field)))
      return temporary(*Known);

  const Expr *Base = E->getBase();
  Value Object = evaluate(Base);
  Object = E->isArrow() || Base->isGLValue() ? Objects.asPointer(Object) : temporary(Object);
  QualType Whole = E->isArrow() ? Base->getType()->getPointeeType() : Base->getType();
  if (Object.Target->Device) {
    if (!Record->isInvalidDecl() && !Field->isInvalidDecl())
      Object.Number = Terms.wide(Op::Add, Object.Number,
                                 Terms.constant(context().getFieldOffset(Field) / CHAR_BIT));
  } else if (Region *Found = Objects.locate(Object, sizeOf(Whole, context()));
             Found && !Record->isUnion()) {
    Object = Objects.pointerTo(Objects.child(Found, keyOf(Field, Terms)));
  } else if (Value Entry = Objects.lookUp(Object, sizeOf(Whole, context())); Entry.isRecord()) {
    Object = temporary(Objects.field(Entry, keyOf(Field, Terms)));
  } else {
    Object = temporary(Objects.lazy(Kernel ? Op::Data : Op::Unknown, "a value comes from a table",
                                    summaryOf({Object, Objects.read(Object.Target)})));
  }
  if (Field->getType()->isReferenceType())
    return load(Object, Field->getType(), E);
  return E->isGLValue() ? Object : load(Object, E->getType(), E);
}

/// Whether the initialiser of \p D gives the value that it has whenever it is read.
static bool keepsInitialValue(const VarDecl *D, const SourceIndex &Index, bool Indexed) {
  if (D->getType().isConstant(D->getASTContext()) || D->getType()->isReferenceType())
    return true;
  const auto *Construct = dyn_cast<CXXConstructExpr>(D->getInit());
  bool Defaulted =
      Construct && (!Construct->getNumArgs() || Construct->getArg(0)->isDefaultArgument());
  // A variable that starts empty, and that another file can name, is there to be set by it.
  if (D->isExternallyVisible() &&
      (Defaulted || constantValue(D->getInit(), D->getASTContext()) == 0))
    return false;
  return Indexed && !Index.isModified(D);
}

Value Interpreter::global(const VarDecl *D) {
  const VarDecl *Defined = nullptr;
  const Expr *Init = D->getAnyInitializer(Defined);
  bool Constant = Init && D->getType().isConstant(context());
  if (Kernel && !Constant) {
    Buffer::Space Where = Buffer::Space::Global;
    if (D->hasAttr<CUDASharedAttr>())
      Where = D->hasExternalStorage() ? Buffer::Space::DynamicShared : Buffer::Space::Shared;
    bool Sized = Where != Buffer::Space::DynamicShared && !D->getType()->isIncompleteType();
    return Objects.pointerTo(Objects.buffer({Where, nameOf(D), locationOf(D->getLocation()),
                                             Sized ? sizeOf(D->getType(), context()) : 0}));
  }
  Value Place = temporary(Objects.lazy(Op::Input, nameOf(D)));
  Place.Target->Name = nameOf(D);
  Place.Target->Preexisting = true;
  Globals[D->getCanonicalDecl()] = Place;
  if (Init && keepsInitialValue(Defined, File.Index, Context == &File.Context)) {
    llvm::SaveAndRestore Naming(Declaring, D);
    Value V = evaluate(Init);
    if (D->getType()->isReferenceType())
      return Objects.asPointer(V);
    if (Flow.reachable())
      Place.Target->Contents = V;
  }
  return Place;
}

Value Interpreter::variable(const ValueDecl *D, const Expr *At) {
  if (auto Local = Current->Variables.find(D); Local != Current->Variables.end())
    return Local->second;
  if (auto *Known = Globals.find(D->getCanonicalDecl()); Known != Globals.end())
    return Known->second;
  if (D->isInvalidDecl())
    return evaluateBroken(At);
  if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
    Value Pointer = temporary({});
    Pointer.Target->Function = Function;
    return Globals[D->getCanonicalDecl()] = Pointer;
  }
  if (const auto *Binding = dyn_cast<BindingDecl>(D); Binding && Binding->getBinding())
    return evaluate(Binding->getBinding());
  if (const auto *Variable = dyn_cast<VarDecl>(D);
      Variable && (!Variable->hasLocalStorage() || Variable->hasAttr<CUDASharedAttr>() ||
                   Variable->isUsableInConstantExpressions(context()))) {
    Value Place = global(Variable);
    return Globals[D->getCanonicalDecl()] = Place;
  }
  if (isa<EnumConstantDecl>(D))
    if (std::optional<Integer> Constant = constantValue(At, context()))
      return resultOf(At, Value::number(Terms.constant(*Constant)));
  return unknown(At, "'" + nameOf(D) + "' has no model");
}

void Interpreter::noteDefinition(const Value &V, StringRef Name, SourceLocation Loc) {
  if (Kernel && V.isNumber() && V.Number->uses(OnVarying) && !Name.starts_with("__") && recording())
    Kernel->Definitions.try_emplace(withoutCasts(V.Number), Definition{Name, locationOf(Loc)});
}

/// Forgets which division gave \p V, since changing that division would change more than a launch.
static Value shared(Value V) {
  V.From.Division = nullptr;
  if (!V.Fields || V.Fields->size() != NumAxes)
    return V;
  Members Fields = *V.Fields;
  for (auto &Entry : Fields)
    Entry.second.From.Division = nullptr;
  return Value::record(std::move(Fields), V.Rest);
}

void Interpreter::declare(const VarDecl *D) {
  if (!D->hasLocalStorage() || D->hasAttr<CUDASharedAttr>())
    return;
  llvm::SaveAndRestore Naming(Declaring, D);
  Value V = evaluate(D->getInit());
  if (D->isInvalidDecl() || D->getType()->containsErrors()) {
    if (Kernel)
      Kernel->Unmodelled = {Reason::Unparsed, "part of the kernel failed to parse", 0};
    V = Objects.unknown(Unparsed);
  } else if (D->getType()->isReferenceType()) {
    Current->Variables[D] = Objects.asPointer(V);
    return;
  }
  if (!Kernel && File.Index.references(D) != 1)
    V = shared(std::move(V));
  if (!V.From.Chosen)
    V.From.Chosen = locationOf(D->getLocation());
  noteDefinition(V, nameOf(D), D->getLocation());
  Current->Variables[D] = Objects.pointerTo(Objects.object(nameOf(D), std::move(V)));
}

} // namespace dimcheck
