#ifndef DIMCHECK_TEST_UNIT_MODEL_FORMULA_H
#define DIMCHECK_TEST_UNIT_MODEL_FORMULA_H

#include "model/TermPool.h"
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace dimcheck::test {

inline constexpr NumberType SizeType{64, false, false};
inline constexpr std::array VariableTypes{IntType, UnsignedType, LongType};

/// A value for each variable.
using Point = std::array<Integer, VariableTypes.size()>;
/// A term for each variable.
using Variables = std::array<Term, VariableTypes.size()>;

/// An expression as it was written. The compiler's own arithmetic evaluates it, so that it can
/// stand as the truth about the model's.
struct Formula {
  Op Kind = Op::Constant;
  NumberType Type;
  /// A constant's value, or the number of an Op::Input.
  Integer Value = 0;
  std::vector<Formula> Operands;

  /// Empty where C++ leaves the result undefined.
  std::optional<Integer> at(const Point &Values) const;
  Term build(TermPool &Terms, const Variables &Leaves) const;
  /// Shows the types and conversions, which the model's own printer leaves out.
  std::string text() const;
};

class RandomFormulas {
public:
  explicit RandomFormulas(unsigned Seed) : Engine(Seed) {}

  Formula number(unsigned Depth);
  Formula condition(unsigned Depth);
  /// Mostly small, and otherwise close to where some type wraps.
  Integer value(NumberType Type);
  unsigned below(size_t Count) { return Engine() % Count; }

private:
  Formula number(NumberType Type, unsigned Depth);

  std::mt19937 Engine;
};

Variables makeVariables(TermPool &Terms);

/// Every point from \p Low up to and including \p High.
std::vector<Point> pointsBetween(const Point &Low, const Point &High);

} // namespace dimcheck::test

#endif
