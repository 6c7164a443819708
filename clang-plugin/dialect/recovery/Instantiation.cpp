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

/// The template of which \p Function is a member, or of whose partial specialisation it is.
ClassTemplateDecl *classTemplateOf(const FunctionDecl &Function) {
  const DeclContext *Owner = Function.getDeclContext();
  if (const auto *Partial = dyn_cast<ClassTemplatePartialSpecializationDecl>(Owner))
    return Partial->getSpecializedTemplate();
  const auto *Class = dyn_cast<CXXRecordDecl>(Owner);
  return Class ? Class->getDescribedClassTemplate() : nullptr;
}

/// What \p Function, a member of a class template, is in each class that was made from that.
SmallVector<CXXMethodDecl *> instancesOfMember(const FunctionDecl &Function) {
  SmallVector<CXXMethodDecl *> Instances;
  for (const CXXRecordDecl *Class : classTemplateOf(Function)->specializations())
    for (CXXMethodDecl *Method : Class->methods())
      if (declaresSameEntity(Method->getInstantiatedFromMemberFunction(), &Function))
        Instances.push_back(Method);
  return Instances;
}

class Instantiator {
public:
  Instantiator(Sema &Analysis, const FunctionDecl &Function)
      : Analysis(Analysis), Context(Analysis.Context), Loc(Function.getLocation()),
        Function(const_cast<FunctionDecl &>(Function)) {}

  /// Tries the elements as float, and then as int. False if neither will do.
  bool run() {
    for (QualType Element : {Context.FloatTy, Context.IntTy}) {
      DiagnosticErrorTrap Trap(Analysis.getDiagnostics());
      FunctionDecl *Instance = declare(Element);
      if (!Instance)
        continue;
      Analysis.InstantiateFunctionDefinition(Loc, Instance, /*Recursive=*/true);
      if (!Trap.hasErrorOccurred())
        return true;
      Instance->setBody(nullptr);
      Instance->setInvalidDecl();
    }
    return false;
  }

private:
  /// Null for a number, since a kernel is often right for only some. Any flag or mode will do.
  TemplateArgument guess(const NamedDecl &Parameter, QualType Element) {
    if (const auto *Type = dyn_cast<TemplateTypeParmDecl>(&Parameter))
      return {isTakenOnlyByValue(Function, *Type) ? Context.IntTy : Element};
    const auto *Value = dyn_cast<NonTypeTemplateParmDecl>(&Parameter);
    if (!Value)
      return {};
    QualType Type = Value->getType().getCanonicalType();
    if (Type->isBooleanType())
      return {Context, Context.MakeIntValue(0, Type), Type};
    const EnumDecl *Modes = Type->getAsEnumDecl();
    if (!Modes || Modes->enumerators().empty())
      return {};
    return {Context, Modes->enumerator_begin()->getInitVal(), Type};
  }

  std::optional<TemplateArgumentListInfo> guess(const TemplateParameterList &Parameters,
                                                QualType Element) {
    TemplateArgumentListInfo Arguments(Loc, Loc);
    for (const NamedDecl *Parameter :
         Parameters.asArray().take_front(Parameters.getMinRequiredArguments())) {
      TemplateArgument Chosen = guess(*Parameter, Element);
      if (Chosen.isNull())
        return std::nullopt;
      Arguments.addArgument(Analysis.getTrivialTemplateArgumentLoc(Chosen, QualType(), Loc));
    }
    return Arguments;
  }

  /// Arguments of the primary template that select \p Partial.
  std::optional<TemplateArgumentListInfo> guess(ClassTemplatePartialSpecializationDecl &Partial,
                                                QualType Element) {
    SmallVector<TemplateArgument> Own;
    for (const NamedDecl *Parameter : *Partial.getTemplateParameters())
      if (Own.emplace_back(guess(*Parameter, Element)).isNull() || Parameter->isParameterPack())
        return std::nullopt;
    Sema::InstantiatingTemplate Within(Analysis, Loc, &Partial);
    TemplateArgumentListInfo Arguments(Loc, Loc);
    if (Within.isInvalid() ||
        Analysis.SubstTemplateArguments(Partial.getTemplateArgsAsWritten()->arguments(),
                                        {&Partial, Own, /*Final=*/true}, Arguments))
      return std::nullopt;
    return Arguments;
  }

  FunctionDecl *declare(QualType Element) {
    if (!Function.getDeclContext()->isDependentContext()) {
      FunctionTemplateDecl *Template = Function.getDescribedFunctionTemplate();
      std::optional<TemplateArgumentListInfo> Arguments =
          guess(*Template->getTemplateParameters(), Element);
      FunctionDecl *Instance = nullptr;
      sema::TemplateDeductionInfo Info(Loc);
      bool Works =
          Arguments && Analysis.DeduceTemplateArguments(Template, &*Arguments, Instance, Info) ==
                           TemplateDeductionResult::Success;
      return Works && !Instance->isInvalidDecl() ? Instance : nullptr;
    }
    ClassTemplateDecl *Template = classTemplateOf(Function);
    if (!Template || Template->getDeclContext()->isDependentContext())
      return nullptr;
    // A class that the file uses has the arguments that were meant.
    for (CXXMethodDecl *Method : instancesOfMember(Function))
      if (!Method->isInvalidDecl())
        return Method;
    auto *Partial = dyn_cast<ClassTemplatePartialSpecializationDecl>(Function.getDeclContext());
    std::optional<TemplateArgumentListInfo> Arguments =
        Partial ? guess(*Partial, Element) : guess(*Template->getTemplateParameters(), Element);
    QualType Type = Arguments ? Analysis.CheckTemplateIdType(ElaboratedTypeKeyword::None,
                                                             TemplateName(Template), Loc,
                                                             *Arguments, nullptr, false)
                              : QualType();
    if (Type.isNull() || !Analysis.isCompleteType(Loc, Type))
      return nullptr;
    for (CXXMethodDecl *Method : instancesOfMember(Function))
      if (!Method->isInvalidDecl())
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
  return !classTemplateOf(Function) ||
         llvm::any_of(instancesOfMember(Function),
                      [](const CXXMethodDecl *Instance) { return Instance->isDefined(); });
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
    if (!Launches || (!ShapeDepends && Instantiator(Analysis, *Root).run()))
      continue;
    // The template itself is evaluated. What it calls with arguments of its own choice needs a
    // body.
    for (const FunctionDecl *Callee : Reached)
      if (Callee->isImplicitlyInstantiable() && !Callee->isDefined())
        Analysis.InstantiateFunctionDefinition(
            Root->getLocation(), const_cast<FunctionDecl *>(Callee), /*Recursive=*/true);
  }
}

} // namespace dimcheck::dialect
