#ifndef DIMCHECK_EXTRACT_EXTRACTION_H
#define DIMCHECK_EXTRACT_EXTRACTION_H

#include "extract/Architecture.h"
#include "extract/CallingFile.h"
#include "extract/KeptValues.h"
#include "extract/KernelInterface.h"
#include "clang/Basic/SourceManager.h"

namespace dimcheck {

/// Models the launches of a translation unit, and holds what its evaluations share.
class Extraction {
public:
  Extraction(clang::ASTContext &Context, const DefinitionFinder &Finder, FileModel &Model)
      : Context(Context), Finder(Finder), Model(Model), Index(Context), Target(Context) {}

  /// Fills in the model, in place of what an earlier run gave.
  void run();
  /// Has later runs read from other files the functions that are called at \p Places. False if
  /// there is no new one to read.
  bool followCallsAt(llvm::ArrayRef<Location> Places);
  /// The same for the getters on the way to the launches at \p Sites, which have findings.
  bool followGettersFor(llvm::ArrayRef<Location> Sites);

  const clang::ASTContext &context() const { return Context; }
  TermPool &terms() const { return Model.Terms; }
  SourceIndex &index() { return Index; }
  Architecture &architecture() { return Target; }
  /// The index of the file that declares \p D. Null if that file has none.
  SourceIndex *indexOf(const clang::Decl *D);
  /// Null unless the evaluation starts in another file.
  const CallingFile *caller() const { return Caller; }
  /// Of the host's evaluation in progress.
  KeptValues &kept() const { return *Kept; }
  /// Evaluate as if each comma's fix were applied.
  bool repairsCommas() const { return RepairCommas; }

  /// The summary of \p Kernel, made on first use. Null stands for a kernel that is not known.
  const KernelInterface &kernel(const clang::FunctionDecl *Kernel);
  /// The body of a function of the user's, here or in another file. Null if there is none.
  const clang::FunctionDecl *definitionOf(const clang::FunctionDecl *Function, bool LookElsewhere);
  /// \p Callee, which is called at \p Place, has no body here.
  void noteUnseenCall(const clang::FunctionDecl *Callee, Location Place);
  bool leadsToLaunch(const clang::FunctionDecl *Definition);
  /// Whether \p D may be changed after its initialisation.
  bool isModified(const clang::ValueDecl *D);
  /// Whether visible code sets \p D, and only to values that it computes or tests.
  bool isConstrained(const clang::ValueDecl *D);

  using Code = llvm::PointerUnion<const clang::FunctionDecl *, const clang::Stmt *>;
  /// A function or loop ran out of steps. It is not tried again on the host.
  void noteTooCostly(Code Costly) { TooCostly.insert(Costly); }
  bool isTooCostly(Code Costly) const { return TooCostly.contains(Costly); }
  /// How many instances have proved too large, of those that were asked for where \p Kernel was.
  unsigned &tooLargeLike(const clang::FunctionDecl *Kernel) {
    return TooLarge[{Kernel->getTemplateInstantiationPattern(),
                     Context.getSourceManager().getFileLoc(Kernel->getPointOfInstantiation())}];
  }
  /// Whether to look in other files for a method that only returns an integer. It is worth a parse
  /// only where a grid has turned out to be unrelated to its kernel's arguments, or wrong.
  bool followsGetter() {
    SawGetter = true;
    return FollowGetters;
  }
  /// The same for a method that may give an object its sizes. It is worth a parse only where a
  /// launch turns on what those are.
  bool followsSetter() {
    SawSetter = true;
    return FollowSetters;
  }
  /// The variables that a loop is known to change.
  llvm::SmallVectorImpl<const clang::ValueDecl *> &variablesOf(const clang::Stmt *Loop) {
    return LoopVariables[Loop];
  }

private:
  std::vector<Launch> evaluate(const clang::FunctionDecl *Entry, Reason Lost = Reason::None);
  std::vector<Launch> evaluateUntilSettled(const clang::FunctionDecl *Entry, Reason Lost);
  std::vector<Launch> evaluateLaunches();
  std::vector<Launch> evaluateCallers(llvm::ArrayRef<const clang::FunctionDecl *> Wrappers);

  clang::ASTContext &Context;
  const DefinitionFinder &Finder;
  FileModel &Model;
  SourceIndex Index;
  Architecture Target;
  CallingFile *Caller = nullptr;
  KeptValues *Kept = nullptr;
  bool RepairCommas = false;
  bool SawGetter = false;
  bool FollowGetters = false;
  /// The sites whose grids may come from a getter that was not read, and those of them to read it
  /// for.
  llvm::DenseSet<Location> AfterGetter, Reported;
  bool SawSetter = false;
  bool FollowSetters = false;
  llvm::DenseSet<Code> TooCostly;
  llvm::DenseMap<std::pair<const clang::Decl *, clang::SourceLocation>, unsigned> TooLarge;
  llvm::DenseMap<const clang::Stmt *, llvm::SmallVector<const clang::ValueDecl *, 2>> LoopVariables;
  llvm::DenseMap<const clang::FunctionDecl *, std::unique_ptr<KernelInterface>> Kernels;
  llvm::DenseMap<const clang::FunctionDecl *, const clang::FunctionDecl *> Elsewhere;
  llvm::DenseSet<const clang::FunctionDecl *> Followed;
  llvm::DenseMap<Location, llvm::SmallSetVector<const clang::FunctionDecl *, 2>> UnseenCalls;
};

} // namespace dimcheck

#endif
