// Finds who chose the shape of a launch.

#include "dialect/SampledCode.h"
#include "extract/Launches.h"
#include "extract/interpreter/Evaluation.h"
#include "model/Print.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace dimcheck {
static bool hasShape(Machine &M, const Value &V, const Shape &S) {
  return llvm::all_of(llvm::seq(NumAxes), [&](unsigned Axis) {
    return M.Objects.asNumber(extentOf(M, V, Axis), UnsignedType) == S[Axis];
  });
}

/// Whether an argument of the call to \p Wrapper is, or points to, an object with both shapes of \p
/// L.
static bool passedTogether(Machine &M, const Frame &Wrapper, const Launch &L) {
  return llvm::any_of(Wrapper.Call->Arguments, [&](const Value &Passed) {
    Value Object = Passed.isPointer() ? M.Objects.read(Passed.Target) : Passed;
    auto Holds = [&](const Shape &S) {
      return llvm::any_of(*Object.Fields, [&](const auto &Member) {
        return Member.second.Fields && hasShape(M, Member.second, S);
      });
    };
    return Object.Fields && Holds(L.Grid) && Holds(L.Block);
  });
}

/// Whether \p Size, in the body of a function, may take its value from \p Parameter.
static bool mayComeFrom(const Expr *Size, const ParmVarDecl *Parameter) {
  llvm::SmallSetVector<const Stmt *, 16> Parts;
  Parts.insert(Size);
  for (size_t Next = 0; Next != Parts.size(); ++Next) {
    const Stmt *Part = Parts[Next];
    if (!Part)
      continue;
    const auto *Ref = dyn_cast<DeclRefExpr>(Part);
    const auto *Variable = Ref ? dyn_cast<VarDecl>(Ref->getDecl()) : nullptr;
    if (Variable == Parameter || isa<CXXThisExpr>(Part))
      return true;
    if (Variable && !isa<ParmVarDecl>(Variable)) {
      // A variable that is declared without a value is assigned one elsewhere.
      const Expr *Init = Variable->getAnyInitializer();
      if (!Init || Init->getSourceRange() == SourceRange(Variable->getLocation()))
        return true;
      Parts.insert(Init);
    }
    Parts.insert(Part->child_begin(), Part->child_end());
  }
  return false;
}

/// The argument of the call to \p Wrapper, other than \p Except, that gives \p S its value. \p Size
/// is how the wrapper writes \p S, if it does.
static const Expr *passedAs(Machine &M, const Frame &Wrapper, const Shape &S, const Expr *Size,
                            const Expr *Except) {
  for (auto [Parameter, Argument, Passed] :
       llvm::zip(Wrapper.Function->parameters(), Wrapper.Call->Written, Wrapper.Call->Arguments)) {
    if (Argument == Except || Argument->isDefaultArgument() ||
        !(isDim3(Argument->getType()) || Argument->getType()->isIntegerType()))
      continue;
    Value V = Argument->isGLValue() ? load(M, Passed, Argument->getType(), Argument) : Passed;
    if (hasShape(M, V, S) && (!Size || mayComeFrom(Size, Parameter)))
      return Argument;
  }
  return nullptr;
}

static StringRef variableName(Machine &M, const Expr *E, const ASTContext &Context) {
  E = E ? written(E) : nullptr;
  return isa_and_nonnull<DeclRefExpr, MemberExpr>(E) ? M.Terms.save(textOf(E, Context)) : "";
}

void attribute(Machine &M, const Expr *Grid, const Expr *Block, Launch &L) {
  for (const Frame *Outer = &M.Scope.frame(); Outer; Outer = Outer->Caller)
    L.IsSampled |= isSampled(Outer->Function->getEndLoc(), Outer->Function->getASTContext());
  L.Reported = L.Site;
  const Frame *F = &M.Scope.frame();
  for (; F->Caller && F->Call->Call; F = F->Caller) {
    const Expr *OuterGrid = passedAs(M, *F, L.Grid, Grid, nullptr);
    const Expr *OuterBlock = OuterGrid ? passedAs(M, *F, L.Block, Block, OuterGrid) : nullptr;
    if (!F->CalledAt || (!OuterBlock && !passedTogether(M, *F, L)))
      break;
    Grid = OuterBlock ? OuterGrid : nullptr;
    Block = OuterBlock;
    L.Reported = F->CalledAt;
  }
  const ASTContext &Context = F->Function->getASTContext();
  for (; F->Caller && F->Call->Call; F = F->Caller)
    L.Callers.push_back(F->CalledAt);
  L.Grid.Name = variableName(M, Grid, Context);
  L.Block.Name = variableName(M, Block, Context);
  if (!Grid || &Context != &M.File.context())
    return;
  CharSourceRange First = fileRange(Grid, M.At.context());
  CharSourceRange Second = fileRange(Block, M.At.context());
  if (First.isValid() && Second.isValid() && First.getBegin() != Second.getBegin())
    L.Exchange = {
        {encode(First.getBegin()), encode(First.getEnd()), textOf(Block, M.At.context())},
        {encode(Second.getBegin()), encode(Second.getEnd()), textOf(Grid, M.At.context())}};
}

} // namespace dimcheck
