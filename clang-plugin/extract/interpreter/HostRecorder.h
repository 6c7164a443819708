#ifndef DIMCHECK_EXTRACT_INTERPRETER_HOSTRECORDER_H
#define DIMCHECK_EXTRACT_INTERPRETER_HOSTRECORDER_H

#include "extract/interpreter/ControlFlow.h"
#include "model/Launch.h"
#include "llvm/ADT/SetVector.h"

namespace dimcheck {

/// Collects the launches of one evaluation, and what the host does to their buffers.
class HostRecorder {
public:
  HostRecorder(TermPool &Terms, const ControlFlow &Flow) : Terms(Terms), Flow(Flow) {}

  void add(Launch L) { Launches.push_back(std::move(L)); }
  llvm::ArrayRef<Launch> launches() const { return Launches; }

  /// Host code reads or writes at \p Pointer, or passes it on with \p Numbers.
  void use(const Value &Pointer, llvm::ArrayRef<Term> Numbers = {});
  /// The host clears or copies \p Bytes bytes at \p Pointer, so they exist.
  void touch(const Value &Pointer, Term Bytes, Location Loc);
  /// \p Fact holds of \p Input wherever that is used.
  void constrain(Term Input, Term Fact) { Facts.emplace_back(Input, Fact); }

  /// The tensors whose shapes were made out of sight.
  void noteTensor(Source *Tensor) { Tensors.insert(Tensor); }
  llvm::ArrayRef<Source *> tensors() const { return Tensors.getArrayRef(); }

  /// The launches, completed by what came after them.
  std::vector<Launch> finish();

  /// The owners of the inputs that were copied from the device.
  llvm::SmallDenseSet<unsigned, 4> Downloaded;

private:
  void addFacts(Launch &L) const;

  TermPool &Terms;
  const ControlFlow &Flow;
  std::vector<Launch> Launches;
  std::vector<HostUse> Uses;
  llvm::SetVector<Source *> Tensors;
  llvm::DenseMap<unsigned, std::pair<Term, Location>> Touched;
  std::vector<std::pair<Term, Term>> Facts;
};

/// Calls \p Visit on each term of \p L that is not null.
void forEachTerm(Launch &L, llvm::function_ref<void(Term &)> Visit);

} // namespace dimcheck

#endif
