#ifndef DIMCHECK_EXTRACT_KEPTVALUES_H
#define DIMCHECK_EXTRACT_KEPTVALUES_H

#include "extract/Writes.h"
#include "model/Launch.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"

namespace dimcheck {

/// The parameter of \p Function that points or refers to a \p Class, if there is just one.
const clang::ParmVarDecl *parameterFor(const clang::FunctionDecl *Function,
                                       const clang::RecordDecl *Class);

/// The members and globals that one function computes and another launches with, such as a grid
/// that is set up once. A first evaluation shows which matter, and a second begins by setting them.
class KeptValues {
public:
  /// \p Written is of the file that defines \p Entry.
  KeptValues(const clang::FunctionDecl *Entry, const Writes &Written)
      : Entry(Entry), Written(Written) {}

  /// Notes that \p D is read before it is set. Returns the words for that unknown.
  std::string noteRead(const clang::ValueDecl *D);
  /// Chooses those that \p Launches depend on. False if there is none.
  bool chooseFor(llvm::ArrayRef<Launch> Launches);
  /// Whether some of the chosen ones may have another value: their first, another call's or
  /// another file's.
  bool areOpen() const;
  /// Whether the evaluation is of the call that first needs \p D, and so finds its initial value.
  bool isUnset(const clang::VarDecl *D) const { return Unset.contains(D); }
  /// Whether the constructor alone sets one of them.
  bool needConstructor() const {
    return llvm::any_of(Chosen, [&](const clang::ValueDecl *D) { return !Written.isModified(D); });
  }
  struct Setter {
    const clang::FunctionDecl *Function;
    /// Of the object that it runs on, is given or returns. Null if it only sets globals.
    const clang::RecordDecl *Class;
  };
  /// The functions, other than constructors, that set the chosen ones, in the order of the file.
  llvm::ArrayRef<Setter> setters() const { return Setters; }
  /// Whether only one of those changes \p D.
  bool isKept(const clang::ValueDecl *D) const {
    return llvm::any_of(Setters,
                        [&](const Setter &S) { return S.Function == Written.soleWriter(D); });
  }

private:
  bool canBeSet(const clang::ValueDecl *D) const;
  /// Whether \p D starts as a constant, and no code but \p Setter can change it.
  bool isOwnStateOf(const clang::FunctionDecl *Setter, const clang::VarDecl *D) const;
  /// The test by which \p D is filled when it is first needed, as in `if (!limit) limit =
  /// query();`.
  const clang::IfStmt *firstUseOf(const clang::VarDecl *D) const;
  void choose(const clang::ValueDecl *D);

  const clang::FunctionDecl *Entry;
  const Writes &Written;
  llvm::StringMap<llvm::SmallSetVector<const clang::ValueDecl *, 1>> Read;
  llvm::SmallSetVector<const clang::ValueDecl *, 4> Chosen;
  llvm::SmallPtrSet<const clang::VarDecl *, 2> Unset;
  bool LaterCallsDiffer = false;
  llvm::SmallVector<Setter, 2> Setters;
};

} // namespace dimcheck

#endif
