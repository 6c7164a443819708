#ifndef DIMCHECK_EXTRACT_INTERPRETER_H
#define DIMCHECK_EXTRACT_INTERPRETER_H

#include "extract/ControlFlow.h"
#include "extract/Extraction.h"
#include "extract/Syntax.h"
#include "clang/AST/StmtCXX.h"
#include <map>

namespace dimcheck {

/// A call whose operands have been evaluated.
struct Invocation {
  const clang::Expr *Call = nullptr;
  /// Null if it is not known.
  const clang::FunctionDecl *Callee = nullptr;
  /// A pointer to the object, for a member function.
  Value This;
  llvm::ArrayRef<const clang::Expr *> Written;
  llvm::SmallVector<Value, 4> Arguments;
};

struct Frame {
  const clang::FunctionDecl *Function = nullptr;
  /// Both are null for an entry point.
  Frame *Caller = nullptr;
  const Invocation *Call = nullptr;
  Value This;
  /// A pointer to each local variable, or to what it refers to.
  llvm::SmallDenseMap<const clang::ValueDecl *, Value, 8> Variables;
  /// Where each kind of jump leads. An entry point's return leads nowhere.
  ControlFlow::Join *Return = nullptr;
  ControlFlow::Join *Break = nullptr;
  ControlFlow::Join *Continue = nullptr;
};

/// Evaluates one function symbolically, with the functions that it calls. On the host it records
/// launches; for a kernel it fills in the summary.
class Interpreter {
public:
  /// \p Kernel is null on the host.
  Interpreter(Extraction &File, KernelSummary *Kernel)
      : File(File), Kernel(Kernel), Terms(File.Model.Terms), Objects(Terms, Kernel),
        Flow(Terms, Objects) {}

  void run(const clang::FunctionDecl *Entry);

  // Expressions.cpp

  /// For a glvalue, a pointer to it.
  Value evaluate(const clang::Expr *E);
  /// The value itself, also for a glvalue.
  Value read(const clang::Expr *E);
  Term number(const clang::Expr *E);
  Term condition(const clang::Expr *E) { return Terms.cast(number(E), BoolType); }
  /// \p V, just computed, as the result of \p E: in a temporary if \p E is a glvalue.
  Value resultOf(const clang::Expr *E, Value V);
  Value unknown(const clang::Expr *E, const llvm::Twine &Why, Term From = nullptr);

  // Operators.cpp

  /// TermPool::binary(), except that a kernel's floating-point results are data.
  Term combine(Op Kind, Term A, Term B);
  Term convert(Term T, NumberType Type);

  // Places.cpp

  Value load(const Value &Pointer, clang::QualType Type, const clang::Expr *At);
  void store(const Value &Pointer, Value V, clang::QualType Type, const clang::Expr *At);
  /// \p V as a number or pointer, if that is what \p Type is.
  Value typed(Value V, clang::QualType Type);
  Value temporary(Value V) { return Objects.pointerTo(Objects.object("", std::move(V))); }
  /// Does nothing unless \p Pointer is to device memory.
  void recordAccess(Access::Kind How, const Value &Pointer, Integer Bytes, const clang::Expr *At);
  Term readRegister(Register R, unsigned Axis, const clang::Expr *At);
  Value readRegisters(Register R, const clang::Expr *At);
  /// One opaque term that comes from all of \p Values. Null if they are all constant.
  Term summaryOf(llvm::ArrayRef<Value> Values);

  // Statements.cpp

  void execute(const clang::Stmt *S);
  void leaveFunction(Value Result);
  /// Makes unknown the variables in scope whose names \p Named accepts.
  void forgetVariables(llvm::StringRef Why, llvm::function_ref<bool(llvm::StringRef)> Named);

  // Calls.cpp

  /// Evaluates the body of \p Definition. Empty, with no effect, if that costs too much.
  std::optional<Value> inlineCall(const Invocation &Call, const clang::FunctionDecl *Definition);
  Invocation evaluateOperands(const clang::CallExpr *Call);

  const clang::ASTContext &context() const { return *Context; }
  /// For code in another file, the location of the call that led there.
  Location locationOf(clang::SourceLocation Loc) const {
    return Context == &File.Context ? encode(Loc) : ForeignCall;
  }
  Location locationOf(const clang::Stmt *S) const { return locationOf(S->getBeginLoc()); }
  bool recording() const { return Flow.reachable() && !Rehearsing && Steps <= StepLimit; }
  void notePosition(Term T);

  Extraction &File;
  KernelSummary *const Kernel;
  TermPool &Terms;
  Memory Objects;
  ControlFlow Flow;
  Frame *Current = nullptr;
  llvm::SmallVector<Loop, 4> Loops;
  /// Set while a loop's body runs only to learn what it changes.
  bool Rehearsing = false;
  uint64_t Steps = 0;
  /// How many of the pool's terms Steps has been charged for.
  unsigned TermsCounted = Terms.size();
  uint64_t StepLimit = UINT64_MAX / 2;

  // On the host.
  std::vector<Launch> *Launches = nullptr;
  std::shared_ptr<std::vector<Term>> Positions = std::make_shared<std::vector<Term>>();
  /// The variable that is being initialised, which names an input that initialises it.
  const clang::VarDecl *Declaring = nullptr;
  /// The assignment in progress, which names an input likewise.
  const clang::BinaryOperator *Assigning = nullptr;
  llvm::MapVector<const clang::Decl *, Value> Globals;
  /// The results of calls that only ask, by the identity of the callee and operands.
  std::map<llvm::SmallVector<uintptr_t>, Value> Answers;

private:
  /// Counts a step. False once the evaluation in progress must end.
  bool step();

  Value dispatch(const clang::Expr *E);
  Value evaluateCast(const clang::CastExpr *Cast);
  Value evaluateList(const clang::InitListExpr *List);
  Value evaluateLambda(const clang::LambdaExpr *Lambda);
  Value evaluateBroken(const clang::Expr *E);

  Value evaluateUnary(const clang::UnaryOperator *E);
  Value evaluateBinary(const clang::BinaryOperator *E);
  Value evaluateComma(const clang::BinaryOperator *E);
  Value evaluateAssignment(const clang::BinaryOperator *E);
  Value arithmetic(const clang::BinaryOperator *E, clang::BinaryOperatorKind Kind, const Value &A,
                   const Value &B);
  Value comparePointers(clang::BinaryOperatorKind Kind, const Value &A, const Value &B);
  Term compare(clang::BinaryOperatorKind Kind, Term A, Term B);

  Value advance(Value Pointer, Term Count, clang::QualType Element, Op Direction = Op::Add);
  Value variable(const clang::ValueDecl *D, const clang::Expr *At);
  Value global(const clang::VarDecl *D);
  Value member(const clang::MemberExpr *E);
  Value subscript(const clang::ArraySubscriptExpr *E);
  Value decay(const clang::Expr *E);
  void declare(const clang::VarDecl *D);
  void noteDefinition(const Value &V, llvm::StringRef Name, clang::SourceLocation Loc);

  void executeBlock(const clang::CompoundStmt *Block);
  void executeSwitch(const clang::SwitchStmt *Switch);
  void skipUnparsed(llvm::ArrayRef<llvm::StringRef> Names);
  void assumeDisabledAssert(const clang::Stmt *S);

  Value evaluateCall(const clang::CallExpr *Call);
  Value invoke(const Invocation &Call);
  Value construct(const clang::CXXConstructExpr *E);
  Value constructDim3(const clang::CXXConstructExpr *E);
  void enter(Frame &Callee, const Invocation &Call);
  void initialiseMembers(const clang::CXXConstructorDecl *Constructor);
  Value entryParameter(const clang::ParmVarDecl *Parameter, unsigned Index);
  Value entryObject(const clang::CXXMethodDecl *Method);

  const clang::ASTContext *Context = &File.Context;
  Location ForeignCall = 0;
  unsigned Nesting = 0;
};

/// A dim3 or uint3.
inline Value triple(Value X, Value Y, Value Z) {
  return Value::record({{"x", std::move(X)}, {"y", std::move(Y)}, {"z", std::move(Z)}});
}

/// A vector or an initializer list.
inline Value sequence(Value Size, Value Data) {
  return Value::record({{"#size", std::move(Size)}, {"#data", std::move(Data)}});
}

// Loops.cpp
void executeLoop(Interpreter &I, const clang::Stmt *Statement);

// Launches.cpp
void recordLaunch(Interpreter &I, const clang::CallExpr *Call);

// Each of these gives the meaning of the library functions that it knows, and is otherwise empty.
std::optional<Value> callStandardLibrary(Interpreter &I, const Invocation &Call);
std::optional<Value> callContainer(Interpreter &I, const Invocation &Call);
std::optional<Value> callHostLibrary(Interpreter &I, const Invocation &Call);
std::optional<Value> callDeviceLibrary(Interpreter &I, const Invocation &Call);

// StandardLibrary.cpp
/// Argument \p Index itself, where the call has a pointer to it.
Value argumentValue(Interpreter &I, const Invocation &Call, unsigned Index);

// Containers.cpp
/// Empty unless \p Call is `std::tie(...) = value`.
std::optional<Value> assignTied(Interpreter &I, const Invocation &Call);

// HostLibrary.cpp
Value allocation(Interpreter &I, const Invocation &Call, llvm::StringRef Name, Term Bytes);
std::optional<Value> deviceProperty(Interpreter &I, llvm::StringRef Field);

// DeviceLibrary.cpp
void executeAssembly(Interpreter &I, const clang::GCCAsmStmt *Assembly);

// OpaqueCalls.cpp
Value callOpaque(Interpreter &I, const Invocation &Call);
/// Makes named inputs of the unknown results of a call that was given no size to derive them from,
/// as when it parses the command line or reads a file.
Value nameIfFree(Interpreter &I, const Invocation &Call, Value Result);

} // namespace dimcheck

#endif
