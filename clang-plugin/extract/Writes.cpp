#include "extract/Writes.h"
#include "extract/Syntax.h"

using namespace clang;

namespace dimcheck {

/// If \p S compares a plain name with zero or a member, that name, and the member.
static std::pair<const Decl *, const Decl *> plainComparison(const Stmt *S) {
  const auto *Test = dyn_cast<BinaryOperator>(S);
  if (!Test || !Test->isComparisonOp())
    return {};
  for (auto [One, Other] :
       {std::pair(Test->getLHS(), Test->getRHS()), std::pair(Test->getRHS(), Test->getLHS())}) {
    const auto *Name = dyn_cast<DeclRefExpr>(written(One));
    const auto *Member = dyn_cast<MemberExpr>(written(Other));
    const auto *Literal = dyn_cast<IntegerLiteral>(written(Other));
    if (Name && (Member || (Literal && Literal->getValue().isZero())))
      return {Name->getDecl(), Member ? Member->getMemberDecl() : nullptr};
  }
  return {};
}

static void addTested(const Stmt *Body, Writes::Tests &Tested) {
  SmallVector<std::pair<const Stmt *, bool>, 32> Pending{{Body, false}};
  while (!Pending.empty()) {
    auto [S, InCondition] = Pending.pop_back_val();
    if (!S)
      continue;
    if (auto [Name, Member] = plainComparison(S); Name && InCondition) {
      if (Member)
        Tested[Name].push_back(Member);
      continue;
    }
    if (const auto *Ref = dyn_cast<DeclRefExpr>(S); Ref && InCondition)
      Tested[Ref->getDecl()].push_back(nullptr);
    const Expr *Condition = nullptr;
    if (const auto *If = dyn_cast<IfStmt>(S))
      Condition = If->getCond();
    else if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(S))
      Condition = Choice->getCond();
    else if (const auto *Switch = dyn_cast<SwitchStmt>(S))
      Condition = Switch->getCond();
    for (const Stmt *Child : S->children())
      Pending.emplace_back(Child, InCondition || Child == Condition);
  }
}

/// Whether \p Value is taken as it comes: from an untested parameter, or from a call out of sight.
/// To compare it with zero, or with what \p D was before, is no test.
bool Writes::isFree(const ValueDecl *D, const Expr *Value, const FunctionDecl *Function) {
  if (const auto *Call = dyn_cast<CallExpr>(Value))
    return llvm::none_of(Call->arguments(), [](const Expr *E) {
      return E->getType()->isArithmeticType() &&
             !isa<IntegerLiteral, CXXDefaultArgExpr>(E->IgnoreImpCasts());
    });
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Value))
    Value = written(Element->getBase());
  while (const auto *Member = dyn_cast<MemberExpr>(Value))
    Value = written(Member->getBase());
  const auto *Ref = dyn_cast<DeclRefExpr>(Value);
  if (!Ref || !isa<ParmVarDecl>(Ref->getDecl()) || !Function)
    return false;
  if (std::exchange(Scanned, Function) != Function) {
    Tested.clear();
    addTested(Function->getBody(), Tested);
  }
  return llvm::all_of(Tested.lookup(Ref->getDecl()), [&](const Decl *Other) { return Other == D; });
}

void Writes::noteValue(const ValueDecl *D, const Expr *Value, const FunctionDecl *Function) {
  QualType Element = D->getASTContext().getBaseElementType(D->getType());
  // A flag or a mode is free to take any of its values.
  bool IsNumber =
      Element->isIntegerType() && !Element->isBooleanType() && !Element->isEnumeralType();
  if (!Value || !(isDim3(Element) || IsNumber))
    return;
  Value = written(Value);
  const auto *Literal = dyn_cast<IntegerLiteral>(Value);
  if ((Literal && Literal->getValue().isZero()) ||
      isa<ImplicitValueInitExpr, CXXDefaultInitExpr, CXXDefaultArgExpr>(Value) ||
      (Function && Function->isImplicit()))
    return;
  bool Free = isFree(D, Value, Function);
  Summary &S = Known[D->getCanonicalDecl()];
  (Free ? S.Free : S.Constrained) = true;
}

/// Whether \p Value is a member of the object itself, as a getter returns.
static bool isOwnMember(const Expr *Value) {
  while (const auto *Member = dyn_cast<MemberExpr>(Value = written(Value)))
    Value = Member->getBase();
  return isa<CXXThisExpr>(Value);
}

/// The variable into which \p S has CUDA put an attribute of the device, which is no free size.
static const Expr *filledWithAttribute(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  if (!Call || Call->getNumArgs() == 0 ||
      nameOf(Call->getDirectCallee()) != "cudaDeviceGetAttribute")
    return nullptr;
  const auto *Address = dyn_cast<UnaryOperator>(written(Call->getArg(0)));
  return Address && Address->getOpcode() == UO_AddrOf ? Address->getSubExpr() : nullptr;
}

void Writes::visit(const Stmt *S, const FunctionDecl *Function) {
  // What an override computes is what a virtual call may return.
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Function);
  if (const auto *Return = dyn_cast<ReturnStmt>(S); Return && Method && Method->isVirtual() &&
                                                    Return->getRetValue() &&
                                                    !isOwnMember(Return->getRetValue()))
    for (SmallVector<const CXXMethodDecl *> Pending{Method->getCanonicalDecl()};
         !Pending.empty();) {
      Known[Pending.back()->getCanonicalDecl()].Constrained = true;
      llvm::append_range(Pending, Pending.pop_back_val()->overridden_methods());
    }
  const Expr *Target = nullptr;
  const Expr *Value = nullptr;
  if (const auto *Binary = dyn_cast<BinaryOperator>(S); Binary && Binary->isAssignmentOp()) {
    Target = Binary->getLHS();
    Value = Binary->isCompoundAssignmentOp() ? nullptr : Binary->getRHS();
  } else if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(S);
             Call && Call->getOperator() == OO_Equal) {
    Target = Call->getArg(0);
    Value = Call->getArg(1);
  } else {
    Target = Value = filledWithAttribute(S);
  }
  while (Target) {
    Target = Target->IgnoreParenImpCasts();
    const auto *Member = dyn_cast<MemberExpr>(Target);
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Target)) {
      Target = Element->getBase();
    } else if (Member && isDim3(Member->getBase()->getType())) {
      Target = Member->getBase();
    } else {
      const auto *D = dyn_cast_or_null<ValueDecl>(Target->getReferencedDeclOfCallee());
      if (const auto *Variable = dyn_cast_or_null<VarDecl>(D);
          D && !(Variable && Variable->hasLocalStorage())) {
        ++Known[D->getCanonicalDecl()].Assignments;
        noteValue(D, Value, Function);
      }
      return;
    }
  }
}

void Writes::noteExposure(const ValueDecl *D, const FunctionDecl *Function) {
  Summary &S = Known[D->getCanonicalDecl()];
  ++S.Exposures;
  if (!isa_and_nonnull<CXXConstructorDecl, CXXDestructorDecl>(Function) && S.Writers.size() < 2 &&
      !llvm::is_contained(S.Writers, Function))
    S.Writers.push_back(Function);
}

bool Writes::areConstrained(const ValueDecl *D) const {
  Summary S = Known.lookup(D->getCanonicalDecl());
  return S.Constrained && !S.Free && S.Exposures <= S.Assignments;
}

} // namespace dimcheck
