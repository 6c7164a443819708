#include "extract/interpreter/Memory.h"
#include "model/Print.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

namespace dimcheck {

Region *Memory::object(llvm::StringRef Name, Value Contents) {
  Region &R = *new (Regions.Allocate()) Region;
  R.Root = &R;
  R.Name = Name;
  R.Id = NumRegions++;
  R.Contents = std::move(Contents);
  return &R;
}

Region *Memory::buffer(const Buffer &Description) {
  Region *R = object(Description.Name, {});
  R->Device = &Kernel->Buffers.emplace_back(Description);
  return R;
}

Region *Memory::child(Region *Parent, llvm::StringRef Key) {
  Region *&Child = Parent->Children[Key];
  if (!Child) {
    Child = object(Key.starts_with("[") ? Parent->Name : Key, {});
    Child->Root = Parent->Root;
    Child->Parent = Parent;
    Child->Key = Key;
  }
  return Child;
}

Value Memory::pointerTo(Region *Target, Term Offset) {
  Value V;
  V.Is = Value::Kind::Pointer;
  V.Target = Target;
  V.Number = Offset ? Offset : Terms.constant(0);
  V.NonNull = Terms.boolean(true);
  return V;
}

Term Memory::indexOf(Term Offset, Integer Bytes) {
  return Offset->Kind == Op::Mul && Offset->rhs()->is(Bytes)
             ? Offset->lhs()
             : Terms.wide(Op::Div, Offset, Terms.constant(Bytes));
}

Region *Memory::locate(const Value &Pointer, Integer Bytes) {
  Region *R = Pointer.Target;
  Term Offset = Pointer.Number;
  if (!R->IsArray)
    return Offset->is(0) ? R : nullptr;
  if (Offset->isConstant())
    return child(R, indexKey(Offset->Value / Bytes));
  // Each element of an array of inputs is an input, whichever element it is.
  Value Elements = read(R);
  if (!Elements.isLazy() || Elements.Rest->Kind != Op::Input)
    return nullptr;
  return child(R,
               Terms.save("[" + toString(indexOf(Offset, Bytes)) + "]#" + llvm::Twine(Offset->Id)));
}

Value Memory::lookUp(const Value &Pointer, Integer Bytes) {
  static constexpr size_t MaxEntries = 32;
  Value Table = read(Pointer.Target);
  if (Kernel || !Table.Fields || Table.Fields->size() > MaxEntries || !Table.Rest ||
      Table.Rest->Kind != Op::Constant)
    return {};
  Value Result;
  for (size_t Index = Table.Fields->size(); Index-- > 0;)
    Result = choose(Terms.binary(Op::Equal, indexOf(Pointer.Number, Bytes), Terms.constant(Index)),
                    field(Table, indexKey(Index)), Result);
  return Result;
}

Value Memory::read(const Region *R) {
  return R->Parent ? field(read(R->Parent), R->Key) : R->Contents;
}

void Memory::write(Region *R, Value V) {
  // An element at a computed index may be any of them, so the array stays an array of inputs.
  for (Region *Part = R; Part->Parent; Part = Part->Parent)
    if (Part->Key.contains("]#"))
      return;
  Log.emplace_back(R, R->Root->Contents);
  for (; R->Parent; R = R->Parent)
    V = withField(read(R->Parent), R->Key, std::move(V));
  R->Contents = std::move(V);
}

Value Memory::forgotten(const Value &V, Source *Fresh) {
  // What the evaluation made itself, such as a string, is not the same before and after.
  if (V.Rest && V.Rest->Replaces && !V.Rest->Parent && !V.Rest->IsPointee &&
      V.Rest->Children.empty())
    return Value::lazy(Fresh);
  if (!V.isRecord() || !V.Rest || V.Rest->Kind != Op::Input || Fresh->Kind != Op::Input)
    return Value::lazy(Fresh);
  // Inputs are already free. Keeping them keeps the conditions that they were tested by.
  Members Fields;
  if (V.Fields)
    for (const auto &[Key, Field] : *V.Fields)
      Fields.emplace_back(Key, forgotten(Field, child(Fresh, Key)));
  return Value::record(std::move(Fields), V.Rest);
}

void Memory::forget(Region *R, const Value &Like) {
  if (R->Root->Device || R->isFunction())
    return;
  ++R->Root->Version;
  Value Old = read(R);
  if (Old.Rest)
    ++Old.Rest->Version;
  Source *Fresh = sourceLike(*Like.Rest, R->Name);
  Fresh->IsPointee = R->IsArray;
  Fresh->Replaces = true;
  if (Value New = forgotten(Old, Fresh); !New.sameAs(Old))
    write(R, std::move(New));
  forgetPointees(Old, Like);
}

void Memory::forgetPointees(const Value &V, const Value &Like) {
  if (V.Fields)
    for (const auto &Entry : *V.Fields)
      forgetPointees(Entry.second, Like);
  if (!V.isPointer() || Indirections >= 2)
    return;
  llvm::SaveAndRestore Nested(Indirections, Indirections + 1);
  forget(V.Target, Like);
}

llvm::SmallVector<Region *> Memory::written(Mark Since) const {
  llvm::SmallSetVector<Region *, 8> Result;
  for (const auto &Entry : llvm::drop_begin(Log, Since.Writes))
    if (existedAt(Entry.first, Since))
      Result.insert(Entry.first);
  return {Result.begin(), Result.end()};
}

void Memory::undo(Mark To) {
  for (; Log.size() > To.Writes; Log.pop_back())
    if (auto &[R, Old] = Log.back(); existedAt(R, To))
      R->Root->Contents = std::move(Old);
}

} // namespace dimcheck
