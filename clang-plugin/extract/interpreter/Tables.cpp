// The part of Memory that reads and writes a host array at a computed index.

#include "extract/interpreter/Memory.h"
#include "llvm/ADT/SetVector.h"

namespace dimcheck {

/// Whether \p S is an input on each of the branches that meet in it.
static bool isAlwaysInput(const Source *S) {
  llvm::SmallSetVector<const Source *, 8> Seen;
  Seen.insert(S);
  for (size_t Next = 0; Next != Seen.size(); ++Next) {
    const Source *Part = Seen[Next];
    if (Part->Kind == Op::Select)
      Seen.insert(Part->Choices.begin(), Part->Choices.end());
    else if (Part->Kind != Op::Input)
      return false;
  }
  return true;
}

bool Memory::holdsInputs(const Value &Table) { return Table.isLazy() && isAlwaysInput(Table.Rest); }

Value Memory::lookUp(const Value &Table, Term Index) {
  static constexpr size_t MaxEntries = 32;
  if (!Table.Fields || Table.Fields->size() > MaxEntries || !Table.Rest ||
      Table.Rest->Kind != Op::Constant)
    return {};
  Value Result;
  for (size_t Entry = Table.Fields->size(); Entry-- > 0;)
    Result = choose(Terms.binary(Op::Equal, Index, Terms.constant(Entry)),
                    field(Table, indexKey(Entry)), Result);
  return Result;
}

Value Memory::elementOf(const Value &Table, const Region *Element) {
  // What made the whole table unknown is the better reason.
  bool IsUnknown = Table.isLazy() && Table.Rest->Why == Reason::TooComplex;
  if (holdsInputs(Table) || IsUnknown || Table.has(Element->Key))
    return field(Table, Element->Key);
  decltype(Elements)::key_type Key{Element, Table.Fields.get(), Table.Rest};
  if (auto Known = Elements.find(Key); Known != Elements.end())
    return Known->second.Element;
  Value Result = lookUp(Table, Element->Index);
  if (Result.Is == Value::Kind::None) {
    Result = untracked(summaryOf({Value::number(Element->Index), Table}));
    Result.Rest->Name = Terms.save(Element->Name + Element->Key.split('#').first);
  }
  Elements[Key] = {Table, Result};
  return Result;
}

Value Memory::withElement(const Value &Table, const Region *Element, Value V) {
  ++Element->Root->Version;
  Source *Others = untracked(summaryOf({Value::number(Element->Index), Table, V})).Rest;
  Others->Name = Element->Name;
  Others->IsPointee = Others->Replaces = true;
  return Value::record({{Element->Key, std::move(V)}}, Others);
}

} // namespace dimcheck
