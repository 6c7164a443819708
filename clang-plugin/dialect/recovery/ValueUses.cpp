// A stand-in is first declared as an object that allows everything. What the AST then does with it
// shows which ones are numbers.

#include "dialect/StandInMark.h"
#include "dialect/recovery/AbsentNames.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace dimcheck::dialect {
namespace {

bool isDim3(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && Class->getIdentifier() && Class->getName() == "dim3";
}

class UseReader {
public:
  explicit UseReader(AbsentNames &Names) : Names(Names) {}

  void read(const Stmt *Body) {
    SmallVector<std::pair<const Stmt *, bool>, 64> Pending{{Body, false}};
    llvm::SmallPtrSet<const VarDecl *, 8> Indices;
    while (!Pending.empty()) {
      auto [S, InIndex] = Pending.pop_back_val();
      if (!S)
        continue;
      visit(S, InIndex);
      const auto *Name = InIndex ? dyn_cast<DeclRefExpr>(S) : nullptr;
      if (const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
          Variable && Variable->getType()->getContainedAutoType() &&
          Indices.insert(Variable).second)
        Pending.emplace_back(Variable->getInit(), true);
      const auto *Subscript = dyn_cast<ArraySubscriptExpr>(S);
      const auto *Binary = dyn_cast<BinaryOperator>(S);
      bool IsArithmetic = isa<BinaryOperator, ImplicitCastExpr, ParenExpr>(S);
      for (const Stmt *Child : S->children())
        Pending.emplace_back(Child, (Subscript && Child == Subscript->getIdx()) ||
                                        (Binary && Binary->getOpcode() == BO_Rem) ||
                                        (InIndex && IsArithmetic));
    }
  }

private:
  /// The stand-in whose value \p E is, or null.
  ValueUses *sourceOf(const Expr *E, bool ThroughVariable = true) {
    E = E->IgnoreUnlessSpelledInSource()->IgnoreParenImpCasts();
    const auto *Call = dyn_cast<CallExpr>(E);
    const auto *Named =
        dyn_cast_or_null<NamedDecl>(Call ? Call->getCalleeDecl() : E->getReferencedDeclOfCallee());
    if (const auto *Variable = dyn_cast_or_null<VarDecl>(Named);
        Variable && ThroughVariable && Variable->getType()->getContainedAutoType() &&
        Variable->hasInit())
      return sourceOf(Variable->getInit(), false);
    if (!isStandIn(Named) || !Named->getIdentifier())
      return nullptr;
    if (!Named->isCXXInstanceMember())
      return usesOf(*Named);
    auto Member = Names.Members.find(Named->getName());
    return Member == Names.Members.end() ? nullptr : &Member->second.Uses;
  }

  ValueUses *usesOf(const Decl &StandIn) {
    AbsentName *Name = &Names.Global;
    for (const std::string &Part : pathOf(StandIn)) {
      auto Inner = Name->Nested.find(Part);
      if (Inner == Name->Nested.end())
        return nullptr;
      Name = &Inner->second;
    }
    return &Name->Uses;
  }

  void note(const Expr *E, bool ValueUses::*How) {
    if (ValueUses *Uses = isStandIn(E->getType()) ? sourceOf(E) : nullptr)
      Uses->*How = true;
  }

  void noteType(const Expr *E, bool ValueUses::*How) {
    QualType Type = E->IgnoreParenImpCasts()->getType();
    const Decl *Class =
        Type->isPointerType() ? Type->getPointeeCXXRecordDecl() : Type->getAsCXXRecordDecl();
    if (ValueUses *Uses = isStandIn(Class) ? usesOf(*Class) : nullptr)
      Uses->*How = true;
  }

  void noteObject(const Expr *E) {
    note(E, &ValueUses::AsObject);
    noteType(E, &ValueUses::AsObject);
  }

  void visitMember(const MemberExpr &Member) {
    if (isStandIn(Member.getMemberDecl()) && !isa<CXXConversionDecl>(Member.getMemberDecl()))
      noteObject(Member.getBase());
  }

  void visitConversion(const CXXMemberCallExpr &Call, bool InIndex) {
    const Expr *Object = Call.getImplicitObjectArgument();
    if (isDim3(Call.getType()))
      note(Object, &ValueUses::AsWhole);
    else if (Call.getType()->isArithmeticType())
      note(Object, &ValueUses::AsNumber);
    else
      noteObject(Object);
    // Only an index shows that a type's numbers are whole.
    if (InIndex && Call.getType()->isArithmeticType())
      noteType(Object, &ValueUses::AsNumber);
  }

  void visit(const Stmt *S, bool InIndex) {
    const auto *Call = dyn_cast<CallExpr>(S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (const auto *Member = dyn_cast<MemberExpr>(S)) {
      visitMember(*Member);
    } else if (const auto *Failure = dyn_cast<RecoveryExpr>(S)) {
      for (const Expr *Operand : Failure->subExpressions())
        note(Operand, isDim3(Failure->getType()) ? &ValueUses::AsWhole : &ValueUses::AsOperand);
    } else if (isa<CXXMemberCallExpr>(S) && isa_and_nonnull<CXXConversionDecl>(Callee)) {
      visitConversion(*cast<CXXMemberCallExpr>(S), InIndex);
    } else if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(S);
               Operator && isa_and_nonnull<CXXMethodDecl>(Callee) && isStandIn(Callee)) {
      visitOperator(*Operator);
    } else if (Callee && !isStandIn(Callee)) {
      for (const Expr *Argument : Call->arguments())
        note(Argument, &ValueUses::AsWhole);
    }
  }

  void visitOperator(const CXXOperatorCallExpr &Call) {
    const Expr *Object = Call.getArg(0);
    if (Call.getNumArgs() == 2 &&
        llvm::is_contained({OO_Plus, OO_Minus, OO_Star, OO_Slash}, Call.getOperator())) {
      for (const Expr *Operand : Call.arguments())
        note(Operand, &ValueUses::AsOperand);
      return;
    }
    if (!Call.isAssignmentOp() &&
        !llvm::is_contained({OO_PlusPlus, OO_MinusMinus}, Call.getOperator()))
      noteObject(Object);
    else if (!isa<MemberExpr>(
                 Object->IgnoreParenImpCasts())) // Only a field can be set as a number.
      note(Object, &ValueUses::AsObject);
  }

  AbsentNames &Names;
};

} // namespace

llvm::DenseSet<SourceLocation> findRealMembers(ArrayRef<const FunctionDecl *> Functions) {
  llvm::DenseSet<SourceLocation> Places;
  SmallVector<const Stmt *, 64> Pending;
  for (const FunctionDecl *Function : Functions)
    if (!Function->isTemplateInstantiation()) // Another instance may be for a stand-in.
      Pending.push_back(Function->getBody());
  while (!Pending.empty()) {
    const Stmt *S = Pending.pop_back_val();
    if (!S)
      continue;
    if (const auto *Member = dyn_cast<MemberExpr>(S); Member && Member->getMemberLoc().isValid() &&
                                                      !isStandIn(Member->getMemberDecl()) &&
                                                      Member->getMemberDecl()->getIdentifier())
      Places.insert(Member->getMemberLoc());
    llvm::append_range(Pending, S->children());
  }
  return Places;
}

void readValueUses(ArrayRef<const FunctionDecl *> Functions, AbsentNames &Names) {
  UseReader Reader(Names);
  for (const FunctionDecl *Function : Functions)
    if (!isStandIn(Function)) // Its implicit members take every field for an object.
      Reader.read(Function->getBody());
}

} // namespace dimcheck::dialect
