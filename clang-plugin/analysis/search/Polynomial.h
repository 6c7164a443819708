#ifndef DIMCHECK_ANALYSIS_SEARCH_POLYNOMIAL_H
#define DIMCHECK_ANALYSIS_SEARCH_POLYNOMIAL_H

#include "analysis/search/Valuation.h"
#include "model/TermPool.h"

namespace dimcheck {

/// A term as a sum of products over the integers, where nothing wraps. Its atoms are leaves, and
/// the operations that are neither sums nor products. Equal formulas have equal polynomials.
class Polynomial {
public:
  struct Product {
    /// In the order of their Ids, with repeats for powers.
    llvm::SmallVector<Term, 3> Atoms;
    Integer Factor = 0;

    bool uses(Dependencies Set) const {
      return llvm::any_of(Atoms, [&](Term T) { return T->uses(Set); });
    }
    bool operator==(const Product &Other) const {
      return Factor == Other.Factor && Atoms == Other.Atoms;
    }
  };

  Polynomial() = default;
  explicit Polynomial(Product Only) { add(std::move(Only)); }
  static Polynomial constant(Integer Value) { return Polynomial({{}, Value}); }
  /// A part that would expand to very many products stays an atom.
  static Polynomial of(Term T);

  Polynomial operator+(const Polynomial &Other) const;
  Polynomial operator-(const Polynomial &Other) const { return *this + Other * constant(-1); }
  Polynomial operator*(const Polynomial &Other) const;
  bool operator==(const Polynomial &Other) const { return Products == Other.Products; }
  bool operator!=(const Polynomial &Other) const { return !(*this == Other); }

  llvm::ArrayRef<Product> products() const { return Products; }
  /// Empty unless it is a constant.
  std::optional<Integer> constantValue() const;
  /// The sum of the products that depend on \p Set.
  Polynomial partOn(Dependencies Set) const;
  /// A and B, such that this is `Atom * A + B` and B is free of \p Atom.
  std::pair<Polynomial, Polynomial> split(Term Atom) const;

  Term term(TermPool &Terms) const;
  /// Empty unless every atom has a single value.
  std::optional<Integer> value(Valuation &Values) const;

  /// Whether it is at least zero for all inputs that are. False means that no proof was found.
  bool isNonNegative() const;

private:
  void add(Product New);

  /// Sorted by their atoms. None has a factor of zero.
  llvm::SmallVector<Product, 2> Products;
};

} // namespace dimcheck

#endif
