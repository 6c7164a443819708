#include "tool/run/LeanLibraries.h"
#include "clang/AST/DeclCXX.h"

using namespace clang;

namespace dimcheck::tool {
namespace {

class AssertionDropper : public PPCallbacks {
public:
  explicit AssertionDropper(Preprocessor &PP) : PP(PP) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason, SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    const SourceManager &Sources = PP.getSourceManager();
    OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
    bool IsStandard = Entry && Entry->getName().contains("/include/c++/");
    IdentifierInfo *Keyword = PP.getIdentifierInfo("static_assert");
    if (IsStandard == IsDropping || (IsStandard && PP.isMacroDefined(Keyword)) ||
        !PP.getLangOpts().CPlusPlus)
      return;
    IsDropping = IsStandard;
    SourceLocation Start = Sources.getLocForStartOfFile(File);
    if (!IsDropping)
      return PP.appendMacroDirective(Keyword, new (PP.getPreprocessorAllocator())
                                                  UndefMacroDirective(Start));
    MacroInfo *Nothing = PP.AllocateMacroInfo(Start);
    Nothing->setIsFunctionLike();
    Nothing->setIsC99Varargs();
    Nothing->setParameterList(PP.getIdentifierInfo("__VA_ARGS__"), PP.getPreprocessorAllocator());
    PP.appendDefMacroDirective(Keyword, Nothing);
  }

private:
  Preprocessor &PP;
  bool IsDropping = false;
};

} // namespace

void dropHalfConversions(TagDecl &Class) {
  auto *Half = dyn_cast<CXXRecordDecl>(&Class);
  if (!Half || !Half->getIdentifier() ||
      !llvm::is_contained({"__half", "__nv_bfloat16"}, Half->getName()))
    return;
  for (const CXXMethodDecl *Method : Half->methods())
    if (const auto *Conversion = dyn_cast<CXXConversionDecl>(Method);
        Conversion && Conversion->getConversionType()->isIntegerType())
      Half->removeConversion(Conversion);
}

void dropLibraryAssertions(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<AssertionDropper>(PP));
}

} // namespace dimcheck::tool
