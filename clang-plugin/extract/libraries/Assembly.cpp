// Inline PTX.

#include "Compat.h"
#include "extract/libraries/Libraries.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace dimcheck {

namespace {

/// One statement, such as `@p ld.global.v4.f32 {%0, %1, %2, %3}, [%4 + 16]`.
struct Instruction {
  explicit Instruction(StringRef Text) {
    Text = Text.ltrim(" \t\r\n{}");
    Predicated = Text.starts_with("@");
    if (Predicated)
      Text = Text.drop_until(llvm::isSpace).ltrim();
    StringRef Opcode = Text.take_until(llvm::isSpace);
    Operands = Text.drop_front(Opcode.size());
    Opcode.split(Words, '.');
  }

  bool has(StringRef Start) const {
    return llvm::any_of(Words, [&](StringRef Word) { return Word.starts_with(Start); });
  }

  /// How much a load or store moves. Zero if that is not spelt out.
  Integer bytes() const {
    unsigned Bits = 0;
    unsigned Lanes = 1;
    for (StringRef Word : Words) {
      unsigned Number = 0;
      if (Word.drop_while(llvm::isAlpha).take_while(llvm::isDigit).getAsInteger(10, Number))
        continue;
      if (Word.starts_with("v"))
        Lanes = Number;
      else if (StringRef("bsuf").contains(Word.front()))
        Bits = Word.ends_with("x2") ? 2 * Number : Number;
    }
    return Integer(Bits / CHAR_BIT) * Lanes;
  }

  SmallVector<StringRef, 6> Words;
  StringRef Operands;
  bool Predicated = false;
};

} // namespace

static Access::Kind kindOf(const Instruction &Step) {
  StringRef Name = Step.Words.front();
  if (Step.Predicated || !Step.bytes())
    return Access::Kind::Escape;
  if (Name == "ld" || Name == "ldu")
    return Access::Kind::Load;
  if (Name == "atom" || Name == "red")
    return Access::Kind::Atomic;
  return Name == "st" ? Access::Kind::Store : Access::Kind::Escape;
}

/// Records an access for each address in brackets. \p Operands are the outputs, then the inputs.
static void accessMemory(Machine &M, const Instruction &Step, ArrayRef<Value> Operands,
                         const Expr *At) {
  for (StringRef Rest = Step.Operands.split('[').second; !Rest.empty();
       Rest = Rest.split('[').second) {
    StringRef Address = Rest.split(']').first.trim();
    unsigned Index = 0;
    int64_t Offset = 0;
    if (!Address.consume_front("%") || Address.consumeInteger(10, Index) ||
        Index >= Operands.size() || !Operands[Index].isPointer()) {
      // An address in shared memory is passed as a number, and escaped when it became one.
      if (!Step.has("shared") && !Step.has("ldmatrix") && !Step.has("mbarrier"))
        M.Kernel->unseenStore(Reason::Unsupported, "assembly computes an address");
      continue;
    }
    Address = Address.ltrim(" +");
    bool Exact = Address.empty() || !Address.getAsInteger(0, Offset);
    Value Pointer = Operands[Index];
    Pointer.Number = M.Terms.wide(Op::Add, Pointer.Number, M.Terms.constant(Offset));
    Access::Kind How = Exact ? kindOf(Step) : Access::Kind::Escape;
    M.Kernel->access(How, Pointer, How == Access::Kind::Escape ? 1 : Step.bytes(), At,
                     M.Objects.summaryOf(Operands));
  }
}

static void executeInstruction(Machine &M, const Instruction &Step, ArrayRef<Value> Operands,
                               const Expr *At) {
  StringRef Name = Step.Words.front();
  if (Name.empty() && Step.has("shared"))
    M.Kernel->noteSharedInAssembly();
  if (At)
    accessMemory(M, Step, Operands, At);
  if (Step.Predicated)
    return;
  if ((Name == "bar" || Name == "barrier") && Step.has("sync") && !Step.has("warp") &&
      !Step.Operands.contains(','))
    barrier(M, "bar.sync");
  else if (Name == "trap")
    require(M, M.Terms.boolean(false));
  else if (Name == "exit")
    M.Flow.stop();
}

void executeAssembly(Machine &M, const GCCAsmStmt *Assembly) {
  std::string Storage = compat::assemblyText(*Assembly);
  StringRef Text = M.Kernel ? StringRef(Storage) : "";
  const Expr *At = nullptr;
  SmallVector<Value> Places;
  SmallVector<Value> Operands;
  for (auto [Index, Output] : llvm::enumerate(Assembly->outputs())) {
    Places.push_back(evaluate(M, Output));
    Operands.push_back(Assembly->isOutputPlusConstraint(Index)
                           ? load(M, Places.back(), Output->getType(), Output)
                           : Value());
  }
  for (const Expr *Input : Assembly->inputs()) {
    Operands.push_back(read(M, Input));
    At = At && !Operands.back().isPointer() ? At : Input;
  }
  for (StringRef Statement : llvm::split(Text, ';'))
    if (!Statement.trim().empty())
      executeInstruction(M, Instruction(Statement), Operands, At);

  Term Special = nullptr;
  for (StringRef Piece : llvm::drop_begin(llvm::split(Text, '%')))
    if (Term T = ptxRegister(
            M, Piece.take_while([](char C) { return llvm::isAlnum(C) || C == '.' || C == '_'; }))) {
      Special = T;
      Operands.push_back(Value::number(T));
    }
  bool OnlyMoves = Special && Text.ltrim().starts_with("mov.") && Text.count(';') <= 1;
  Term From = M.Objects.summaryOf(Operands);
  for (auto [Output, Place] : llvm::zip(Assembly->outputs(), Places)) {
    Value Result =
        M.Kernel ? M.Objects.lazy(Text.ltrim().starts_with("ld.global") ? Op::Data : Op::Exchange,
                                  "assembly", From)
                 : M.Objects.unknown(Reason::Unsupported, "assembly has no model", From);
    store(M, Place, typed(M, OnlyMoves ? Value::number(Special) : Result, Output->getType()),
          Output->getType(), Output);
  }
}

} // namespace dimcheck
