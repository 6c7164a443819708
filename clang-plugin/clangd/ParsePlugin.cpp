// clangd parses the #includes at the top of a file apart from the rest, and no clang-tidy check
// takes part in that. A frontend plugin takes part in every parse.

#include "dialect/Preprocessing.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Decl.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace dimcheck::editor {
namespace {

/// clangd skips the function bodies in headers, where the checks need those of kernels and helpers.
class HeaderBodyKeeper : public ASTConsumer {
public:
  explicit HeaderBodyKeeper(const SourceManager &Sources) : Sources(Sources) {}

  // Bodies in the main file are skipped only for code completion, which runs no checks.
  bool shouldSkipFunctionBody(Decl *Function) override {
    SourceLocation Loc = Function->getLocation();
    return Sources.isInSystemHeader(Loc) || Sources.isInMainFile(Loc);
  }

private:
  const SourceManager &Sources;
};

class ParsePlugin : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler, StringRef) override {
    if (!Compiler.getLangOpts().CUDA)
      return std::make_unique<ASTConsumer>();
    dialect::readNvccDialect(Compiler.getPreprocessor());
    // The templates that those bodies use would otherwise be instantiated after every edit.
    Compiler.getLangOpts().PCHInstantiateTemplates = true;
    return std::make_unique<HeaderBodyKeeper>(Compiler.getSourceManager());
  }

  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override {
    return true;
  }

  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<ParsePlugin> Registration("dimcheck",
                                                            "Reads CUDA as dimcheck needs it");

} // namespace
} // namespace dimcheck::editor
