#include "extract/libraries/Libraries.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace dimcheck {

Meaning applyModel(ArrayRef<Model> Table, Machine &M, const Invocation &Call) {
  StringRef Called = nameOf(Call.Callee);
  Called.consume_front("__builtin_");
  for (const Model &Row : Table)
    if (StringRef Name = Row.Name;
        Call.Written.size() >= Row.LeastArguments &&
        (Name.consume_back("*") ? Called.starts_with(Name) : Called == Name))
      return Row.Apply(M, Call);
  return std::nullopt;
}

const CXXRecordDecl *classOfObject(const Invocation &Call) {
  const auto *E = dyn_cast<CallExpr>(Call.Call);
  const auto *Member = E ? dyn_cast<MemberExpr>(E->getCallee()->IgnoreParenImpCasts()) : nullptr;
  const Expr *Object = Member ? Member->getBase() : nullptr;
  if (!Object && E && E->getNumArgs() > 0 &&
      (isa<CXXOperatorCallExpr>(E) || !isa<CXXMethodDecl>(Call.Callee)))
    Object = E->getArg(0);
  if (!Object)
    return dyn_cast<CXXRecordDecl>(Call.Callee->getDeclContext());
  QualType Type = Object->IgnoreParenImpCasts()->getType();
  return Member && Member->isArrow() ? Type->getPointeeCXXRecordDecl() : Type->getAsCXXRecordDecl();
}

std::optional<Integer> templateValue(const CXXRecordDecl *Class, StringRef Name) {
  const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class);
  if (!Instance)
    return std::nullopt;
  for (auto [Parameter, Argument] :
       llvm::zip(*Instance->getSpecializedTemplate()->getTemplateParameters(),
                 Instance->getTemplateArgs().asArray())) {
    std::string Spelling = nameOf(Parameter).str();
    llvm::erase(Spelling, '_');
    if (Name.equals_insensitive(Spelling) && Argument.getKind() == TemplateArgument::Integral)
      return Argument.getAsIntegral().getExtValue();
  }
  return std::nullopt;
}

Term numberArgument(Machine &M, const Invocation &Call, unsigned Index) {
  return M.Objects.asNumber(typed(M, argumentValue(M, Call, Index), Call.Written[Index]->getType()),
                            LongType);
}

/// The toolkit's own functions lie beside its declaration of dim3, or in Clang's wrappers.
static bool isInToolkit(const FunctionDecl *Function) {
  const ASTContext &Context = Function->getASTContext();
  const SourceManager &SM = Context.getSourceManager();
  auto FileOf = [&](const Decl *D) { return SM.getFilename(SM.getExpansionLoc(D->getLocation())); };
  StringRef File = FileOf(Function);
  auto Name = Context.Idents.find("dim3");
  if (File.contains("__clang_") || Name == Context.Idents.end())
    return File.contains("__clang_");
  DeclContext::lookup_result Found = Context.getTranslationUnitDecl()->lookup(Name->getValue());
  if (Found.empty())
    return false;
  StringRef Folder = llvm::sys::path::parent_path(FileOf(Found.front()));
  return File.consume_front(Folder) && (File.count('/') == 1 || File.starts_with("/crt/"));
}

/// Whether the body of a library function says more than a call to it that is not followed. The
/// command skips the bodies in the toolkit and the C++ library unless they are constexpr, so those
/// are never read, and every front end gives the same result.
static bool isWorthReading(Machine &M, const FunctionDecl *Definition) {
  StringRef Library = libraryOf(Definition);
  const auto *Method = dyn_cast<CXXMethodDecl>(Definition);
  if (llvm::is_contained(
          {"std", "__gnu_cxx", "cuda", "thrust", "cub", "cooperative_groups", "nvcuda"}, Library)) {
    if (!Definition->isConstexpr())
      return false;
  } else if (Library.empty() && isInToolkit(Definition)) {
    return false;
  }
  // GLM computes with vectors of sizes. PyTorch's functions that test their arguments are
  // conditions, like its macros.
  if (M.Kernel || isSystem(M.Scope.frame().Function) || Library == "glm" ||
      (Library == "at" && (nameOf(Definition).starts_with("check") ||
                           (Method && nameOf(Method->getParent()) == "TensorArg"))))
    return true;
  // On the host, only helpers that compute a size, and the views that are handed to kernels.
  if (Method && Method->isInstance()) {
    const CXXRecordDecl *Class = Method->getParent();
    return Library == "std" ? nameOf(Class).ends_with("span") : Class->isTriviallyCopyable();
  }
  QualType Result = Definition->getReturnType().getNonReferenceType();
  return (Result->isArithmeticType() || isDim3(Result)) &&
         llvm::all_of(Definition->parameters(), [](const ParmVarDecl *Parameter) {
           QualType Type = Parameter->getType().getNonReferenceType();
           return Type->isArithmeticType() || isDim3(Type);
         });
}

Meaning callLibrary(Machine &M, const Invocation &Call) {
  using Library = Meaning (*)(Machine &, const Invocation &);
  static constexpr Library OnHost[] = {callTorch,    callArithmetic, callStandardLibrary,
                                       callHandle,   callContainer,  callCudaRuntime,
                                       callRawMemory};
  static constexpr Library OnDevice[] = {callArithmetic, callGroup,           callBlockPrimitive,
                                         callIntrinsic,  callStandardLibrary, callHandle,
                                         callContainer};
  if (!isSystem(Call.Callee))
    return M.Host ? callCudaRuntime(M, Call) : std::nullopt;
  for (Library Apply : M.Kernel ? ArrayRef(OnDevice) : ArrayRef(OnHost))
    if (Meaning Result = Apply(M, Call))
      return Result;
  const FunctionDecl *Definition = nullptr;
  if (Call.Callee->hasBody(Definition) && isWorthReading(M, Definition) && Definition->getBody() &&
      !Definition->isInvalidDecl() && !Definition->isVariadic())
    return inlineCall(M, Call, Definition);
  return std::nullopt;
}

Meaning assignInLibrary(Machine &M, const Invocation &Call) {
  const auto *Assignment = dyn_cast<CXXOperatorCallExpr>(Call.Call);
  if (!Assignment || Assignment->getOperator() != OO_Equal || !isSystem(Call.Callee))
    return std::nullopt;
  Meaning Tied = assignTied(M, Call);
  return Tied ? Tied : callHandle(M, Call);
}

} // namespace dimcheck
