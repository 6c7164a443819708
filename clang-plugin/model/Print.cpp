#include "model/Print.h"
#include "model/Arithmetic.h"
#include "llvm/ADT/StringExtras.h"
#include <sstream>

namespace dimcheck {

namespace {

struct Spelling {
  const char *Text;
  /// Higher binds tighter. Zero marks a function.
  int Precedence;
};

} // namespace

static constexpr size_t MaxLength = 120;

static Spelling spellingOf(Op Kind) {
  // In the order of Op, from Add.
  static constexpr std::array<Spelling, 25> Table{
      {{"+", 9},    {"-", 9},   {"*", 10},   {"/", 10},  {"%", 10},  {"<<", 8},    {">>", 8},
       {"&", 5},    {"|", 3},   {"^", 4},    {"min", 0}, {"max", 0}, {"<", 7},     {"<=", 7},
       {"==", 6},   {"!", 0},   {"&&", 2},   {"||", 2},  {"?", 1},   {"floor", 0}, {"ceil", 0},
       {"sqrt", 0}, {"log", 0}, {"log2", 0}, {"exp2", 0}}};
  return Table[static_cast<size_t>(Kind) - static_cast<size_t>(Op::Add)];
}

static std::string leafText(Term T) {
  if (T->Kind == Op::Unknown)
    return "?";
  if (!T->isConstant())
    return T->Name.str();
  if (!T->Type.Float)
    return toString(T->Value);
  std::ostringstream Text;
  Text << toDouble(T->Value);
  return Text.str();
}

static void print(Term T, int Outer, std::string &Out) {
  T = withoutCasts(T);
  if (Out.size() > MaxLength)
    return;
  if (T->isLeaf()) {
    Out += leafText(T);
    return;
  }
  // In an unsigned type, `n - 1` is kept as `n` plus the largest value.
  Integer Wrap = Integer(1) << T->Type.Bits;
  bool Subtracts =
      T->Kind == Op::Add && !T->Type.Float && T->rhs()->isConstant() && T->rhs()->Value > Wrap / 2;
  // A variable that counts down is kept as its start plus a negative multiple of the iteration.
  Term Step = T->Kind == Op::Add ? withoutCasts(T->rhs()) : nullptr;
  bool CountsDown = Step && Step->Kind == Op::Mul && !Step->Type.Float &&
                    Step->rhs()->isConstant() && Step->rhs()->Value < 0;
  auto [Text, Precedence] = spellingOf(Subtracts || CountsDown ? Op::Sub : T->Kind);
  bool Function = Precedence == 0;
  bool Parentheses = Function || Precedence < Outer;
  Out += Function ? Text : "";
  Out += Parentheses ? "(" : "";
  print(T->lhs(), Precedence, Out);
  if (T->rhs()) {
    Out += Function ? ", " : std::string(" ") + Text + " ";
    if (Subtracts) {
      Out += toString(Wrap - T->rhs()->Value);
    } else if (CountsDown) {
      print(Step->lhs(), Precedence + 1, Out);
      Out += Step->rhs()->is(-1) ? "" : " * " + toString(-Step->rhs()->Value);
    } else {
      print(T->rhs(), Precedence + 1, Out);
    }
  }
  if (T->Kind == Op::Select) {
    Out += " : ";
    print(T->Operands[2], Precedence, Out);
  }
  Out += Parentheses ? ")" : "";
}

std::string toString(Integer Value) {
  return Value < 0 ? std::to_string(static_cast<int64_t>(Value))
                   : std::to_string(static_cast<uint64_t>(Value));
}

std::string toString(Term T) {
  std::string Out;
  print(T, 0, Out);
  if (Out.size() > MaxLength)
    Out = Out.substr(0, Out.rfind(' ', MaxLength)) + " ...";
  return Out;
}

template <typename T> static std::string triple(const std::array<T, NumAxes> &Sizes) {
  return "(" + toString(Sizes[0]) + ", " + toString(Sizes[1]) + ", " + toString(Sizes[2]) + ")";
}

std::string toString(const std::array<Term, NumAxes> &Sizes) { return triple(Sizes); }
std::string toString(const std::array<Integer, NumAxes> &Sizes) { return triple(Sizes); }

std::string registerNames(Dependencies Registers) {
  static constexpr std::array Names{"threadIdx.", "blockIdx.", "blockDim.", "gridDim."};
  llvm::SmallVector<std::string> Words;
  for (unsigned R = 0; R < Names.size(); ++R) {
    std::string Axes;
    for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
      if (Registers & on(static_cast<Register>(R), Axis))
        Axes += axisName(Axis);
    if (!Axes.empty())
      Words.push_back(Names[R] + Axes);
  }
  return llvm::join(Words, " ");
}

} // namespace dimcheck
