#ifndef DIMCHECK_EXTRACT_INTERPRETER_MEMORY_H
#define DIMCHECK_EXTRACT_INTERPRETER_MEMORY_H

#include "extract/interpreter/Cursor.h"
#include "extract/interpreter/Value.h"
#include "model/TermPool.h"

namespace dimcheck {

/// The objects of one evaluation and their current values, with a log that can undo writes.
class Memory {
public:
  /// \p Kernel is null on the host.
  Memory(TermPool &Terms, const Cursor &At, KernelSummary *Kernel)
      : Terms(Terms), At(At), Kernel(Kernel) {}

  // Values

  Source *source(Op Kind, const llvm::Twine &Name, Term From = nullptr);
  Source *child(Source *Parent, llvm::StringRef Key);
  Value lazy(Op Kind, const llvm::Twine &Name, Term From = nullptr) {
    return Value::lazy(source(Kind, Name, From));
  }
  Value unknown(Reason Why, const llvm::Twine &Text, Term From = nullptr);
  /// What is read from memory that is not followed: data in a kernel, and unknown on the host.
  Value untracked(Term From);
  Term unknownCondition(Reason Why, const llvm::Twine &Text, llvm::ArrayRef<Term> From = {}) {
    return Terms.unknown(BoolType, Why, Text, At.here(), From);
  }
  Value zero() { return lazy(Op::Constant, ""); }

  Term asNumber(const Value &V, NumberType Type);
  /// \p ElementBytes describes the buffer, if this is its first use.
  Value asPointer(const Value &V, Integer ElementBytes = 0);
  Value field(const Value &V, llvm::StringRef Key);
  /// What \p V answers to \p Call, such as "size()", until something may have changed it.
  Value property(const Value &V, llvm::StringRef Call);
  Value withField(const Value &V, llvm::StringRef Key, Value Field);
  Value choose(Term Condition, const Value &Then, const Value &Else);
  /// One opaque term that comes from all of \p Values. Null if they are all constant.
  Term summaryOf(llvm::ArrayRef<Value> Values);
  /// The same, but with every part of \p Values, read or not, and what they point to.
  Term contentsOf(llvm::ArrayRef<Value> Values);
  /// The input that stands for all those of \p Owner.
  Term whole(unsigned Owner);
  llvm::StringRef indexKey(Integer Index);

  template <typename T> const Chain<T> *prepend(T Item, const Chain<T> *Next) {
    return new (Arena.Allocate<Chain<T>>()) Chain<T>{Item, Next};
  }

  /// The parts of the kernel's parameters that have been read.
  llvm::ArrayRef<Source *> parametersRead() const { return Parameters; }

  // Objects

  Region *object(llvm::StringRef Name, Value Contents);
  Value temporary(Value V) { return pointerTo(object("", std::move(V))); }
  Region *buffer(const Buffer &Description);
  Region *child(Region *Parent, llvm::StringRef Key);
  Value pointerTo(Region *Target, Term Offset = nullptr);
  /// The object of \p Bytes bytes at \p Pointer. Null if it is not known which that is.
  Region *locate(const Value &Pointer, Integer Bytes);

  Value read(const Region *R);
  void write(Region *R, Value V);
  /// Forgets what is known of \p R, and of what it points to, because unseen code can change it.
  /// It becomes a new value of the same kind and origin as the lazy value \p Like.
  void forget(Region *R, const Value &Like);
  /// forget() for whatever \p V points to.
  void forgetPointees(const Value &V, const Value &Like);
  /// Code out of sight gets \p V, and may set each integer that it leads to, as a parser of options
  /// does. One that is an input stays so.
  void escape(const Value &V);
  Value anyInput() { return lazy(Op::Input, ""); }

  // Undoing

  struct Mark {
    size_t Writes = 0;
    size_t Regions = 0;
  };
  Mark mark() const { return {Log.size(), NumRegions}; }
  /// What was written since \p Since, of the objects that existed then.
  llvm::SmallVector<Region *> written(Mark Since) const;
  /// Objects made since \p To keep their values, for pointers to them that survive.
  void undo(Mark To);

private:
  static bool existedAt(const Region *R, Mark M) {
    return R->Root->Preexisting || R->Root->Id < M.Regions;
  }
  Source *sourceLike(const Source &Like, const llvm::Twine &Name);
  Term leafOf(const Source &S, NumberType Type);
  void appendTerms(const Value &V, bool Unread, llvm::SmallVectorImpl<Term> &Out);
  Term combined(llvm::SmallVectorImpl<Term> &Parts);
  Value chooseObjects(Term Condition, Value Result, Region *A, Region *B);
  Term indexOf(Term Offset, Integer Bytes);
  Value pointee(Source &S, Integer ElementBytes);
  Value choosePointers(Term Condition, const Value &Then, const Value &Else);
  Value chooseRecords(Term Condition, const Value &Then, const Value &Else);
  Provenance chooseProvenance(const Provenance &Then, const Provenance &Else);
  Value forgotten(const Value &V, Source *Fresh);

  static bool holdsInputs(const Value &Table);
  /// An element of a short table, as a choice among all of them. None for any other array.
  Value lookUp(const Value &Table, Term Index);
  /// Whatever it is, it is the same until the table changes.
  Value elementOf(const Value &Table, const Region *Element);
  /// Of \p Table only this element stays known, since it may be any of the others.
  Value withElement(const Value &Table, const Region *Element, Value V);

  TermPool &Terms;
  const Cursor &At;
  KernelSummary *Kernel;
  llvm::DenseMap<unsigned, Term> Wholes;
  struct Reading {
    Value Table; ///< Keeps the address of its members from being used again.
    Value Element;
  };
  llvm::DenseMap<std::tuple<const Region *, const Members *, const Source *>, Reading> Elements;
  unsigned NumOwners = 0;
  llvm::BumpPtrAllocator Arena;
  llvm::SpecificBumpPtrAllocator<Source> Sources;
  llvm::SpecificBumpPtrAllocator<Region> Regions;
  unsigned NumRegions = 0;
  std::vector<Source *> Parameters;
  /// Each written region, with what its root held before.
  std::vector<std::pair<Region *, Value>> Log;
  /// How many pointers the operation in progress has followed.
  unsigned Indirections = 0;
};

} // namespace dimcheck

#endif
