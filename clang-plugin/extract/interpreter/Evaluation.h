// The meaning of C++, in terms of a Machine.

#ifndef DIMCHECK_EXTRACT_INTERPRETER_EVALUATION_H
#define DIMCHECK_EXTRACT_INTERPRETER_EVALUATION_H

#include "extract/interpreter/Machine.h"
#include "clang/AST/StmtCXX.h"

namespace dimcheck {

// Entry.cpp

/// Evaluates \p Entry for any arguments. \p Lost, if set, is why they are unknown and not inputs.
void run(Machine &M, const clang::FunctionDecl *Entry, Reason Lost = Reason::None);

// Expressions.cpp

/// For a glvalue, a pointer to it.
Value evaluate(Machine &M, const clang::Expr *E);
/// The value itself, also for a glvalue.
Value read(Machine &M, const clang::Expr *E);
Term number(Machine &M, const clang::Expr *E);
inline Term condition(Machine &M, const clang::Expr *E) {
  return M.Terms.cast(number(M, E), BoolType);
}
/// \p V, just computed, as the result of \p E: in a temporary if \p E is a glvalue.
Value resultOf(Machine &M, const clang::Expr *E, Value V);
/// The result of a construct that has no model.
Value unsupported(Machine &M, const clang::Expr *E, const llvm::Twine &What, Term From = nullptr);

// Broken.cpp

Value evaluateBroken(Machine &M, const clang::Expr *E);
inline constexpr llvm::StringLiteral FailedToParse = "some of the code failed to parse";
inline constexpr llvm::StringLiteral KernelFailedToParse = "part of the kernel failed to parse";

// Templates.cpp

/// A host call that depends on a template's arguments. Empty if it is not known what it runs.
std::optional<Value> callInTemplate(Machine &M, const clang::CallExpr *Call);
inline constexpr llvm::StringLiteral DependsOnArguments =
    "it depends on the arguments of a template that is not instantiated in this file";

// Operators.cpp

Value evaluateUnary(Machine &M, const clang::UnaryOperator *E);
Value evaluateBinary(Machine &M, const clang::BinaryOperator *E);
Term compare(Machine &M, clang::BinaryOperatorKind Kind, Term A, Term B);
Value comparePointers(Machine &M, clang::BinaryOperatorKind Kind, const Value &A, const Value &B);
/// How many elements \p To lies after \p From, if that is known or is an input.
std::optional<Value> pointerDistance(Machine &M, const Value &From, const Value &To,
                                     clang::QualType Element);
/// TermPool::binary(), except that what a kernel computes from floating-point values is data.
Term combine(Machine &M, Op Kind, Term A, Term B);
Term convert(Machine &M, Term T, NumberType Type);

// Places.cpp

Value load(Machine &M, const Value &Pointer, clang::QualType Type, const clang::Expr *At);
void store(Machine &M, const Value &Pointer, Value V, clang::QualType Type, const clang::Expr *At);
/// \p V as a number or pointer, if that is what \p Type is.
Value typed(Machine &M, Value V, clang::QualType Type);
/// The size of \p Type, which an absent header decides.
Term unknownSizeOf(Machine &M, clang::QualType Type);
Value advance(Machine &M, Value Pointer, Term Count, clang::QualType Element,
              Op Direction = Op::Add);
Value member(Machine &M, const clang::MemberExpr *E);
Value subscript(Machine &M, const clang::ArraySubscriptExpr *E);
/// What \p Pointer, to a \p From, is as a pointer to the integer \p To that such an object starts
/// with.
std::optional<Value> firstMemberAs(Machine &M, const Value &Pointer, clang::QualType From,
                                   clang::QualType To);
Value decay(Machine &M, const clang::Expr *E);

// Variables.cpp

Value variable(Machine &M, const clang::ValueDecl *D, const clang::Expr *At);
/// What a variable with static storage holds when the evaluation begins, if it may be anything.
Value initialContents(Machine &M, const clang::VarDecl *D);
void declare(Machine &M, const clang::VarDecl *D);
/// Notes that the user calls \p V by \p Name.
void noteDefinition(Machine &M, const Value &V, llvm::StringRef Name, clang::SourceLocation Loc);
/// Makes the variables in scope that \p Chosen accepts as unknown as \p Like.
void forgetVariables(Machine &M, const Value &Like,
                     llvm::function_ref<bool(const clang::VarDecl *)> Chosen);

// Statements.cpp and Loops.cpp

/// Counts a step. False once the path in progress must end.
inline bool step(Machine &M) {
  if (!M.Steps.step())
    M.Flow.stop();
  return M.Flow.reachable();
}
void execute(Machine &M, const clang::Stmt *S);
void executeLoop(Machine &M, const clang::Stmt *Statement);
void leaveFunction(Machine &M, Value Result);
/// The program fails unless \p Condition holds.
void require(Machine &M, Term Condition);
/// Device code that is not understood may return, going by \p Tested.
void mayReturn(Machine &M, Reason Why, const llvm::Twine &Text, Term Tested);

// Calls.cpp

Value evaluateCall(Machine &M, const clang::CallExpr *Call);
Value construct(Machine &M, const clang::CXXConstructExpr *E);
Value constructInherited(Machine &M, const clang::CXXInheritedCtorInitExpr *E);
/// Binds the parameters and captures of the current frame, and runs its body.
void enter(Machine &M, const Invocation &Call);
/// Evaluates the body of \p Definition. Empty, with no effect, if that costs too much.
std::optional<Value> inlineCall(Machine &M, const Invocation &Call,
                                const clang::FunctionDecl *Definition);
/// Argument \p Index itself, where the call has a pointer to it.
Value argumentValue(Machine &M, const Invocation &Call, unsigned Index);
/// Notes what the end of an object of \p Type does to the path.
void noteDestructor(Machine &M, clang::QualType Type);

} // namespace dimcheck

#endif
