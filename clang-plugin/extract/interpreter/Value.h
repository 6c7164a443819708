#ifndef DIMCHECK_EXTRACT_INTERPRETER_VALUE_H
#define DIMCHECK_EXTRACT_INTERPRETER_VALUE_H

#include "model/KernelSummary.h"
#include "llvm/ADT/DenseMap.h"
#include <memory>

namespace clang {
class BinaryOperator;
class FieldDecl;
class FunctionDecl;
class VarDecl;
} // namespace clang

namespace dimcheck {

struct Region;
struct Source;
struct Value;

/// An immutable list that copies of a value share.
template <typename T> struct Chain {
  T Item;
  const Chain *Next = nullptr;
};

using CommaChain = Chain<const clang::BinaryOperator *>;

/// How a number came about, which constant folding would otherwise forget.
struct Provenance {
  Location Chosen = 0;
  Term Divisor = nullptr;
  /// Set while the number is exactly this quotient and has one use.
  const clang::BinaryOperator *Division = nullptr;
  Term Dividend = nullptr;
  const CommaChain *Commas = nullptr;
  /// It came through a parameter or a member.
  bool Passed = false;
};

using Members = std::vector<std::pair<llvm::StringRef, Value>>;

/// The symbolic value of an expression. A glvalue's is a pointer.
struct Value {
  enum class Kind {
    None, ///< Void, or not initialised.
    Number,
    Pointer,
    /// A class or array, keyed by field name or "[index]". With only Rest set, it stands for a
    /// value of any type that nothing has looked at yet.
    Record,
  };
  Kind Is = Kind::None;
  /// The number, or a pointer's offset in bytes.
  Term Number = nullptr;
  Provenance From;

  Region *Target = nullptr;
  Term NonNull = nullptr;
  /// The array subscripts that led here, innermost first.
  const Chain<Subscript> *Subscripts = nullptr;

  /// For a fixed place in device memory, what the host may have put there.
  Source *Copied = nullptr;

  std::shared_ptr<const Members> Fields;
  /// Supplies the members that Fields lacks.
  Source *Rest = nullptr;

  static Value number(Term T) {
    Value V;
    V.Is = Kind::Number;
    V.Number = T;
    return V;
  }
  static Value record(Members Fields, Source *Rest = nullptr) {
    Value V;
    V.Is = Kind::Record;
    if (!Fields.empty())
      V.Fields = std::make_shared<const Members>(std::move(Fields));
    V.Rest = Rest;
    return V;
  }
  static Value lazy(Source *From) { return record({}, From); }

  bool isNumber() const { return Is == Kind::Number; }
  bool isPointer() const { return Is == Kind::Pointer; }
  bool isRecord() const { return Is == Kind::Record; }
  bool isLazy() const { return isRecord() && !Fields && Rest; }
  bool has(llvm::StringRef Key) const {
    return Fields && llvm::is_contained(llvm::make_first_range(*Fields), Key);
  }
  bool sameAs(const Value &Other) const {
    return Is == Other.Is && Number == Other.Number && Target == Other.Target &&
           NonNull == Other.NonNull && Fields == Other.Fields && Rest == Other.Rest;
  }
};

/// Whether \p Key is that of an element at a computed index, which any other key may name too.
inline bool isComputedKey(llvm::StringRef Key) {
  return Key.starts_with("[") && Key.contains("]#");
}

/// A dim3 or uint3.
inline Value triple(Value X, Value Y, Value Z) {
  return Value::record({{"x", std::move(X)}, {"y", std::move(Y)}, {"z", std::move(Z)}});
}

/// A vector or an initializer list.
inline Value sequence(Value Size, Value Data) {
  return Value::record({{"size()", std::move(Size)}, {"#data", std::move(Data)}});
}

/// Makes the parts of a value on demand, so that a large struct costs only what is read of it.
struct Source {
  /// The kind of leaf that it makes. Constant makes zeros, and Select chooses between Choices.
  Op Kind = Op::Unknown;
  InputKind Origin = InputKind::Size;
  /// The user's words for the value.
  llvm::StringRef Name;
  /// Why and where an unknown arose.
  Reason Why = Reason::None;
  llvm::StringRef Text;
  Location Loc = 0;
  /// Shared by all the parts of one object that is an input.
  unsigned Owner = 0;
  /// Counts the calls that may have changed it.
  unsigned Version = 0;
  /// It took the place of a value that was forgotten.
  bool Replaces = false;
  /// What precedes a field's name, such as "wall." or "layer->".
  llvm::StringRef Prefix;
  /// What opaque leaves come from, or the condition of a choice.
  Term From = nullptr;
  std::array<Source *, 2> Choices{};
  /// How deeply choices nest here.
  unsigned Depth = 0;

  Source *Parent = nullptr;
  llvm::StringRef Key;
  /// Which parameter of the kernel this is, if it has no parent.
  unsigned Index = 0;
  bool IsPointee = false;
  /// The device variable that this is, in place of a parameter.
  const clang::VarDecl *Symbol = nullptr;
  /// The device memory that it lies in. Null for a part of a parameter itself.
  const Region *Within = nullptr;

  llvm::SmallDenseMap<llvm::StringRef, Source *, 2> Children;
  Term AsNumber = nullptr;
  Value AsPointer;

  /// Grows whenever this, or an object around it, may have changed.
  unsigned age() const { return Version + (Parent ? Parent->age() : 0); }
};

/// Something that a pointer can point to: an object, a part of one, a device buffer or a function.
struct Region {
  Region *Root = nullptr;
  Region *Parent = nullptr;
  llvm::StringRef Key;
  llvm::StringRef Name;
  llvm::SmallDenseMap<llvm::StringRef, Region *, 2> Children;
  bool IsArray = false;
  /// The member that this is, once it has been named as one.
  const clang::FieldDecl *Field = nullptr;
  /// Its address has been made from that of the whole object, and so may lead to the rest.
  bool StandsForWhole = false;
  /// Set for an element whose index is computed.
  Term Index = nullptr;
  unsigned Id = 0;

  // The rest is only set in a root.
  Value Contents;
  /// It existed before the evaluation began, however late it was first named.
  bool Preexisting = false;
  /// Counts the calls that may have changed it, or the stores to device memory.
  unsigned Version = 0;
  /// Tells apart the buffers that a host pointer may lead to. Zero for anything else.
  unsigned Identity = 0;
  /// Set for memory whose accesses are recorded rather than tracked.
  Buffer *Device = nullptr;
  /// The size of an allocation.
  Term Bytes = nullptr;
  Location Allocated = 0;
  const clang::FunctionDecl *Function = nullptr;
  /// For a choice of two functions, what selects the first.
  Term Condition = nullptr;
  /// The same for a copy of either of two objects, to which a write must go through.
  Term CopiesFirst = nullptr;
  std::array<Region *, 2> Choices{};

  bool isFunction() const { return Function || Condition; }
};

} // namespace dimcheck

#endif
