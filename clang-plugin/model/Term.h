#ifndef DIMCHECK_MODEL_TERM_H
#define DIMCHECK_MODEL_TERM_H

#include "model/Reason.h"
#include <array>
#include <cstdint>

namespace dimcheck {

/// Wide enough for every C++ integer, signed or not.
using Integer = __int128;

struct NumberType {
  uint8_t Bits = 32;
  bool Signed = true;
  bool Float = false;

  Integer min() const { return Signed ? -(Integer(1) << (Bits - 1)) : 0; }
  Integer max() const { return (Integer(1) << (Bits - Signed)) - 1; }
  /// Reduces \p Value modulo 2^Bits into this type's range.
  Integer wrap(Integer Value) const {
    Value &= (Integer(1) << Bits) - 1;
    return Value > max() ? Value - (Integer(1) << Bits) : Value;
  }
  bool operator==(NumberType Other) const {
    return Bits == Other.Bits && Signed == Other.Signed && Float == Other.Float;
  }
  bool operator!=(NumberType Other) const { return !(*this == Other); }
};

inline constexpr NumberType BoolType{1, false, false};
inline constexpr NumberType IntType{32, true, false};
inline constexpr NumberType UnsignedType{32, false, false};
inline constexpr NumberType LongType{64, true, false};
inline constexpr NumberType DoubleType{64, true, true};

enum class Register { ThreadIdx, BlockIdx, BlockDim, GridDim };
inline constexpr unsigned NumAxes = 3;

/// A set of special registers and of kinds of leaf.
using Dependencies = uint32_t;

constexpr Dependencies on(Register R, unsigned Axis) {
  return 1U << (static_cast<unsigned>(R) * NumAxes + Axis);
}
constexpr Dependencies on(Register R) { return on(R, 0) | on(R, 1) | on(R, 2); }

inline constexpr Dependencies OnThread = on(Register::ThreadIdx) | on(Register::BlockIdx);
inline constexpr Dependencies OnShape = on(Register::BlockDim) | on(Register::GridDim);
inline constexpr Dependencies OnCounter = 1U << 12;
inline constexpr Dependencies OnInput = 1U << 13;
inline constexpr Dependencies OnParameter = 1U << 14;
inline constexpr Dependencies OnData = 1U << 15;
inline constexpr Dependencies OnExchange = 1U << 16;
inline constexpr Dependencies OnUnknown = 1U << 17;
inline constexpr Dependencies OnVarying = OnThread | OnCounter;
inline constexpr Dependencies OnOpaque = OnData | OnExchange | OnUnknown;

enum class Op : uint8_t {
  Constant,
  Register,
  Counter,   ///< The number of iterations that a device loop has completed.
  Input,     ///< A named value that the host program is free to choose.
  Parameter, ///< Part of a kernel's parameter, until a launch supplies it.
  Data,      ///< What a kernel loads from global memory, or computes in floating point.
  Exchange,  ///< What a thread gets from others: by shared memory, a shuffle or an atomic.
  Unknown,   ///< Anything else. Its name says why, in words.
  Cast,
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Shl,
  Shr,
  BitAnd,
  BitOr,
  BitXor,
  Min,
  Max,
  Less,
  LessEqual,
  Equal,
  Not,
  And,
  Or,
  Select,
  Floor,
  Ceil,
  Sqrt,
  Log,
  Log2,
  Exp2,
};

enum class InputKind : uint8_t {
  Size,      ///< A parameter, field or call result.
  Device,    ///< A queried attribute. The node's value is a typical one.
  Arguments, ///< The argc of main(), which steers but sizes nothing.
  Pointer,   ///< Whether a pointer is set or a tensor is on the device, as it usually is.
  Iteration, ///< The number of iterations that a host loop has completed.
  /// What another input was in an earlier call, which set a static local. The node's value is the
  /// Id of that input.
  Earlier,
  /// Stands for all the inputs that have its Owner. It only appears behind an unknown.
  Whole,
};

/// An immutable expression. Equal expressions of one TermPool are the same node.
struct Node {
  /// A constant's value (a double's bits for floating point), a register's bit, or the
  /// Location at which an unknown arose.
  Integer Value = 0;
  /// For an opaque leaf, the terms that it was computed from.
  std::array<const Node *, 3> Operands{};
  llvm::StringRef Name;
  unsigned Id = 0;
  /// The highest Id of a counter or opaque leaf within, which tells loop invariants apart.
  unsigned Newest = 0;
  /// What the value is a formula of. An opaque leaf hides its operands here.
  Dependencies Direct = 0;
  /// What can influence the value, through opaque leaves too.
  Dependencies Reach = 0;
  /// The host object that an input is a member or an element of. Zero if there is none.
  unsigned Owner = 0;
  uint16_t Depth = 0;
  Op Kind = Op::Constant;
  InputKind Origin = InputKind::Size;
  Reason Why = Reason::None;
  NumberType Type;

  const Node *lhs() const { return Operands[0]; }
  const Node *rhs() const { return Operands[1]; }
  bool isConstant() const { return Kind == Op::Constant; }
  bool is(Integer Constant) const { return isConstant() && Value == Constant; }
  bool isLeaf() const { return Kind <= Op::Unknown; }
  bool isSize() const {
    return Kind == Op::Input && (Origin == InputKind::Size || Origin == InputKind::Earlier) &&
           Type != BoolType;
  }
  bool uses(Dependencies Set) const { return (Direct & Set) != 0; }
  bool reaches(Dependencies Set) const { return (Reach & Set) != 0; }
};

using Term = const Node *;

inline bool isConvertedInteger(Term T) {
  return T->Kind == Op::Cast && T->Type.Float && !T->lhs()->Type.Float;
}

inline Term withoutCasts(Term T) {
  while (T->Kind == Op::Cast)
    T = T->lhs();
  return T;
}

} // namespace dimcheck

#endif
