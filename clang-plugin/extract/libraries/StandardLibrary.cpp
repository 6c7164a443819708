// The library functions that mean the same on the host and on the device.

#include "extract/libraries/Libraries.h"
#include "llvm/ADT/STLExtras.h"

using namespace clang;

namespace dimcheck {

static Meaning passOn(Machine &, const Invocation &Call) {
  return Call.Written.size() == 1 || nameOf(Call.Callee).starts_with("__builtin")
             ? Meaning(Call.Arguments[0])
             : std::nullopt;
}

static Meaning assume(Machine &M, const Invocation &Call) {
  require(M, M.Terms.cast(numberArgument(M, Call, 0), BoolType));
  return Value();
}

static Meaning swapValues(Machine &M, const Invocation &Call) {
  Value First = argumentValue(M, Call, 0);
  store(M, Call.Arguments[0], argumentValue(M, Call, 1), Call.Written[0]->getType(), Call.Call);
  store(M, Call.Arguments[1], First, Call.Written[0]->getType(), Call.Call);
  return Value();
}

/// make_int2, make_cudaExtent, make_pair and their kin list the members in order.
static Meaning makeRecord(Machine &M, const Invocation &Call) {
  const RecordDecl *Record = Call.Call->getType()->getAsRecordDecl();
  if (!Record ||
      static_cast<size_t>(std::distance(Record->field_begin(), Record->field_end())) !=
          Call.Written.size() ||
      nameOf(Record).ends_with("_ptr"))
    return std::nullopt;
  Members Fields;
  for (const FieldDecl *Field : Record->fields())
    Fields.emplace_back(keyOf(Field, M.Terms), argumentValue(M, Call, Fields.size()));
  return Value::record(std::move(Fields));
}

Meaning callStandardLibrary(Machine &M, const Invocation &Call) {
  static constexpr Model Table[] = {
      {"expect", 1, passOn},   {"assume_aligned", 1, passOn}, {"move", 1, passOn},
      {"forward", 1, passOn},  {"addressof", 1, passOn},      {"as_const", 1, passOn},
      {"launder", 1, passOn},  {"assume", 1, assume},         {"__assume", 1, assume},
      {"swap", 2, swapValues}, {"make_*", 1, makeRecord},
  };
  if (Call.This.isPointer())
    return std::nullopt;
  if (Meaning Result = applyModel(Table, M, Call))
    return Result;
  if (Call.Callee->isConstexpr() || nameOf(Call.Callee) == "strlen")
    if (std::optional<Integer> Constant = constantValue(Call.Call, M.At.context()))
      return numberResult(M, Call, M.Terms.constant(*Constant));
  return std::nullopt;
}

} // namespace dimcheck
