// What CUDA, the C++ library, CCCL and PyTorch mean.

#ifndef DIMCHECK_EXTRACT_LIBRARIES_LIBRARIES_H
#define DIMCHECK_EXTRACT_LIBRARIES_LIBRARIES_H

#include "extract/interpreter/Evaluation.h"

namespace dimcheck {

using Meaning = std::optional<Value>;

/// The result of a library function, from a model or from its body if that is small. Empty, with no
/// effect, for any other function.
Meaning callLibrary(Machine &M, const Invocation &Call);
/// The assignments of library classes that do more than copy.
Meaning assignInLibrary(Machine &M, const Invocation &Call);

// Each of these gives the meaning of the functions that it knows, and is otherwise empty.
Meaning callArithmetic(Machine &M, const Invocation &Call);
Meaning callStandardLibrary(Machine &M, const Invocation &Call);
Meaning callRawMemory(Machine &M, const Invocation &Call);
Meaning callContainer(Machine &M, const Invocation &Call);
Meaning callHandle(Machine &M, const Invocation &Call);
Meaning callCudaRuntime(Machine &M, const Invocation &Call);
Meaning callTorch(Machine &M, const Invocation &Call);
Meaning callIntrinsic(Machine &M, const Invocation &Call);
Meaning callGroup(Machine &M, const Invocation &Call);
Meaning callBlockPrimitive(Machine &M, const Invocation &Call);

/// A row of a table of functions.
struct Model {
  /// A final `*` matches any ending.
  llvm::StringLiteral Name;
  unsigned LeastArguments;
  Meaning (*Apply)(Machine &, const Invocation &);
};
/// Applies the first row that fits \p Call.
Meaning applyModel(llvm::ArrayRef<Model> Table, Machine &M, const Invocation &Call);

/// The class of the object that a member is called on, even when the member is static or inherited.
const clang::CXXRecordDecl *classOfObject(const Invocation &Call);
/// The value of the template parameter whose name is \p Name, but for case and underscores.
std::optional<Integer> templateValue(const clang::CXXRecordDecl *Class, llvm::StringRef Name);
Term numberArgument(Machine &M, const Invocation &Call, unsigned Index);
inline Value numberResult(Machine &M, const Invocation &Call, Term Number) {
  return resultOf(M, Call.Call, Value::number(Number));
}

// Containers.cpp
/// Empty unless \p Call is `std::tie(...) = value`.
Meaning assignTied(Machine &M, const Invocation &Call);

// CudaRuntime.cpp
Value allocation(Machine &M, llvm::StringRef Name, Term Bytes);
Meaning deviceProperty(Machine &M, llvm::StringRef Field);
/// The inputs for the device's compute capability, each with its value on the parsed architecture.
llvm::MapVector<Term, Term> queriedArchitecture(Machine &M);
/// The status of a runtime call that works.
Value success(Machine &M, const Invocation &Call);

// CudaCopies.cpp
Meaning callCudaCopy(Machine &M, const Invocation &Call);
/// What the host has copied to a device variable. None if it is not seen to.
Value copiedToSymbol(Machine &M, const clang::VarDecl *Symbol);
/// A kernel may have changed \p Symbol, so it holds data until the next copy.
void forgetSymbol(Machine &M, const clang::Decl *Symbol);

// TensorShapes.cpp
/// Relates the sizes, strides and counts of the tensors in \p L, as far as its conditions tell.
void relateTensors(Machine &M, Launch &L);

// CooperativeGroups.cpp
/// The linear number of a thread in its block. It counts as no use of the registers.
Term threadRank(TermPool &Terms);
/// The value of a PTX special register, such as "ctaid.y". Null for any that has no formula.
Term ptxRegister(Machine &M, llvm::StringRef Name);

// Intrinsics.cpp
/// The callee's name tells which kind of shuffle it is.
Value shuffle(Machine &M, const Invocation &Call, Term Mask, const Value &Sent, Term Operand,
              Term Width);
void barrier(Machine &M, llvm::StringRef Name);

// Assembly.cpp
void executeAssembly(Machine &M, const clang::GCCAsmStmt *Assembly);

} // namespace dimcheck

#endif
