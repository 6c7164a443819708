// Runs statements, other than loops.

#include "extract/ParseGaps.h"
#include "extract/RemovedTests.h"
#include "extract/interpreter/Evaluation.h"
#include "extract/libraries/Libraries.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace dimcheck {

void leaveFunction(Machine &M, Value Result) {
  Result.From.Division = nullptr;
  if (M.Scope.frame().Return)
    M.Flow.jump(*M.Scope.frame().Return, std::move(Result));
  M.Flow.stop();
}

void require(Machine &M, Term Condition) {
  if (M.Kernel)
    M.Kernel->assertion(Condition);
  else if (Condition->is(0))
    M.Flow.fail();
  else
    M.Flow.assume(Condition, M.At.here());
}

void mayReturn(Machine &M, Reason Why, const Twine &Text, Term Tested) {
  M.Flow.assume(M.Objects.unknownCondition(Why, Text, Tested), M.At.here());
}

static void skipUnparsed(Machine &M, ArrayRef<StringRef> Names) {
  auto Named = [&](const VarDecl *D) { return llvm::is_contained(Names, nameOf(D)); };
  SmallVector<Value> Tested;
  for (const auto &[D, Place] : M.Scope.frame().Variables)
    if (llvm::is_contained(Names, nameOf(D)) && !Place.Target->Device)
      Tested.push_back(M.Objects.read(Place.Target));
  Term From = M.Objects.summaryOf(Tested);
  forgetVariables(M, M.Objects.unknown(Reason::Unparsed, FailedToParse, From), Named);
  if (M.Kernel)
    M.Kernel->unseenCode(Reason::Unparsed, KernelFailedToParse);
  else
    M.Flow.mayFail(M.At.here());
  static constexpr std::array<StringRef, 4> Jumps{"return", "break", "continue", "goto"};
  if (M.Kernel
          ? llvm::any_of(Jumps, [&](StringRef Jump) { return llvm::is_contained(Names, Jump); })
          : From && llvm::is_contained(Names, "if"))
    mayReturn(M, Reason::Unparsed, FailedToParse, From);
}

static void assumeRemovedTests(Machine &M, ArrayRef<StringRef> Names) {
  SmallVector<Value> Tested;
  auto Add = [&](const Value &V) {
    Tested.push_back(V.isLazy() && !V.Rest->AsNumber ? Value() : V);
  };
  auto AddMembers = [&](const Value &Object, const RecordDecl *Record) {
    for (const FieldDecl *Field : Record->fields())
      if (llvm::is_contained(Names, nameOf(Field)))
        Add(typed(M, M.Objects.field(Object, nameOf(Field)), Field->getType()));
  };
  for (const auto &[D, Place] : M.Scope.frame().Variables) {
    if (!llvm::is_contained(Names, nameOf(D)) || Place.Target->Device)
      continue;
    Value V = M.Objects.read(Place.Target);
    Add(V);
    // The members of `shape.n`, or of `shape->n`.
    QualType Type = D->getType().getNonReferenceType();
    if (V.isPointer() && !V.Target->Device && Type->isPointerType()) {
      Type = Type->getPointeeType();
      const Region *Object = M.Objects.locate(V, sizeOf(Type, M.At.context()));
      V = M.Objects.read(Object ? Object : V.Target);
    }
    if (const RecordDecl *Record = Type->getAsRecordDecl())
      AddMembers(V, Record);
  }
  if (const auto *Method = dyn_cast<CXXMethodDecl>(M.Scope.frame().Function);
      Method && M.Scope.frame().This.isPointer())
    AddMembers(M.Objects.read(M.Scope.frame().This.Target), Method->getParent());
  if (Term From = M.Objects.summaryOf(Tested))
    require(M, M.Objects.unknownCondition(Reason::UnseenCheck,
                                          "an assertion on these values is compiled out", From));
}

static void executeBlock(Machine &M, const CompoundStmt *Block) {
  Labels &Ahead = M.Scope.frame().Ahead;
  size_t Outer = Ahead.size();
  SmallVector<ControlFlow::Join, 0> Joins(llvm::count_if(Block->body(), llvm::IsaPred<LabelStmt>),
                                          M.Flow.open());
  for (const Stmt *S : llvm::reverse(Block->body()))
    if (const auto *Label = Joins.empty() ? nullptr : dyn_cast<LabelStmt>(S))
      Ahead.emplace_back(Label->getDecl(), &Joins[Ahead.size() - Outer]);
  bool IsUsers = !isSystem(M.Scope.frame().Function);
  for (unsigned I = 0; I <= Block->size() && (M.Flow.reachable() || Ahead.size() > Outer); ++I) {
    if (hadErrors(M.At.context()) && M.Flow.reachable() && IsUsers)
      if (std::optional<ParseGap> Gap = gapBefore(Block, I, M.At.context()))
        skipUnparsed(M, Gap->Names);
    if (M.Flow.reachable() && IsUsers)
      if (auto Names = namesInRemovedTests(Block, I, M.Kernel != nullptr, M.At.context());
          !Names.empty())
        assumeRemovedTests(M, Names);
    if (I == Block->size())
      break;
    if (isa<LabelStmt>(Block->body_begin()[I]))
      M.Flow.close(*Ahead.pop_back_val().second);
    if (M.Kernel && IsUsers && !M.Steps.spent())
      M.Kernel->beginStatement();
    execute(M, Block->body_begin()[I]);
  }
}

static void executeGoto(Machine &M, const Stmt *S) {
  const auto *Goto = dyn_cast<GotoStmt>(S);
  for (auto [Label, Join] : M.Scope.frame().Ahead)
    if (Goto && Goto->getLabel() == Label)
      M.Flow.jump(*Join);
  // The host paths that remain are real ones. A kernel needs all of its paths.
  if (M.Kernel && M.Flow.reachable())
    M.Kernel->giveUp(Reason::Unsupported,
                     "the kernel has a goto that leads back, or out of a loop");
  M.Flow.fail();
}

static void executeSwitch(Machine &M, const SwitchStmt *Switch) {
  execute(M, Switch->getInit());
  execute(M, Switch->getConditionVariableDeclStmt());
  Term Subject = number(M, Switch->getCond());
  SmallVector<const Stmt *> Body{Switch->getBody()};
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(Switch->getBody()))
    Body.assign(Block->body_begin(), Block->body_end());
  if (!M.Flow.reachable())
    return;

  ControlFlow::Join End = M.Flow.open();
  llvm::SaveAndRestore Breaks(M.Scope.frame().Break, &End);
  auto RunFrom = [&](size_t First) {
    for (size_t I = First; I < Body.size() && M.Flow.reachable(); ++I)
      execute(M, Body[I]);
    M.Flow.jump(End);
    return Value();
  };
  size_t Default = Body.size();
  for (size_t I = 0; I < Body.size(); ++I) {
    Term Matches = M.Terms.boolean(false);
    for (const auto *Label = dyn_cast_or_null<SwitchCase>(Body[I]); Label;
         Label = dyn_cast_or_null<SwitchCase>(Label->getSubStmt())) {
      if (const auto *Case = dyn_cast<CaseStmt>(Label))
        Matches = M.Terms.binary(Op::Or, Matches,
                                 M.Terms.binary(Op::Equal, Subject, number(M, Case->getLHS())));
      else
        Default = I;
    }
    if (!Matches->is(0))
      M.Flow.branch(
          Matches, M.At.locationOf(Body[I]), [&] { return RunFrom(I); }, [] { return Value(); });
  }
  RunFrom(Default);
  M.Flow.close(End);
}

void execute(Machine &M, const Stmt *S) {
  if (!S || !step(M))
    return;
  auto Deeper = M.Steps.nest();
  auto Here = M.At.visit(S);
  if (const auto *E = dyn_cast<Expr>(S)) {
    llvm::SaveAndRestore Unused(M.Scope.frame().Discarding, E);
    evaluate(M, E);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls()) {
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(M, Variable);
      if (const auto *Whole = dyn_cast<DecompositionDecl>(D))
        for (const BindingDecl *Part : Whole->bindings())
          if (const VarDecl *Holder = Part->getHoldingVar())
            declare(M, Holder);
    }
  } else if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
    executeBlock(M, Block);
  } else if (const auto *If = dyn_cast<IfStmt>(S)) {
    execute(M, If->getInit());
    execute(M, If->getConditionVariableDeclStmt());
    auto Run = [&](const Stmt *Side) {
      execute(M, Side);
      return Value();
    };
    M.Flow.branch(
        condition(M, If->getCond()), M.At.locationOf(If), [&] { return Run(If->getThen()); },
        [&] { return Run(If->getElse()); });
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    llvm::SaveAndRestore Naming(M.Scope.frame().Returning, Return->getRetValue());
    leaveFunction(M, evaluate(M, Return->getRetValue()));
  } else if (isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S)) {
    executeLoop(M, S);
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    executeSwitch(M, Switch);
  } else if (isa<BreakStmt, ContinueStmt>(S)) {
    if (ControlFlow::Join *Target =
            isa<BreakStmt>(S) ? M.Scope.frame().Break : M.Scope.frame().Continue)
      M.Flow.jump(*Target);
  } else if (isa<GotoStmt, IndirectGotoStmt>(S)) {
    executeGoto(M, S);
  } else if (const auto *Assembly = dyn_cast<GCCAsmStmt>(S)) {
    executeAssembly(M, Assembly);
  } else if (const auto *Try = dyn_cast<CXXTryStmt>(S)) {
    execute(M, Try->getTryBlock());
  } else if (const auto *Case = dyn_cast<SwitchCase>(S)) {
    execute(M, Case->getSubStmt());
  } else if (const auto *Captured = dyn_cast<CapturedStmt>(S)) {
    execute(M, Captured->getCapturedStmt());
  } else {
    for (const Stmt *Child : S->children())
      execute(M, Child);
  }
}

} // namespace dimcheck
