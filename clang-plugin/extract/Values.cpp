// The part of Memory that makes, takes apart and merges values.

#include "extract/Memory.h"
#include "model/Print.h"
#include "llvm/Support/SaveAndRestore.h"

namespace dimcheck {

Source *Memory::source(Op Kind, const llvm::Twine &Name, Term From) {
  Source &S = *new (Sources.Allocate()) Source;
  S.Kind = Kind;
  S.Name = Terms.save(Name);
  S.From = From;
  return &S;
}

llvm::StringRef Memory::indexKey(Integer Index) { return Terms.save("[" + toString(Index) + "]"); }

static bool isNamed(Op Kind) { return Kind == Op::Input || Kind == Op::Parameter; }

Source *Memory::child(Source *Parent, llvm::StringRef Key) {
  if (Source *Known = Parent->Children.lookup(Key))
    return Known;
  Source *S = source(Parent->Kind, Parent->Name, Parent->From);
  S->Origin = Parent->Origin;
  S->Parent = Parent;
  S->Key = Key;
  S->Depth = Parent->Depth;
  if (Parent->Kind == Op::Select) {
    S->Choices = {child(Parent->Choices[0], Key), child(Parent->Choices[1], Key)};
  } else if (isNamed(S->Kind) && Parent->IsPointee && Key == "[0]") {
    S->Name = Terms.save("*" + Parent->Name);
    S->Prefix = Terms.save(Parent->Name + "->");
  } else if (isNamed(S->Kind) && Key.starts_with("[")) {
    S->Name = Terms.save(Parent->Name + Key.split('#').first);
  } else if (isNamed(S->Kind) && Parent->Name.empty()) {
    S->Name = Key;
  } else if (isNamed(S->Kind)) {
    S->Name = Parent->Prefix.empty() ? Terms.save(Parent->Name + "." + Key)
                                     : Terms.save(Parent->Prefix + Key);
  }
  return Parent->Children[Key] = S;
}

Term Memory::asNumber(const Value &V, NumberType Type) {
  if (V.isNumber() && V.Number->Type.Float == Type.Float)
    return Terms.cast(V.Number, Type);
  if (!V.isLazy())
    return Terms.unknown(Type, V.Is == Value::Kind::None ? "a value is not visibly initialised"
                                                         : "a value is reinterpreted");
  Source &S = *V.Rest;
  if (S.AsNumber)
    return Terms.cast(S.AsNumber, Type);
  if (S.Kind == Op::Constant)
    return Terms.constant(0, Type);
  if (S.Kind == Op::Select)
    S.AsNumber = Terms.select(S.From, asNumber(Value::lazy(S.Choices[0]), Type),
                              asNumber(Value::lazy(S.Choices[1]), Type));
  else if (S.Kind == Op::Input)
    S.AsNumber = Terms.input(Type, S.Name, S.Origin);
  else
    S.AsNumber = Terms.leaf(S.Kind, Type, S.Name, S.From);
  if (S.Kind == Op::Parameter)
    Parameters.push_back(&S);
  return S.AsNumber;
}

Value Memory::pointee(Source &S) {
  if (S.Kind == Op::Constant) {
    Value Null = pointerTo(object("nullptr", unknown("a null pointer is read")));
    Null.NonNull = Terms.boolean(false);
    return Null;
  }
  if (S.Kind == Op::Select)
    return choose(S.From, asPointer(Value::lazy(S.Choices[0])),
                  asPointer(Value::lazy(S.Choices[1])));

  Value Pointer;
  if (Kernel) {
    bool Passed = S.Kind == Op::Parameter;
    Pointer = pointerTo(buffer({Buffer::Space::Global, Passed ? S.Name : "", 0, 0}),
                        Passed ? nullptr : Terms.leaf(S.Kind, LongType, S.Name, S.From));
    if (Passed)
      Parameters.push_back(&S);
  } else {
    Source *Elements = source(S.Kind, S.Name, S.From);
    Elements->IsPointee = true;
    Pointer = pointerTo(object(S.Name, Value::lazy(Elements)));
    Pointer.Target->IsArray = Pointer.Target->Preexisting = true;
  }
  Pointer.NonNull = S.Kind == Op::Input ? Terms.input(BoolType, S.Name, InputKind::Pointer, 1)
                                        : Terms.leaf(S.Kind, BoolType, S.Name, S.From);
  return Pointer;
}

Value Memory::asPointer(const Value &V) {
  if (V.isPointer())
    return V;
  if (!V.isLazy())
    return asPointer(unknown("a pointer cannot be followed", V.Number));
  if (!V.Rest->AsPointer.isPointer())
    V.Rest->AsPointer = pointee(*V.Rest);
  return V.Rest->AsPointer;
}

Value Memory::field(const Value &V, llvm::StringRef Key) {
  if (V.Is == Value::Kind::None)
    return V;
  if (!V.isRecord())
    return unknown("a value is reinterpreted", V.Number);
  if (V.Fields)
    for (const auto &[Name, Field] : *V.Fields)
      if (Name == Key)
        return Field;
  return V.Rest ? Value::lazy(child(V.Rest, Key)) : Value();
}

Value Memory::withField(const Value &V, llvm::StringRef Key, Value Field) {
  // Beyond this, each write would copy too much.
  static constexpr size_t MaxFields = 96;
  Members Fields = V.Fields ? *V.Fields : Members();
  if (Fields.size() > MaxFields)
    return Value::record({{Key, std::move(Field)}}, source(Op::Unknown, "an object is too large"));
  auto Found = llvm::find_if(Fields, [&](const auto &Entry) { return Entry.first == Key; });
  if (Found != Fields.end())
    Found->second = std::move(Field);
  else
    Fields.emplace_back(Key, std::move(Field));
  return Value::record(std::move(Fields), V.Rest);
}

void Memory::appendTerms(const Value &V, llvm::SmallVectorImpl<Term> &Out) const {
  if (V.Number)
    Out.push_back(V.Number);
  if (V.Rest && V.Rest->From)
    Out.push_back(V.Rest->From);
  if (V.Rest && V.Rest->AsNumber)
    Out.push_back(V.Rest->AsNumber);
  if (V.Fields)
    for (const auto &Entry : *V.Fields)
      appendTerms(Entry.second, Out);
}

Provenance Memory::chooseProvenance(const Provenance &Then, const Provenance &Else) {
  Provenance Merged;
  Merged.Chosen = Then.Chosen ? Then.Chosen : Else.Chosen;
  Merged.Divisor = Then.Divisor ? Then.Divisor : Else.Divisor;
  Merged.Commas = Else.Commas;
  for (const CommaChain *New = Then.Commas; New; New = New->Next) {
    const CommaChain *Old = Else.Commas;
    while (Old && Old->Item != New->Item)
      Old = Old->Next;
    if (!Old)
      Merged.Commas = prepend(New->Item, Merged.Commas);
  }
  return Merged;
}

Value Memory::choosePointers(Term Condition, const Value &Then, const Value &Else) {
  Value Result = Then.NonNull->is(0) ? Else : Then;
  Result.NonNull = Terms.select(Condition, Then.NonNull, Else.NonNull);
  Result.Subscripts = nullptr;
  if (Then.NonNull->is(0) || Else.NonNull->is(0))
    return Result;
  Result.Number = Terms.select(Condition, Then.Number, Else.Number);
  Region *A = Then.Target;
  Region *B = Else.Target;
  if (A == B)
    return Result;

  if (A->isFunction() && B->isFunction()) {
    Result.Target = object("", {});
    Result.Target->Condition = Condition;
    Result.Target->Choices = {A, B};
  } else if (A->Device || B->Device) {
    bool Global = (A->Device && A->Device->Where == Buffer::Space::Global) ||
                  (B->Device && B->Device->Where == Buffer::Space::Global);
    Result.Target = buffer({Global ? Buffer::Space::Global : Buffer::Space::Shared, "", 0, 0});
  } else {
    // A copy serves for reading either object, as when a function returns the lesser of two.
    llvm::SaveAndRestore Nested(Indirections, Indirections + 1);
    Result.Target = object(A->Name, Indirections > 2 ? unknown("a pointer cannot be followed")
                                                     : choose(Condition, read(A), read(B)));
    Result.Target->IsArray = A->IsArray;
  }
  return Result;
}

Value Memory::chooseRecords(Term Condition, const Value &Then, const Value &Else) {
  Members Fields;
  for (const Value *Side : {&Then, &Else}) {
    if (!Side->Fields)
      continue;
    for (const auto &Entry : *Side->Fields) {
      llvm::StringRef Key = Entry.first;
      if (llvm::none_of(Fields, [&](const auto &Done) { return Done.first == Key; }))
        Fields.emplace_back(Key, choose(Condition, field(Then, Key), field(Else, Key)));
    }
  }
  Source *Rest = Then.Rest ? Then.Rest : Else.Rest;
  if (Then.Rest && Else.Rest && Then.Rest != Else.Rest) {
    unsigned Depth = std::max(Then.Rest->Depth, Else.Rest->Depth) + 1;
    Rest = Depth > 32 ? source(Op::Unknown, "a value depends on too many branches", Condition)
                      : source(Op::Select, "", Condition);
    Rest->Choices = {Then.Rest, Else.Rest};
    Rest->Depth = Depth;
  }
  return Value::record(std::move(Fields), Rest);
}

Value Memory::choose(Term Condition, const Value &Then, const Value &Else) {
  if (Condition->is(1) || Else.Is == Value::Kind::None)
    return Then;
  if (Condition->is(0) || Then.Is == Value::Kind::None)
    return Else;
  if (Then.sameAs(Else) && Then.From.Commas == Else.From.Commas)
    return Then;
  if (Then.isPointer() || Else.isPointer())
    return choosePointers(Condition, asPointer(Then), asPointer(Else));
  if (Then.isRecord() && Else.isRecord())
    return chooseRecords(Condition, Then, Else);
  NumberType Type = (Then.isNumber() ? Then : Else).Number->Type;
  Value Result = Value::number(Terms.select(Condition, asNumber(Then, Type), asNumber(Else, Type)));
  Result.From = chooseProvenance(Then.From, Else.From);
  return Result;
}

} // namespace dimcheck
