// A plugin for linting this project. A check that asks for a node's parent makes clang-tidy map
// the whole translation unit, which with Clang's headers takes five times as long as all the rest.
// This limits the map to our own declarations, as clangd does.

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace {

class OwnCodeOnly : public ASTConsumer {
  void HandleTranslationUnit(ASTContext &Context) override {
    std::vector<Decl *> Own;
    for (Decl *Declaration : Context.getTranslationUnitDecl()->noload_decls())
      if (Declaration->getLocation().isValid() &&
          !Context.getSourceManager().isInSystemHeader(Declaration->getLocation()))
        Own.push_back(Declaration);
    Context.setTraversalScope(Own);
  }
};

class LintScope : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, StringRef) override {
    return std::make_unique<OwnCodeOnly>();
  }
  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<LintScope> Registration("lint-scope", "Hides system headers");

} // namespace
