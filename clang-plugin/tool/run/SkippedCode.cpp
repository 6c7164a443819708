#include "tool/run/SkippedCode.h"
#include "dialect/Installation.h"
#include "dialect/SampledCode.h"
#include "tool/Files.h"
#include "tool/cache/Observations.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace dimcheck::tool {
namespace {

/// The offset of the brace that closes the one just before \p Start, if that is the same for any
/// macros, and if no directive on the way could have an effect beyond it.
std::optional<size_t> findClosingBrace(StringRef Text, size_t Start, const LangOptions &Language) {
  Lexer Raw(SourceLocation(), Language, Text.begin(), Text.begin() + Start, Text.end());
  int Depth = 1;
  SmallVector<int> DepthsAtIf;
  for (Token Tok; !Raw.LexFromRawLexer(Tok);) {
    Depth += Tok.is(tok::l_brace) - Tok.is(tok::r_brace);
    if (Depth == 0)
      return DepthsAtIf.empty() ? std::optional(Raw.getCurrentBufferOffset() - 1) : std::nullopt;
    if (Tok.isNot(tok::hash))
      continue;
    Raw.LexFromRawLexer(Tok);
    StringRef Directive = Tok.is(tok::raw_identifier) ? Tok.getRawIdentifier() : "";
    if (Directive.starts_with("if")) {
      DepthsAtIf.push_back(Depth);
    } else if (Directive.starts_with("el") || Directive == "endif") {
      if (DepthsAtIf.empty() || DepthsAtIf.back() != Depth)
        return std::nullopt;
      if (Directive == "endif")
        DepthsAtIf.pop_back();
    } else if (Directive != "pragma" ||
               !Text.substr(Raw.getCurrentBufferOffset()).ltrim().starts_with("unroll")) {
      return std::nullopt;
    }
  }
  return std::nullopt;
}

/// The parser would expand each macro and look up each name in a body that it skips.
void jumpToClosingBrace(Preprocessor &PP) {
  // There is none within a macro, or when the parser has looked ahead.
  auto *Current = static_cast<Lexer *>(PP.getCurrentLexer());
  if (!Current)
    return;
  size_t Offset = Current->getCurrentBufferOffset();
  if (!Current->getBuffer().take_front(Offset).ends_with("{"))
    return;
  if (std::optional<size_t> End = findClosingBrace(Current->getBuffer(), Offset, PP.getLangOpts()))
    Current->seek(*End, /*IsAtStartOfLine=*/false);
}

/// Whether using \p Declaration may instantiate something.
bool hasTemplates(const Decl &Declaration) {
  const auto *Class = dyn_cast<CXXRecordDecl>(&Declaration);
  if (!Class || !Class->hasDefinition())
    return !isa<TagDecl>(Declaration);
  auto IsPlain = [](const CXXRecordDecl *Part) {
    return !Part->getTemplateInstantiationPattern() &&
           llvm::none_of(Part->decls(), llvm::IsaPred<FunctionTemplateDecl>);
  };
  return !IsPlain(Class->getDefinition()) || !Class->forallBases(IsPlain);
}

/// Finds a template of the user's among the template arguments of a library's declaration.
class UserCodeSearch {
public:
  explicit UserCodeSearch(const SourceManager &Sources) : Sources(Sources) {}

  bool in(const Decl &Declaration) {
    if (!Seen.insert(&Declaration).second)
      return false;
    if (Declaration.getLocation().isValid() && !Sources.isInSystemHeader(Declaration.getLocation()))
      return hasTemplates(Declaration);
    const TemplateArgumentList *Arguments = nullptr;
    if (const auto *Function = dyn_cast<FunctionDecl>(&Declaration))
      Arguments = Function->getTemplateSpecializationArgs();
    else if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(&Declaration))
      Arguments = &Class->getTemplateArgs();
    const DeclContext *Owner = Declaration.getDeclContext();
    return (Arguments && in(Arguments->asArray())) ||
           (!Owner->isFileContext() && in(*cast<Decl>(Owner)));
  }

private:
  bool in(ArrayRef<TemplateArgument> Arguments) {
    return llvm::any_of(Arguments, [this](const TemplateArgument &Argument) {
      if (Argument.getKind() == TemplateArgument::Pack)
        return in(Argument.pack_elements());
      if (Argument.getKind() == TemplateArgument::Type)
        return in(Argument.getAsType());
      return Argument.getKind() != TemplateArgument::Integral &&
             Argument.getKind() != TemplateArgument::Template;
    });
  }

  bool in(QualType Written) {
    const Type *Kind = Written->getBaseElementTypeUnsafe();
    if (QualType Pointee = Kind->getPointeeType(); !Pointee.isNull())
      return Kind->isMemberPointerType() || in(Pointee);
    if (const auto *Signature = Kind->getAs<FunctionProtoType>())
      return in(Signature->getReturnType()) ||
             llvm::any_of(Signature->param_types(), [this](QualType Each) { return in(Each); });
    const RecordDecl *Class = Kind->getAsRecordDecl();
    return Class && in(*Class);
  }

  const SourceManager &Sources;
  llvm::SmallPtrSet<const Decl *, 16> Seen;
};

/// A `__shared__` variable's constructor and destructor have to be seen to be empty.
bool mayHaveToBeEmpty(const Decl &Function) {
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function);
  return isa<CXXDestructorDecl>(Function) || (Constructor && Constructor->isDefaultConstructor());
}

/// Whether \p S, in a template, calls an object rather than a function that it names.
bool callsObject(const Stmt *S) {
  const auto *Call = dyn_cast_or_null<CallExpr>(S);
  const Expr *Callee = Call && Call->isTypeDependent() ? Call->getCallee() : nullptr;
  if (const auto *Member = dyn_cast_or_null<CXXDependentScopeMemberExpr>(Callee))
    return Member->getMember().getCXXOverloadedOperator() == OO_Call;
  return isa_and_nonnull<DeclRefExpr, CallExpr>(Callee) ||
         (S && llvm::any_of(S->children(), callsObject));
}

/// The generic lambda among the parameters of \p Function, if that is on the host and is the last
/// step of a dispatch. To leave out an earlier step would leave out all of some argument's values.
const FunctionDecl *lambdaDispatchedBy(const FunctionDecl &Function, const FunctionDecl &Pattern) {
  if (Function.hasAttr<CUDADeviceAttr>() || Function.isConstexpr() ||
      Function.getReturnType()->getContainedDeducedType())
    return nullptr;
  for (const ParmVarDecl *Parameter : Function.parameters())
    if (const auto *Class = Parameter->getType().getNonReferenceType()->getAsCXXRecordDecl();
        Class && Class->isGenericLambda() && callsObject(Pattern.getBody()))
      return Class->getLambdaCallOperator();
  return nullptr;
}

/// How UnusedCode calls \p Function.
std::string keyOf(const FunctionDecl &Function) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Function.getDeclContext());
  auto NameOf = [](const NamedDecl *D) { return D && D->getIdentifier() ? D->getName() : ""; };
  return ((Class && !Class->getIdentifier() ? "?" : NameOf(Class)) + "::" + NameOf(&Function))
      .str();
}

} // namespace

SkippedCode::SkippedCode(const Unit &Source, const Purpose &For)
    : ToolkitDir(Source.Toolkit ? Source.Toolkit->headerRoot() : "") {
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Buffers;
  std::vector<StringRef> Uses(Source.Flags.Macros.begin(), Source.Flags.Macros.end()), Others;
  for (const std::string &File : Source.Includes.Files) {
    std::unique_ptr<llvm::MemoryBuffer> Buffer;
    if (errorToBool(readFile(File).moveInto(Buffer)))
      continue;
    bool IsWhole = File == Source.File && For.Is != Purpose::Callers;
    (IsWhole ? Uses : Others).push_back(Buffer->getBuffer());
    Buffers.insert(IsWhole ? Buffers.begin() : Buffers.end(), std::move(Buffer));
  }
  auto Found = std::make_shared<Findings>();
  if (!Buffers.empty())
    Found->Unused = findUnusedCode(Uses, Others, For);
  for (auto [Buffer, Text] :
       llvm::zip_equal(Buffers, ArrayRef(Found->Unused.Trimmed).take_back(Buffers.size()))) {
    // The compiler itself may look for a name in a system header, which may be precompiled too.
    if (Text.empty() || isWithin(Buffer->getBufferIdentifier(), ToolkitDir) ||
        Buffer->getBuffer().contains("system_header"))
      continue;
    // The parser will not read it.
    observeFile(Buffer->getBufferIdentifier());
    Found->Files.emplace_back(std::move(Buffer), Text);
  }
  Shared = std::move(Found);
}

void SkippedCode::trimHeaders(SourceManager &Sources) {
  if (!Trims)
    return;
  for (const auto &[Original, Text] : Shared->Files) {
    StringRef Path = Original->getBufferIdentifier();
    if (OptionalFileEntryRef File = Sources.getFileManager().getOptionalFileRef(Path)) {
      Originals[&File->getFileEntry()] = Original->getBuffer();
      Sources.overrideFileContents(*File, llvm::MemoryBufferRef(Text, Path));
    }
  }
}

bool SkippedCode::mayBlameTrimming(StringRef Message) const {
  // Names stand between quotes.
  return Trims && Shared->Unused.Names.contains(Message.split('\'').second.split('\'').first);
}

SkippedCode::Origin SkippedCode::originOf(const Decl &Function) {
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  SourceLocation Loc = Sources.getExpansionLoc(Function.getLocation());
  if (!Sources.isInSystemHeader(Loc))
    return Origin::User;
  auto [Known, IsNew] = Origins.try_emplace(Sources.getFileID(Loc), Origin::Other);
  if (!IsNew)
    return Known->second;
  constexpr llvm::StringLiteral LeafMarks[] = {"char",    "chrono", "codecvt", "complex",
                                               "ios",     "locale", "random",  "regex",
                                               "specfun", "stream", "string",  "tr1/"};
  StringRef File = Sources.getFilename(Loc);
  if (StringRef Header = File.split("/include/c++/").second; !Header.empty())
    return Known->second =
               llvm::any_of(LeafMarks, [&](StringRef Mark) { return Header.contains(Mark); })
                   ? Origin::StandardLeaf
                   : Origin::Standard;
  if (isWithin(File, ToolkitDir) || isWithin(File, dialect::clangResourceDir()))
    Known->second = Origin::Toolkit;
  return Known->second;
}

bool SkippedCode::skipBody(const Decl &Function, Preprocessor &PP) {
  Origin From = originOf(Function);
  if (From == Origin::Other || (From == Origin::Standard && Function.isTemplated()) ||
      mayHaveToBeEmpty(Function))
    return false;
  // No function is unused in a file where a macro hides a brace.
  if (From == Origin::User &&
      (!Trims || Function.getParentFunctionOrMethod() ||
       !Shared->Unused.Functions.contains(keyOf(*Function.getAsFunction()))))
    return false;
  jumpToClosingBrace(PP);
  return true;
}

/// A dispatch over several template arguments can give one launch thousands of instances. This
/// keeps the first ones, and ever fewer of the rest, at uneven steps so that each argument varies.
bool SkippedCode::isSurplus(const FunctionDecl &Instance, SourceLocation Place, uint64_t Spread) {
  constexpr uint64_t GoldenRatio = 0x9E3779B9;
  auto &Known = Instances[{Instance.getTemplateInstantiationPattern(), Place}];
  if (!Known.insert(&Instance).second)
    return false;
  uint64_t Count = Known.size(), AlwaysKept = 4 * Spread;
  return Count > AlwaysKept && (static_cast<uint32_t>(Count * GoldenRatio) * Count >> 32) >= Spread;
}

/// How densely the instances of \p Template are kept. Each of a long one costs more.
static uint64_t spreadFor(const FunctionDecl &Template) {
  constexpr uint64_t LongText = 8 << 10, Few = 2, Many = 8;
  const SourceManager &Sources = Template.getASTContext().getSourceManager();
  return Sources.getDecomposedExpansionLoc(Template.getEndLoc()).second >
                 Sources.getDecomposedExpansionLoc(Template.getBeginLoc()).second + LongText
             ? Few
             : Many;
}

void SkippedCode::sampleInstances(FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  if (!Pattern || Function.isDefined())
    return;
  ASTContext &Context = Function.getASTContext();
  if (Function.hasAttr<CUDAGlobalAttr>()) {
    SourceLocation Place =
        Context.getSourceManager().getFileLoc(Function.getPointOfInstantiation());
    if (isSurplus(Function, Place, spreadFor(*Pattern)))
      Function.setHasSkippedBody();
  } else if (const FunctionDecl *Lambda = lambdaDispatchedBy(Function, *Pattern);
             Lambda && isSurplus(Function, Lambda->getLocation(), spreadFor(*Lambda))) {
    Function.setHasSkippedBody();
    markAsSampled(Lambda->getSourceRange(), Context);
  }
}

void SkippedCode::trimInstantiation(FunctionDecl &Function) {
  sampleInstances(Function);
  if (originOf(Function) == Origin::Standard && !Function.isConstexpr() &&
      !Function.getReturnType()->getContainedDeducedType() && !Function.isDefined() &&
      !Function.isDefaulted() && !mayHaveToBeEmpty(Function) &&
      !UserCodeSearch(Function.getASTContext().getSourceManager()).in(Function))
    Function.setHasSkippedBody();
}

} // namespace dimcheck::tool
