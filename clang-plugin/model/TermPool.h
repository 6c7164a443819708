#ifndef DIMCHECK_MODEL_TERMPOOL_H
#define DIMCHECK_MODEL_TERMPOOL_H

#include "model/Term.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/StringSaver.h"

namespace dimcheck {

using Substitution = llvm::DenseMap<Term, Term>;

/// Owns terms, and simplifies each as it is made. A term nested deeper than MaxDepth becomes an
/// unknown, so that code may recurse over any term.
class TermPool {
public:
  static constexpr unsigned MaxDepth = 160;

  Term constant(Integer Value, NumberType Type = LongType);
  Term real(double Value, NumberType Type);
  Term boolean(bool Value) { return constant(Value, BoolType); }
  Term special(Register R, unsigned Axis);

  /// Each call makes a distinct leaf.
  Term leaf(Op Kind, NumberType Type, const llvm::Twine &Name, llvm::ArrayRef<Term> From = {});
  Term input(NumberType Type, const llvm::Twine &Name, InputKind Origin = InputKind::Size,
             Integer Typical = 0, unsigned Owner = 0);
  Term unknown(NumberType Type, Reason Why, const llvm::Twine &Text, Location Loc,
               llvm::ArrayRef<Term> From = {});
  /// Gives an unknown the words that the user has for its value. The first label stays.
  void label(Term Unknown, llvm::StringRef Name) { Labels.try_emplace(Unknown, Name); }
  llvm::StringRef labelOf(Term Unknown) const { return Labels.lookup(Unknown); }

  /// A host loop's counter is shown as the user's variable: \p Name, whose value is \p Shown.
  void label(Term Counter, llvm::StringRef Name, Term Shown) {
    label(Counter, Name);
    ShownAs.try_emplace(Counter, Shown);
  }
  /// The value that goes with labelOf(\p Leaf).
  Term shownAs(Term Leaf) const {
    Term Shown = ShownAs.lookup(Leaf);
    return Shown ? Shown : Leaf;
  }

  Term cast(Term T, NumberType Type);
  /// The result has the type of \p A, to which \p B is converted unless it is a shift count.
  /// Comparisons compare values, whatever the types.
  Term binary(Op Kind, Term A, Term B);
  Term unary(Op Kind, Term A);
  Term negation(Term A) { return unary(Op::Not, A); }
  Term select(Term Condition, Term Then, Term Else);
  Term all(llvm::ArrayRef<Term> Conditions);
  /// binary() on operands widened to 64 bits.
  Term wide(Op Kind, Term A, Term B) { return binary(Kind, cast(A, LongType), cast(B, LongType)); }

  /// Replaces the keys of \p Map within \p T. \p Map also serves as the cache.
  Term substitute(Term T, Substitution &Map);

  llvm::StringRef save(const llvm::Twine &Text) { return Strings.save(Text); }
  /// The Id that the next term will get.
  unsigned size() const { return Count; }

private:
  /// With its hash beside it, a term need not be loaded to pass over it or to move it.
  using Hashed = std::pair<unsigned, Term>;
  struct ByContents : llvm::DenseMapInfo<Hashed> {
    static unsigned getHashValue(Hashed T) { return T.first; }
    static bool isEqual(Hashed A, Hashed B);
  };

  Node *allocate(const Node &Prototype);
  Term leafLike(Node Prototype, llvm::ArrayRef<Term> From);
  Term intern(const Node &Prototype);
  Term make(Op Kind, NumberType Type, Term A, Term B = nullptr, Term C = nullptr);
  Term simplifyArithmetic(Op Kind, Term A, Term B);
  Term simplifyComparison(Op Kind, Term A, Term B);
  Term simplifyLogic(Op Kind, Term A, Term B);

  llvm::BumpPtrAllocator Arena;
  llvm::UniqueStringSaver Strings{Arena};
  llvm::DenseSet<Hashed, ByContents> Interned;
  llvm::DenseMap<Term, llvm::StringRef> Labels;
  Substitution ShownAs;
  /// The leaves of the terms that are too deep for a new leaf to come from.
  llvm::DenseMap<Term, llvm::SmallVector<Term, 0>> Flattened;
  /// Most requests are for a few small constants.
  std::array<Term, 256> RecentConstants{};
  unsigned Count = 0;
};

} // namespace dimcheck

#endif
