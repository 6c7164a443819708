#include "tool/run/IdleUnit.h"
#include "tool/run/Parse.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace dimcheck::tool {
namespace {

class HeaderSearchLog : public PPCallbacks {
public:
  explicit HeaderSearchLog(llvm::StringMap<bool> &IsSystem) : IsSystem(IsSystem) {}

  void HasInclude(SourceLocation, StringRef Name, bool, OptionalFileEntryRef File,
                  SrcMgr::CharacteristicKind Kind) override {
    if (File)
      IsSystem[Name] = SrcMgr::isSystem(Kind);
  }

private:
  llvm::StringMap<bool> &IsSystem; ///< For each header that is found.
};

} // namespace

std::optional<FileResult> passOverIdleUnit(const Unit &Source, StringRef SupportDir) {
  std::string Search;
  for (const std::string &Name : llvm::make_first_range(Source.Includes.Unseen))
    Search += "#if __has_include(\"" + Name + "\")\n#endif\n";
  // As C++ it has the same folders, and no declarations to read first.
  Unit Bare = Source;
  Bare.IsCuda = false;
  Bare.File += ".cpp";
  Bare.Flags.ForcedIncludes.clear();
  Bare.Includes = {};
  llvm::StringMap<bool> IsSystem;
  Parse Ast(Bare, SkippedCode(Bare), SupportDir, "");
  Ast.replaceText(Search);
  if (!Ast.begin())
    return std::nullopt;
  Ast.compiler().getPreprocessor().addPPCallbacks(std::make_unique<HeaderSearchLog>(IsSystem));
  Ast.run();
  if (Ast.ErrorCount > 0 ||
      llvm::any_of(IsSystem, [](const auto &Header) { return !Header.second; }))
    return std::nullopt;

  FileResult Result;
  Result.File = Source.File;
  Result.FilesRead = Source.Includes.Files;
  for (const auto &[Name, IsCertain] : Source.Includes.Unseen)
    if (IsCertain && !IsSystem.contains(Name))
      Result.MissingHeaders.push_back(Name);
  if (!Result.MissingHeaders.empty()) {
    Result.State = Status::Partial;
    Result.Reason = "a header is missing";
  }
  return Result;
}

} // namespace dimcheck::tool
