#include "extract/Syntax.h"
#include "dialect/StandInMark.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace dimcheck {

Place placeOf(Location Loc, const SourceManager &SM) {
  return {encode(SM.getFileLoc(decode(Loc))), encode(SM.getSpellingLoc(decode(Loc)))};
}

StringRef nameOf(const NamedDecl *D) { return D && D->getIdentifier() ? D->getName() : ""; }

StringRef recordName(QualType Type) { return Type.isNull() ? "" : nameOf(Type->getAsRecordDecl()); }

StringRef libraryOf(const Decl *D) {
  StringRef Name;
  for (const DeclContext *Outer = D->getDeclContext(); Outer; Outer = Outer->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Outer))
      Name = nameOf(Namespace);
  return Name;
}

bool isSystem(const Decl *D) {
  if (const auto *Function = dyn_cast<FunctionDecl>(D); Function && Function->getBuiltinID())
    return true;
  return (D->getLocation().isInvalid() && !isStandIn(D)) ||
         D->getASTContext().getSourceManager().isInSystemHeader(D->getLocation());
}

bool alwaysReturns(const NamedDecl *D) {
  static constexpr std::array<StringRef, 7> Libraries{"std", "__gnu_cxx", "cuda", "thrust",
                                                      "cub", "at",        "torch"};
  const auto *Function = dyn_cast<FunctionDecl>(D);
  // A signal may end the program.
  if (!isSystem(D) || nameOf(D) == "raise" || nameOf(D).ends_with("kill"))
    return false;
  // The C library marks its functions as ones that do not throw.
  return llvm::is_contained(Libraries, libraryOf(D)) || nameOf(D).starts_with("cu") ||
         (Function && (Function->getBuiltinID() || Function->hasAttr<NoThrowAttr>() ||
                       Function->getExceptionSpecType() != EST_None));
}

bool startsEmpty(const VarDecl *D) {
  const Expr *Init = D->getAnyInitializer();
  if (const auto *Construct = dyn_cast_or_null<CXXConstructExpr>(Init))
    return !Construct->getNumArgs() || Construct->getArg(0)->isDefaultArgument();
  return !Init || constantValue(Init, D->getASTContext()) == 0;
}

bool onlyMakesObject(const FunctionDecl *Function) {
  return Function && Function->isInStdNamespace() && nameOf(Function).starts_with("make_");
}

bool isOnDevice(const VarDecl *D) {
  return !D->getType().isConstQualified() &&
         (D->hasAttr<CUDAConstantAttr>() || D->hasAttr<CUDADeviceAttr>());
}

bool holdsState(QualType Pointee) {
  if (Pointee.isNull())
    return false;
  if (const RecordDecl *Record = Pointee->getAsRecordDecl())
    return !isSystem(Record) || isDim3(Pointee) || !libraryOf(Record).empty();
  return Pointee->isPointerType() || Pointee->isArrayType() ||
         (Pointee->isIntegralOrEnumerationType() && !Pointee.isConstQualified());
}

bool hasOnlySynonyms(const RecordDecl *Record) {
  return Record->isUnion() && llvm::all_of(Record->fields(), [&](const FieldDecl *Field) {
           return !Field->isBitField() && Field->getType().getCanonicalType() ==
                                              Record->field_begin()->getType().getCanonicalType();
         });
}

StringRef keyOf(const FieldDecl *Field, TermPool &Terms) {
  if (hasOnlySynonyms(Field->getParent()))
    Field = *Field->getParent()->field_begin();
  StringRef Name = nameOf(Field);
  return Name.empty() ? Terms.save("#" + Twine(Field->getFieldIndex())) : Name;
}

static bool hasSize(QualType Type) {
  if (Type.isNull() || Type->isDependentType() || Type->containsErrors() ||
      Type->isPlaceholderType() || Type->isUndeducedType() || Type->isIncompleteType() ||
      Type->isFunctionType() || !Type->isConstantSizeType())
    return false;
  const RecordDecl *Record = Type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  return !Record || !Record->isInvalidDecl();
}

std::optional<NumberType> numberType(QualType Type, const ASTContext &Context) {
  if (Type.isNull() || !(Type->isIntegralOrEnumerationType() || Type->isRealFloatingType()) ||
      (!Type->isBuiltinType() && !hasSize(Type)))
    return std::nullopt;
  if (Type->isBooleanType())
    return BoolType;
  uint64_t Bits = Context.getTypeSize(Type);
  if (Type->isRealFloatingType())
    return NumberType{static_cast<uint8_t>(Bits <= 32 ? 32 : 64), true, true};
  if (Bits > 64)
    return std::nullopt;
  return NumberType{static_cast<uint8_t>(Bits), Type->isSignedIntegerOrEnumerationType(), false};
}

Integer sizeOf(QualType Type, const ASTContext &Context) {
  return hasSize(Type) ? std::max<int64_t>(Context.getTypeSizeInChars(Type).getQuantity(), 1) : 1;
}

Integer elementBytes(QualType Type, const ASTContext &Context) {
  if (Type.isNull() || isStandIn(Type))
    return 0;
  QualType Element = Context.getBaseElementType(Type);
  return hasSize(Element) ? sizeOf(Element, Context) : 0;
}

std::optional<Integer> constantValue(const Expr *E, const ASTContext &Context) {
  Expr::EvalResult Result;
  if (E->isInstantiationDependent() || E->containsErrors() || !E->EvaluateAsInt(Result, Context))
    return std::nullopt;
  const llvm::APSInt &Value = Result.Val.getInt();
  if (Value.getBitWidth() > 64)
    return std::nullopt;
  return Value.isSigned() ? Integer(Value.getSExtValue()) : Integer(Value.getZExtValue());
}

const FunctionDecl *patternOfFailedKernel(const Decl *D) {
  const auto *Kernel = dyn_cast<FunctionDecl>(D);
  if (!Kernel || !Kernel->isInvalidDecl() || !Kernel->hasAttr<CUDAGlobalAttr>() ||
      !Kernel->getPrimaryTemplate())
    return nullptr;
  const FunctionDecl *Pattern = Kernel->getTemplateInstantiationPattern();
  return Pattern && !Pattern->isInvalidDecl() && Pattern->doesThisDeclarationHaveABody() &&
                 Pattern->getBody() && Pattern->getNumParams() == Kernel->getNumParams()
             ? Pattern
             : nullptr;
}

const FunctionDecl *onlyFunctionNamedBy(const Expr *E) {
  const auto *Named = dyn_cast<UnresolvedLookupExpr>(E->IgnoreParenImpCasts());
  return Named && Named->getNumDecls() == 1
             ? (*Named->decls_begin())->getUnderlyingDecl()->getAsFunction()
             : nullptr;
}

const FunctionDecl *onlyCandidateOf(const CallExpr *Call) {
  const FunctionDecl *Only =
      Call->getDirectCallee() ? Call->getDirectCallee() : onlyFunctionNamedBy(Call->getCallee());
  return Only && Call->getNumArgs() >= Only->getMinRequiredArguments() &&
                 Call->getNumArgs() <= Only->getNumParams() &&
                 llvm::none_of(Only->parameters(),
                               [](const ParmVarDecl *P) { return P->isParameterPack(); }) &&
                 llvm::none_of(Call->arguments(), llvm::IsaPred<PackExpansionExpr>)
             ? Only
             : nullptr;
}

CharSourceRange fileRange(const Expr *E, const ASTContext &Context) {
  return Lexer::makeFileCharRange(CharSourceRange::getTokenRange(E->getSourceRange()),
                                  Context.getSourceManager(), Context.getLangOpts());
}

std::string textOf(const Expr *E, const ASTContext &Context) {
  std::string Text;
  if (CharSourceRange Range = fileRange(E, Context); Range.isValid()) {
    Text = Lexer::getSourceText(Range, Context.getSourceManager(), Context.getLangOpts());
  } else {
    llvm::raw_string_ostream Stream(Text);
    E->printPretty(Stream, nullptr, Context.getPrintingPolicy());
  }
  SmallVector<StringRef> Words;
  llvm::SplitString(Text, Words);
  return llvm::join(Words, " ");
}

const Expr *written(const Expr *E) {
  while (true) {
    const Expr *Inner = E->IgnoreImplicit()->IgnoreParenCasts();
    if (const auto *Construct = dyn_cast<CXXConstructExpr>(Inner);
        Construct && Construct->getNumArgs() > 0 && !isa<CXXTemporaryObjectExpr>(Construct) &&
        (Construct->getNumArgs() == 1 || Construct->getArg(1)->isDefaultArgument()))
      Inner = Construct->getArg(0);
    if (Inner == E)
      return E;
    E = Inner;
  }
}

ArrayRef<const Expr *> configurationOf(const CallExpr *Launch) {
  const CallExpr *Config = cast<CUDAKernelCallExpr>(Launch)->getConfig();
  // Where the launch may be made from the device, the kernel and a buffer come first.
  unsigned Skipped =
      Config && nameOf(dyn_cast_or_null<NamedDecl>(Config->getCalleeDecl())) == "cudaLaunchDevice"
          ? 2
          : 0;
  if (!Config || Config->getNumArgs() < Skipped + 2)
    return {};
  return ArrayRef(Config->getArgs(), Config->getNumArgs()).drop_front(Skipped);
}

LaunchForm launchForm(const CallExpr *Call) {
  if (isa<CUDAKernelCallExpr>(Call))
    return LaunchForm::Chevrons;
  StringRef Name = nameOf(Call->getDirectCallee());
  if (Call->getNumArgs() >= 2 && Name.starts_with("cudaGraph") &&
      (Name.ends_with("AddKernelNode") || Name.ends_with("KernelNodeSetParams")))
    return LaunchForm::GraphNode;
  if (!Name.consume_front("cudaLaunch"))
    return LaunchForm::None;
  Name.consume_back("_ptsz");
  unsigned Count = Call->getNumArgs();
  return llvm::StringSwitch<LaunchForm>(Name)
      .Case("Kernel", Count >= 5 ? LaunchForm::ArgumentArray : LaunchForm::None)
      .Case("CooperativeKernel", Count >= 5 ? LaunchForm::ArgumentArray : LaunchForm::None)
      .Case("KernelEx", Count >= 2 ? LaunchForm::Config : LaunchForm::None)
      .Case("KernelExC", Count == 3 ? LaunchForm::ConfigAndArray : LaunchForm::None)
      .Default(LaunchForm::None);
}

} // namespace dimcheck
