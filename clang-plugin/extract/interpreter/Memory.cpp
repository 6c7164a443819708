#include "extract/interpreter/Memory.h"
#include "model/Print.h"
#include "model/Traversal.h"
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
  if (Kernel)
    return nullptr;
  Term Index = indexOf(Offset, Bytes);
  Region *Element = child(R, Terms.save("[" + toString(Index) + "]#" + llvm::Twine(Offset->Id)));
  Element->Index = Index;
  return Element;
}

Value Memory::read(const Region *R) {
  if (!R->Parent)
    return R->Contents;
  return R->Index ? elementOf(read(R->Parent), R) : field(read(R->Parent), R->Key);
}

/// The part of \p Whole that \p Part is of its own root.
static Region *counterpart(Memory &Objects, const Region *Part, Region *Whole) {
  if (!Part->Parent)
    return Whole;
  Region *Same = Objects.child(counterpart(Objects, Part->Parent, Whole), Part->Key);
  Same->Index = Part->Index;
  return Same;
}

void Memory::write(Region *R, Value V) {
  if (Term First = R->Root->CopiesFirst; First && Indirections < 2) {
    llvm::SaveAndRestore Nested(Indirections, Indirections + 1);
    Region *A = counterpart(*this, R, R->Root->Choices[0]);
    Region *B = counterpart(*this, R, R->Root->Choices[1]);
    write(A, choose(First, V, read(A)));
    write(B, choose(First, read(B), V));
  }
  // To a loop, a write at a computed index is one to the whole array.
  Region *Changed = R;
  for (; R->Parent; R = R->Parent) {
    Value Whole = read(R->Parent);
    // The element may be any of them, so an array of inputs stays one.
    if (R->Index && holdsInputs(Whole))
      return;
    if (R->Index)
      Changed = R->Parent;
    V = R->Index ? withElement(Whole, R, std::move(V)) : withField(Whole, R->Key, std::move(V));
  }
  Log.emplace_back(Changed, R->Contents);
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
  if (R->StandsForWhole)
    R = R->Parent;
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

void Memory::escape(const Value &V) {
  static constexpr size_t MaxVisited = 256;
  llvm::SmallPtrSet<const Region *, 8> Seen;
  llvm::SmallVector<Value> Pending{V};
  while (!Pending.empty() && Seen.size() < MaxVisited) {
    Value Holder = Pending.pop_back_val();
    if (Holder.Fields)
      llvm::append_range(Pending, llvm::make_second_range(*Holder.Fields));
    if (!Holder.isPointer() || Holder.Target->Root->Device || !Seen.insert(Holder.Target).second)
      continue;
    Value Held = read(Holder.Target);
    if (!Held.isNumber())
      Pending.push_back(std::move(Held));
    else if (!Held.Number->Type.Float && !withoutCasts(Held.Number)->isSize())
      forget(Holder.Target,
             unknown(Reason::OpaqueCall, "code out of sight has its address", Held.Number));
  }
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
