#include "Compat.h"
#include "checks/LaunchCheck.h"
#include "clang-tidy/ClangTidyModule.h"

using namespace clang::tidy;

namespace dimcheck {

namespace {

class DimcheckModule : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
    Factories.registerCheckFactory(CommaCheckName, makeDim3CommaCheck);
    for (const CheckInfo &Info : Checks)
      Factories.registerCheckFactory(Info.Name,
                                     [&Info](llvm::StringRef Name, ClangTidyContext *Context) {
                                       return std::make_unique<LaunchCheck>(Name, Context, Info);
                                     });
  }
};

const ClangTidyModuleRegistry::Add<DimcheckModule>
    Module("dimcheck-module", "Finds CUDA launches that do not fit their kernel or their data.");

} // namespace

} // namespace dimcheck
