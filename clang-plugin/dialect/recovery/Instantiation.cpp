#include "dialect/recovery/Instantiation.h"
#include "dialect/recovery/Statements.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/Template.h"
#include "clang/Sema/TemplateDeduction.h"

using namespace clang;

namespace dimcheck::dialect {
namespace {

using Functions = llvm::SmallPtrSet<const FunctionDecl *, 8>;

/// What the body of a template shows.
struct Pattern {
  bool Launches = false;
  bool ShapeDepends = false;
  Functions Named;
};

/// Whether \p Size, or a variable that it reads, could differ between two instantiations.
bool dependsOnArguments(const Expr *Size,
                        const llvm::DenseMap<const Decl *, SmallVector<const Expr *>> &Values) {
  bool Depends = false;
  llvm::SmallPtrSet<const Decl *, 8> Seen;
  SmallVector<const Expr *> Pending{Size};
  while (!Pending.empty()) {
    forEachStatement(Pending.pop_back_val(), [&](const Stmt &S) {
      const auto *Ref = dyn_cast<DeclRefExpr>(&S);
      const auto *Overloads = dyn_cast<UnresolvedLookupExpr>(&S);
      Depends |= (isa<UnaryExprOrTypeTraitExpr, DependentScopeDeclRefExpr>(S) &&
                  cast<Expr>(S).isValueDependent()) ||
                 (Ref && isa<NonTypeTemplateParmDecl>(Ref->getDecl())) ||
                 (Overloads && Overloads->hasExplicitTemplateArgs() &&
                  Overloads->isInstantiationDependent());
      if (Ref && Seen.insert(Ref->getDecl()).second)
        llvm::append_range(Pending, Values.lookup(Ref->getDecl()));
    });
  }
  return Depends;
}

Pattern readPattern(const FunctionDecl &Function) {
  Pattern Result;
  SmallVector<const Expr *> Sizes;
  llvm::DenseMap<const Decl *, SmallVector<const Expr *>> Values;
  auto Name = [&](const NamedDecl *D) {
    if (const FunctionDecl *Named = D->getUnderlyingDecl()->getAsFunction())
      Result.Named.insert(Named->getCanonicalDecl());
  };
  forEachStatement(Function.getBody(), [&](const Stmt &S) {
    if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&S)) {
      Result.Launches = true;
      llvm::append_range(Sizes,
                         ArrayRef(Launch->getConfig()->getArgs(), Launch->getConfig()->getNumArgs())
                             .take_front(2));
    } else if (const auto *Overloads = dyn_cast<OverloadExpr>(&S)) {
      llvm::for_each(Overloads->decls(), Name);
    } else if (const auto *Member = dyn_cast<MemberExpr>(&S)) {
      Name(Member->getMemberDecl());
    } else if (const auto *Ref = dyn_cast<DeclRefExpr>(&S)) {
      Name(Ref->getDecl());
    } else if (const auto *Declarations = dyn_cast<DeclStmt>(&S)) {
      for (const Decl *D : Declarations->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D))
          Values[D].push_back(Variable->getInit());
    } else if (const auto *Set = dyn_cast<BinaryOperator>(&S); Set && Set->isAssignmentOp()) {
      forEachStatement(Set->getLHS(), [&](const Stmt &Part) {
        if (const auto *Target = dyn_cast<DeclRefExpr>(&Part))
          Values[Target->getDecl()].push_back(Set->getRHS());
      });
    }
  });
  Result.ShapeDepends =
      llvm::any_of(Sizes, [&](const Expr *Size) { return dependsOnArguments(Size, Values); });
  return Result;
}

/// Whether \p Function takes a \p Parameter itself, and no pointer to one: a count or an index.
bool isTakenOnlyByValue(const FunctionDecl &Function, const TemplateTypeParmDecl &Parameter) {
  auto Is = [&](QualType Type) {
    const auto *Named = Type.isNull() ? nullptr : Type->getAs<TemplateTypeParmType>();
    return Named && Named->getDepth() == Parameter.getDepth() &&
           Named->getIndex() == Parameter.getIndex();
  };
  bool ByValue = false;
  for (const ParmVarDecl *Taken : Function.parameters()) {
    QualType Type = Taken->getType().getNonReferenceType();
    if (Is(Type->getPointeeType()))
      return false;
    ByValue |= Is(Type);
  }
  return ByValue;
}

class Instantiator {
public:
  Instantiator(Sema &Analysis, const FunctionDecl &Function)
      : Analysis(Analysis), Context(Analysis.Context), Loc(Function.getLocation()),
        Function(const_cast<FunctionDecl &>(Function)) {}

  /// Tries the elements as float, and then as int.
  void run() {
    for (QualType Element : {Context.FloatTy, Context.IntTy}) {
      DiagnosticErrorTrap Trap(Analysis.getDiagnostics());
      FunctionDecl *Instance = declare(Element);
      if (!Instance)
        continue;
      Analysis.InstantiateFunctionDefinition(Loc, Instance, /*Recursive=*/true);
      if (!Trap.hasErrorOccurred())
        return;
      Instance->setBody(nullptr);
      Instance->setInvalidDecl();
    }
  }

private:
  /// Nothing if a parameter is neither a type nor has a default.
  std::optional<TemplateArgumentListInfo> guess(const TemplateDecl &Template, QualType Element) {
    TemplateArgumentListInfo Arguments(Loc, Loc);
    const TemplateParameterList *Parameters = Template.getTemplateParameters();
    for (const NamedDecl *Parameter :
         Parameters->asArray().take_front(Parameters->getMinRequiredArguments())) {
      const auto *Type = dyn_cast<TemplateTypeParmDecl>(Parameter);
      if (!Type)
        return std::nullopt;
      QualType Chosen = isTakenOnlyByValue(Function, *Type) ? Context.IntTy : Element;
      Arguments.addArgument(
          {TemplateArgument(Chosen), Context.getTrivialTypeSourceInfo(Chosen, Loc)});
    }
    return Arguments;
  }

  FunctionDecl *declare(QualType Element) {
    if (!Function.getDeclContext()->isDependentContext()) {
      FunctionTemplateDecl *Template = Function.getDescribedFunctionTemplate();
      std::optional<TemplateArgumentListInfo> Arguments = guess(*Template, Element);
      FunctionDecl *Instance = nullptr;
      sema::TemplateDeductionInfo Info(Loc);
      bool Works =
          Arguments && Analysis.DeduceTemplateArguments(Template, &*Arguments, Instance, Info) ==
                           TemplateDeductionResult::Success;
      return Works && !Instance->isInvalidDecl() ? Instance : nullptr;
    }
    const auto *Class = dyn_cast<CXXRecordDecl>(Function.getDeclContext());
    ClassTemplateDecl *Template = Class ? Class->getDescribedClassTemplate() : nullptr;
    if (!Template || Template->getDeclContext()->isDependentContext())
      return nullptr;
    std::optional<TemplateArgumentListInfo> Arguments = guess(*Template, Element);
    QualType Type = Arguments ? Analysis.CheckTemplateIdType(ElaboratedTypeKeyword::None,
                                                             TemplateName(Template), Loc,
                                                             *Arguments, nullptr, false)
                              : QualType();
    if (Type.isNull() || !Analysis.isCompleteType(Loc, Type))
      return nullptr;
    for (CXXMethodDecl *Method : Type->getAsCXXRecordDecl()->methods())
      if (const FunctionDecl *From = Method->getInstantiatedFromMemberFunction();
          From && declaresSameEntity(From, &Function) && !Method->isInvalidDecl())
        return Method;
    return nullptr;
  }

  Sema &Analysis;
  ASTContext &Context;
  SourceLocation Loc;
  FunctionDecl &Function;
};

bool isInstantiated(const FunctionDecl &Function) {
  if (const FunctionTemplateDecl *Template = Function.getDescribedFunctionTemplate())
    return llvm::any_of(Template->specializations(), [](const FunctionDecl *Instance) {
      return Instance->isTemplateInstantiation() && Instance->isDefined();
    });
  const auto *Class = dyn_cast<CXXRecordDecl>(Function.getDeclContext());
  const ClassTemplateDecl *Template = Class ? Class->getDescribedClassTemplate() : nullptr;
  // A class that the file uses has the arguments that were meant.
  return !Template || !Template->specializations().empty();
}

} // namespace

void instantiateUnusedLaunchers(Sema &Analysis, ArrayRef<const FunctionDecl *> All) {
  llvm::MapVector<const FunctionDecl *, Pattern> Unused;
  Functions Named;
  for (const FunctionDecl *Function : All) {
    if (!Function->isTemplated() || Function->isInvalidDecl() || isInstantiated(*Function) ||
        Function->hasAttr<CUDAGlobalAttr>())
      continue;
    Pattern &Read = Unused[Function->getCanonicalDecl()] = readPattern(*Function);
    Read.Named.erase(Function->getCanonicalDecl());
    Named.insert_range(Read.Named);
  }
  // A template that another names is left to it, for the conditions under which it is called.
  for (const auto &[Root, Read] : Unused) {
    if (Named.contains(Root))
      continue;
    bool Launches = false, ShapeDepends = false;
    llvm::SetVector<const FunctionDecl *> Reached;
    Reached.insert(Root);
    for (size_t Next = 0; Next < Reached.size(); ++Next) {
      if (const auto *Found = Unused.find(Reached[Next]); Found != Unused.end()) {
        Launches |= Found->second.Launches;
        ShapeDepends |= Found->second.ShapeDepends;
        Reached.insert_range(Found->second.Named);
      }
    }
    if (Launches && !ShapeDepends)
      Instantiator(Analysis, *Root).run();
  }
}

} // namespace dimcheck::dialect
