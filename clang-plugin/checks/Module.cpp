#include "Compat.h"
#include "checks/LaunchCheck.h"
#include "clang-tidy/ClangTidyModule.h"

using namespace clang::tidy;

namespace dimcheck {

namespace {

struct Registration {
  llvm::StringRef Name;
  CheckFactory *Make;
};

/// In the order of Check.
constexpr std::array<Registration, NumChecks> LaunchChecks{{
    {"dimcheck-swapped-launch", makeSwappedLaunchCheck},
    {"dimcheck-launch-limits", makeLaunchLimitsCheck},
    {"dimcheck-missing-axis", makeMissingAxisCheck},
    {"dimcheck-unused-axis", makeUnusedAxisCheck},
    {"dimcheck-index-formula", makeIndexFormulaCheck},
    {"dimcheck-shared-bounds", makeSharedBoundsCheck},
    {"dimcheck-grid-coverage", makeGridCoverageCheck},
    {"dimcheck-bounds-guard", makeBoundsGuardCheck},
    {"dimcheck-size-limit", makeSizeLimitCheck},
}};

class DimcheckModule : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
    Factories.registerCheckFactory(CommaCheckName, makeDim3CommaCheck);
    for (const Registration &R : LaunchChecks)
      Factories.registerCheckFactory(R.Name, R.Make);
  }
};

const ClangTidyModuleRegistry::Add<DimcheckModule>
    Module("dimcheck-module", "Finds CUDA launches that do not fit their kernel or their data.");

} // namespace

llvm::StringRef nameOf(Check C) { return LaunchChecks[static_cast<size_t>(C)].Name; }

} // namespace dimcheck
