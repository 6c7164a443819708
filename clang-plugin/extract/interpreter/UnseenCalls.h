// What is assumed of a call whose body is not evaluated.

#ifndef DIMCHECK_EXTRACT_INTERPRETER_UNSEENCALLS_H
#define DIMCHECK_EXTRACT_INTERPRETER_UNSEENCALLS_H

#include "extract/interpreter/Evaluation.h"

namespace dimcheck {

Value callUnseenOnHost(Machine &M, const Invocation &Call);
Value callUnseenOnDevice(Machine &M, const Invocation &Call);
/// Makes named inputs of the unknown results of a call that was given no size to derive them from,
/// as when it parses the command line or reads a file.
Value nameIfFree(Machine &M, const Invocation &Call, Value Result);
/// A sum over an object's elements has an input of its own, from \p FirstId on. This gives the same
/// one each time that the object is asked.
Value answerAsBefore(Machine &M, const Invocation &Call, Value Result, unsigned FirstId);
/// A getter of a kernel's parameter whose \p Result has no formula gives what it does on the host.
Value askHostIfLost(Machine &M, const Invocation &Call, Value Result);

std::string calleeName(const Invocation &Call);
/// Whether the callee may write through argument \p Index.
bool isOutput(const Invocation &Call, unsigned Index);
/// What an argument such as `&n` lets a stand-in set, which takes the address by reference. Null if
/// \p Operand, the argument's value, is no such address.
Region *addressedBy(const Invocation &Call, unsigned Index, const Value &Operand);
bool changesObject(const Invocation &Call);
/// The arguments, with what references among them refer to.
llvm::SmallVector<Value> operandValues(Machine &M, const Invocation &Call);
/// The class of \p Argument if it is a lambda, and otherwise null.
const clang::CXXRecordDecl *closureOf(const clang::Expr *Argument);
/// Whether \p Method makes a whole number of a stand-in.
bool convertsToCount(const clang::CXXMethodDecl *Method);
/// For a const member function without arguments, or a stand-in's with one constant, what it says
/// of an object that was made out of sight. The host and a kernel that is given the object get the
/// same. Otherwise None.
Value propertyOf(Machine &M, const Invocation &Call);
/// Whether the callee stands in for what may be a macro.
bool mayBeMacro(const Invocation &Call);

} // namespace dimcheck

#endif
