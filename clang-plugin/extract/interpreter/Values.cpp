// The part of Memory that makes, takes apart and merges values.

#include "extract/interpreter/Memory.h"
#include "model/Print.h"
#include "llvm/Support/SaveAndRestore.h"

namespace dimcheck {

Source *Memory::source(Op Kind, const llvm::Twine &Name, Term From) {
  Source &S = *new (Sources.Allocate()) Source;
  S.Kind = Kind;
  S.Name = Terms.save(Name);
  S.From = From;
  S.Owner = Kind == Op::Input ? ++NumOwners : 0;
  return &S;
}

Source *Memory::sourceLike(const Source &Like, const llvm::Twine &Name) {
  Source *S = source(Like.Kind, Name, Like.From);
  S->Origin = Like.Origin;
  S->Why = Like.Why;
  S->Text = Like.Text;
  S->Loc = Like.Loc;
  return S;
}

Value Memory::unknown(Reason Why, const llvm::Twine &Text, Term From) {
  Source *S = source(Op::Unknown, "", From);
  S->Why = Why;
  S->Text = Terms.save(Text);
  S->Loc = At.here();
  return Value::lazy(S);
}

Value Memory::untracked(Term From) {
  return Kernel ? lazy(Op::Data, "data", From)
                : unknown(Reason::UntrackedMemory, "a value comes from a table", From);
}

llvm::StringRef Memory::indexKey(Integer Index) { return Terms.save("[" + toString(Index) + "]"); }

static bool isNamed(Op Kind) {
  return Kind == Op::Input || Kind == Op::Parameter || Kind == Op::Unknown;
}

Source *Memory::child(Source *Parent, llvm::StringRef Key) {
  if (Source *Known = Parent->Children.lookup(Key))
    return Known;
  Source *S = sourceLike(*Parent, Parent->Name);
  S->Owner = Parent->Owner;
  S->Within = Parent->Within;
  S->Replaces = Parent->Replaces;
  S->Parent = Parent;
  S->Key = Key;
  S->Depth = Parent->Depth;
  if (Parent->Kind == Op::Select) {
    S->Choices = {child(Parent->Choices[0], Key), child(Parent->Choices[1], Key)};
  } else if (Key.starts_with("#")) {
    S->Prefix = Parent->Prefix;
  } else if (isNamed(S->Kind) && Parent->IsPointee && Key == "[0]") {
    S->Name = Terms.save(Parent->Name + Key);
    S->Prefix = Terms.save(Parent->Name + "->");
  } else if (isNamed(S->Kind) && Key.starts_with("[")) {
    S->Name = Terms.save(Parent->Name + Key.split('#').first);
  } else if (isNamed(S->Kind) && Parent->Name.empty()) {
    S->Name = Key.split('#').first;
  } else if (isNamed(S->Kind)) {
    S->Name = Parent->Prefix.empty() ? Terms.save(Parent->Name + "." + Key.split('#').first)
                                     : Terms.save(Parent->Prefix + Key.split('#').first);
  }
  return Parent->Children[Key] = S;
}

Term Memory::leafOf(const Source &S, NumberType Type) {
  llvm::StringRef Name = S.Name.empty() ? "a value" : S.Name;
  if (S.Kind == Op::Input)
    return Terms.input(Type, Name, S.Origin, 0, S.Owner);
  if (S.Kind != Op::Unknown)
    return Terms.leaf(S.Kind, Type, Name, S.From);
  Term Unknown = Terms.unknown(Type, S.Why, S.Text, S.Loc, S.From);
  if (!S.Name.empty())
    Terms.label(Unknown, Terms.save(S.Name));
  return Unknown;
}

Term Memory::asNumber(const Value &V, NumberType Type) {
  if (V.isNumber() && V.Number->Type.Float == Type.Float)
    return Terms.cast(V.Number, Type);
  if (!V.isLazy())
    return Terms.unknown(Type, Reason::UntrackedMemory,
                         V.Is == Value::Kind::None ? "a value is not visibly initialised"
                                                   : "a value is reinterpreted",
                         At.here(), V.Number);
  Source &S = *V.Rest;
  if (S.AsNumber)
    return Terms.cast(S.AsNumber, Type);
  if (S.Kind == Op::Constant)
    return Terms.constant(0, Type);
  if (S.Kind == Op::Select)
    S.AsNumber = Terms.select(S.From, asNumber(Value::lazy(S.Choices[0]), Type),
                              asNumber(Value::lazy(S.Choices[1]), Type));
  else
    S.AsNumber = leafOf(S, Type);
  if (S.Kind == Op::Parameter)
    Parameters.push_back(&S);
  return S.AsNumber;
}

Value Memory::pointee(Source &S, Integer ElementBytes) {
  if (S.Kind == Op::Constant) {
    Value Null =
        pointerTo(object("nullptr", unknown(Reason::UntrackedMemory, "a null pointer is read")));
    Null.NonNull = Terms.boolean(false);
    return Null;
  }
  if (S.Kind == Op::Select)
    return choose(S.From, asPointer(Value::lazy(S.Choices[0])),
                  asPointer(Value::lazy(S.Choices[1])));

  Value Pointer;
  if (Kernel) {
    bool Passed = S.Kind == Op::Parameter;
    Pointer = pointerTo(buffer({Buffer::Space::Global, Passed ? S.Name : "", 0, 0, ElementBytes}),
                        Passed ? nullptr : leafOf(S, LongType));
    if (Passed) {
      Parameters.push_back(&S);
      Pointer.Copied = child(&S, "#pointee");
      Pointer.Copied->IsPointee = true;
      Pointer.Copied->Within = Pointer.Target;
      Pointer.Copied = child(Pointer.Copied, "[0]");
    }
  } else {
    Source *Elements = sourceLike(S, S.Name);
    Elements->IsPointee = true;
    Elements->Owner = S.Owner;
    Pointer = pointerTo(object(S.Name, Value::lazy(Elements)));
    Pointer.Target->IsArray = Pointer.Target->Preexisting = true;
    Pointer.Target->Identity = Pointer.Target->Id + 1;
  }
  Pointer.NonNull = S.Kind == Op::Input ? Terms.input(BoolType, S.Name, InputKind::Pointer, 1)
                                        : leafOf(S, BoolType);
  return Pointer;
}

Value Memory::asPointer(const Value &V, Integer ElementBytes) {
  if (V.isPointer())
    return V;
  if (!V.isLazy())
    return asPointer(unknown(Reason::UntrackedMemory, "a pointer cannot be followed", V.Number));
  if (!V.Rest->AsPointer.isPointer())
    V.Rest->AsPointer = pointee(*V.Rest, ElementBytes);
  return V.Rest->AsPointer;
}

Value Memory::field(const Value &V, llvm::StringRef Key) {
  if (V.Is == Value::Kind::None)
    return V;
  if (!V.isRecord())
    return unknown(Reason::UntrackedMemory, "a value is reinterpreted", V.Number);
  if (V.Fields)
    for (const auto &[Name, Field] : *V.Fields)
      if (Name == Key)
        return Field;
  return V.Rest ? Value::lazy(child(V.Rest, Key)) : Value();
}

Value Memory::property(const Value &V, llvm::StringRef Call) {
  Value Result = field(V, Call);
  if (V.Rest && Result.isLazy() && Result.Rest->Parent == V.Rest && V.Rest->Kind == Op::Input &&
      V.Rest->age())
    return field(V, Terms.save(Call + "#" + llvm::Twine(V.Rest->age())));
  return Result;
}

Value Memory::withField(const Value &V, llvm::StringRef Key, Value Field) {
  // Beyond this, each write would copy too much.
  static constexpr size_t MaxFields = 96;
  Members Fields = V.Fields ? *V.Fields : Members();
  if (Fields.size() > MaxFields)
    return Value::record({{Key, std::move(Field)}},
                         unknown(Reason::TooComplex, "an object is too large").Rest);
  llvm::erase_if(Fields, [](const auto &Entry) { return isComputedKey(Entry.first); });
  auto Found = llvm::find_if(Fields, [&](const auto &Entry) { return Entry.first == Key; });
  if (Found != Fields.end())
    Found->second = std::move(Field);
  else
    Fields.emplace_back(Key, std::move(Field));
  return Value::record(std::move(Fields), V.Rest);
}

Term Memory::whole(unsigned Owner) {
  Term &Known = Wholes[Owner];
  if (!Known)
    Known = Terms.input(LongType, "an object", InputKind::Whole, 0, Owner);
  return Known;
}

void Memory::appendTerms(const Value &V, bool Unread, llvm::SmallVectorImpl<Term> &Out) {
  static constexpr size_t Plenty = 256;
  if (V.Number)
    Out.push_back(V.Number);
  if (V.Fields)
    for (const auto &Entry : *V.Fields)
      appendTerms(Entry.second, Unread, Out);
  if (Unread && V.isPointer() && !V.Target->Device && Indirections < 2) {
    llvm::SaveAndRestore Nested(Indirections, Indirections + 1);
    appendTerms(read(V.Target), Unread, Out);
  }
  if (!V.Rest)
    return;
  if (V.Rest->From)
    Out.push_back(V.Rest->From);
  if (V.Rest->AsNumber)
    Out.push_back(V.Rest->AsNumber);
  else if (Unread && V.Rest->Owner)
    Out.push_back(whole(V.Rest->Owner));
  if (V.Rest->Kind == Op::Select && Out.size() < Plenty)
    for (Source *Choice : V.Rest->Choices)
      appendTerms(Value::lazy(Choice), Unread, Out);
}

Term Memory::combined(llvm::SmallVectorImpl<Term> &Parts) {
  llvm::SmallPtrSet<Term, 8> Seen;
  llvm::erase_if(Parts, [&](Term T) { return T->isConstant() || !Seen.insert(T).second; });
  if (Parts.size() <= 1)
    return Parts.empty() ? nullptr : Parts.front();
  return Terms.leaf(Op::Data, LongType, "data", Parts);
}

Term Memory::summaryOf(llvm::ArrayRef<Value> Values) {
  llvm::SmallVector<Term> Parts;
  for (const Value &V : Values)
    appendTerms(V, /*Unread=*/false, Parts);
  return combined(Parts);
}

Term Memory::contentsOf(llvm::ArrayRef<Value> Values) {
  llvm::SmallVector<Term> Parts;
  for (const Value &V : Values)
    appendTerms(V, /*Unread=*/true, Parts);
  return combined(Parts);
}

Provenance Memory::chooseProvenance(const Provenance &Then, const Provenance &Else) {
  Provenance Merged;
  Merged.Chosen = Then.Chosen ? Then.Chosen : Else.Chosen;
  Merged.Divisor = Then.Divisor ? Then.Divisor : Else.Divisor;
  Merged.Passed = Then.Passed || Else.Passed;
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
  Result.Copied = nullptr;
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
    return chooseObjects(Condition, Result, A, B);
  }
  return Result;
}

/// A copy stands for either object, as when a function returns the lesser of two.
Value Memory::chooseObjects(Term Condition, Value Result, Region *A, Region *B) {
  llvm::SaveAndRestore Nested(Indirections, Indirections + 1);
  Result.Target = object(
      A->Name, Indirections > 2 ? unknown(Reason::UntrackedMemory, "a pointer cannot be followed")
                                : choose(Condition, read(A), read(B)));
  Result.Target->IsArray = A->IsArray;
  if (!A->IsArray && !B->IsArray) {
    Result.Target->CopiesFirst = Condition;
    Result.Target->Choices = {A, B};
  }
  if (A->Bytes && B->Bytes) {
    Result.Target->Bytes = Terms.select(Condition, A->Bytes, B->Bytes);
    Result.Target->Allocated = A->Allocated;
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
      if (isComputedKey(Key) && !(Then.has(Key) && Else.has(Key)))
        continue;
      if (llvm::none_of(Fields, [&](const auto &Done) { return Done.first == Key; }))
        Fields.emplace_back(Key, choose(Condition, field(Then, Key), field(Else, Key)));
    }
  }
  Source *Rest = Then.Rest ? Then.Rest : Else.Rest;
  if (Then.Rest && Else.Rest && Then.Rest != Else.Rest) {
    unsigned Depth = std::max(Then.Rest->Depth, Else.Rest->Depth) + 1;
    Rest = Depth > 32
               ? unknown(Reason::TooComplex, "a value depends on too many branches", Condition).Rest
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
