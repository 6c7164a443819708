// The part of Interpreter that runs statements, other than loops.

#include "extract/Interpreter.h"
#include "extract/ParseGaps.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace dimcheck {

void Interpreter::leaveFunction(Value Result) {
  Result.From.Division = nullptr;
  if (Current->Return)
    Flow.jump(*Current->Return, std::move(Result));
  Flow.stop();
}

void Interpreter::execute(const Stmt *S) {
  if (!S || !step())
    return;
  llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  if (const auto *E = dyn_cast<Expr>(S)) {
    assumeDisabledAssert(S);
    evaluate(E);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls()) {
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(Variable);
      if (const auto *Whole = dyn_cast<DecompositionDecl>(D))
        for (const BindingDecl *Part : Whole->bindings())
          if (const VarDecl *Holder = Part->getHoldingVar())
            declare(Holder);
    }
  } else if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
    executeBlock(Block);
  } else if (const auto *If = dyn_cast<IfStmt>(S)) {
    execute(If->getInit());
    execute(If->getConditionVariableDeclStmt());
    auto Run = [&](const Stmt *Side) {
      execute(Side);
      return Value();
    };
    Flow.branch(
        condition(If->getCond()), locationOf(If), [&] { return Run(If->getThen()); },
        [&] { return Run(If->getElse()); });
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    leaveFunction(evaluate(Return->getRetValue()));
  } else if (isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S)) {
    executeLoop(*this, S);
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(S)) {
    executeSwitch(Switch);
  } else if (isa<BreakStmt, ContinueStmt>(S)) {
    if (ControlFlow::Join *Target = isa<BreakStmt>(S) ? Current->Break : Current->Continue)
      Flow.jump(*Target);
  } else if (isa<GotoStmt, IndirectGotoStmt>(S)) {
    // The host paths that remain are real ones. A kernel needs all of its paths.
    if (Kernel)
      Kernel->Unmodelled = {Reason::Unsupported, "the kernel uses goto", 0};
    Flow.stop();
  } else if (const auto *Assembly = dyn_cast<GCCAsmStmt>(S)) {
    executeAssembly(*this, Assembly);
  } else if (const auto *Try = dyn_cast<CXXTryStmt>(S)) {
    execute(Try->getTryBlock());
  } else if (const auto *Case = dyn_cast<SwitchCase>(S)) {
    execute(Case->getSubStmt());
  } else if (const auto *Captured = dyn_cast<CapturedStmt>(S)) {
    execute(Captured->getCapturedStmt());
  } else {
    for (const Stmt *Child : S->children())
      execute(Child);
  }
}

void Interpreter::executeBlock(const CompoundStmt *Block) {
  for (unsigned I = 0; I <= Block->size() && Flow.reachable(); ++I) {
    if (hadErrors(context()))
      if (std::optional<ParseGap> Gap = gapBefore(Block, I, context()))
        skipUnparsed(Gap->Names);
    if (I < Block->size())
      execute(Block->body_begin()[I]);
  }
}

void Interpreter::skipUnparsed(ArrayRef<StringRef> Names) {
  if (Kernel) {
    Kernel->Unmodelled = {Reason::Unparsed, "part of the kernel failed to parse", 0};
    return;
  }
  forgetVariables(Unparsed, [&](StringRef Name) { return llvm::is_contained(Names, Name); });
}

void Interpreter::forgetVariables(StringRef Why, llvm::function_ref<bool(StringRef)> Named) {
  auto Forget = [&](const Decl *D, const Value &Place) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    if (Variable && !Variable->getType().isConstQualified() && Named(nameOf(Variable)))
      Objects.forgetPointees(Place, Op::Unknown, Why);
  };
  for (const auto &[D, Place] : Current->Variables)
    Forget(D, Place);
  for (const auto &[D, Place] : Globals)
    Forget(D, Place);
}

void Interpreter::assumeDisabledAssert(const Stmt *S) {
  SmallVector<StringRef> Names = namesInDisabledAssert(S, context());
  if (Names.empty())
    return;
  SmallVector<Value> Tested;
  auto Add = [&](const Value &V) {
    Tested.push_back(V.isLazy() && !V.Rest->AsNumber ? Value() : V);
  };
  for (const auto &[D, Place] : Current->Variables) {
    if (!llvm::is_contained(Names, nameOf(D)) || Place.Target->Device)
      continue;
    Value V = Objects.read(Place.Target);
    Add(V);
    // The members of `shape.n`, or of `shape->n`.
    QualType Type = D->getType().getNonReferenceType();
    if (V.isPointer() && !V.Target->Device && Type->isPointerType()) {
      Type = Type->getPointeeType();
      V = load(V, Type, cast<Expr>(S));
    }
    if (const RecordDecl *Record = Type->getAsRecordDecl())
      for (const FieldDecl *Field : Record->fields())
        if (llvm::is_contained(Names, nameOf(Field)))
          Add(typed(Objects.field(V, nameOf(Field)), Field->getType()));
  }
  if (Term From = summaryOf(Tested))
    Flow.assume(Terms.unknown(BoolType, "an assertion on these values is compiled out", From),
                locationOf(S));
}

void Interpreter::executeSwitch(const SwitchStmt *Switch) {
  execute(Switch->getInit());
  execute(Switch->getConditionVariableDeclStmt());
  Term Subject = number(Switch->getCond());
  SmallVector<const Stmt *> Body{Switch->getBody()};
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(Switch->getBody()))
    Body.assign(Block->body_begin(), Block->body_end());
  if (!Flow.reachable())
    return;

  ControlFlow::Join End = Flow.open();
  llvm::SaveAndRestore Breaks(Current->Break, &End);
  auto RunFrom = [&](size_t First) {
    for (size_t I = First; I < Body.size() && Flow.reachable(); ++I)
      execute(Body[I]);
    Flow.jump(End);
    return Value();
  };
  size_t Default = Body.size();
  for (size_t I = 0; I < Body.size(); ++I) {
    Term Matches = Terms.boolean(false);
    for (const auto *Label = dyn_cast_or_null<SwitchCase>(Body[I]); Label;
         Label = dyn_cast_or_null<SwitchCase>(Label->getSubStmt())) {
      if (const auto *Case = dyn_cast<CaseStmt>(Label))
        Matches =
            Terms.binary(Op::Or, Matches, Terms.binary(Op::Equal, Subject, number(Case->getLHS())));
      else
        Default = I;
    }
    if (!Matches->is(0))
      Flow.branch(Matches, locationOf(Body[I]), [&] { return RunFrom(I); }, [] { return Value(); });
  }
  RunFrom(Default);
  Flow.close(End);
}

} // namespace dimcheck
