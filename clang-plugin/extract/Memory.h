#ifndef DIMCHECK_EXTRACT_MEMORY_H
#define DIMCHECK_EXTRACT_MEMORY_H

#include "extract/Value.h"
#include "model/TermPool.h"

namespace dimcheck {

/// The objects of one evaluation and their current values, with a log that can undo writes.
class Memory {
public:
  /// \p Kernel is null on the host.
  Memory(TermPool &Terms, KernelSummary *Kernel) : Terms(Terms), Kernel(Kernel) {}

  // Values

  Source *source(Op Kind, const llvm::Twine &Name, Term From = nullptr);
  Value lazy(Op Kind, const llvm::Twine &Name, Term From = nullptr) {
    return Value::lazy(source(Kind, Name, From));
  }
  Value unknown(const llvm::Twine &Why, Term From = nullptr) {
    return lazy(Op::Unknown, Why, From);
  }
  Value zero() { return lazy(Op::Constant, ""); }

  Term asNumber(const Value &V, NumberType Type);
  Value asPointer(const Value &V);
  Value field(const Value &V, llvm::StringRef Key);
  Value withField(const Value &V, llvm::StringRef Key, Value Field);
  Value choose(Term Condition, const Value &Then, const Value &Else);
  /// Appends the terms that \p V was computed from.
  void appendTerms(const Value &V, llvm::SmallVectorImpl<Term> &Out) const;
  llvm::StringRef indexKey(Integer Index);

  template <typename T> const Chain<T> *prepend(T Item, const Chain<T> *Next) {
    return new (Arena.Allocate<Chain<T>>()) Chain<T>{Item, Next};
  }

  /// The parts of the kernel's parameters that have been read.
  llvm::ArrayRef<Source *> parametersRead() const { return Parameters; }

  // Objects

  Region *object(llvm::StringRef Name, Value Contents);
  Region *buffer(const Buffer &Description);
  Region *child(Region *Parent, llvm::StringRef Key);
  Value pointerTo(Region *Target, Term Offset = nullptr);
  /// The object of \p Bytes bytes at \p Pointer. Null if it is not known which that is.
  Region *locate(const Value &Pointer, Integer Bytes);

  /// The element at \p Pointer of a short host table, as a choice among all of them. None for
  /// any other array.
  Value lookUp(const Value &Pointer, Integer Bytes);

  Value read(const Region *R);
  void write(Region *R, Value V);
  /// Forgets what is known of \p R, and of what it points to, because unseen code can change it.
  /// Its numbers become new leaves of kind \p As.
  void forget(Region *R, Op As, llvm::StringRef Why, Term From = nullptr);
  /// forget() for whatever \p V points to.
  void forgetPointees(const Value &V, Op As, llvm::StringRef Why, Term From = nullptr);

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
  Source *child(Source *Parent, llvm::StringRef Key);
  Term indexOf(Term Offset, Integer Bytes);
  Value pointee(Source &S);
  Value choosePointers(Term Condition, const Value &Then, const Value &Else);
  Value chooseRecords(Term Condition, const Value &Then, const Value &Else);
  Provenance chooseProvenance(const Provenance &Then, const Provenance &Else);
  Value forgotten(const Value &V, Source *Fresh);

  TermPool &Terms;
  KernelSummary *Kernel;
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
