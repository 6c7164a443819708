// The part of Memory that reads and writes a host array at a computed index.

#include "extract/interpreter/Memory.h"

namespace dimcheck {

bool Memory::holdsInputs(const Value &Table) {
  return Table.isLazy() && Table.Rest->Kind == Op::Input;
}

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
  if (holdsInputs(Table) || Table.has(Element->Key))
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
