// Every place where dimcheck-clangd departs from clangd's own code. clangd has no extension points,
// so the linker wraps four of its functions, chosen because they take only public types.
// CMakeLists.txt reads the mangled names from this file. A name spells its parameter types, so if
// LLVM changes them the link fails.

#include "clang-tidy/ClangTidyOptions.h"
#include "clangd/CompileCommands.h"
#include "dialect/DefaultChecks.h"
#include "llvm/ADT/STLFunctionalExtras.h"

using namespace clang;

/// Declares `real<Name>`, which is clangd's function, and `hook<Name>`, which clangd calls instead.
#define DIMCHECK_HOOK(Name, Type, Symbol)                                                          \
  Type real##Name asm("__real_" Symbol);                                                           \
  Type hook##Name asm("__wrap_" Symbol)

namespace dimcheck::editor {

// clangd::isFastTidyCheck: by default, clangd runs only the checks that it knows to be fast.
using IsFastCheck = std::optional<bool>(StringRef);
DIMCHECK_HOOK(IsFastCheck, IsFastCheck, "_ZN5clang6clangd15isFastTidyCheckEN4llvm9StringRefE");

std::optional<bool> hookIsFastCheck(StringRef Check) {
  return Check.starts_with("dimcheck-") ? true : realIsFastCheck(Check);
}

// clangd::getTidyOptionsForFile: merges .clang-tidy and .clangd.
using TidyProvider = llvm::function_ref<void(tidy::ClangTidyOptions &, StringRef)>;
using TidyOptions = tidy::ClangTidyOptions(TidyProvider, StringRef);
DIMCHECK_HOOK(TidyOptions, TidyOptions,
              "_ZN5clang6clangd21getTidyOptionsForFileEN4llvm12function_refIFvRNS_"
              "4tidy16ClangTidyOptionsENS1_9StringRefEEEES6_");

tidy::ClangTidyOptions hookTidyOptions(TidyProvider Provider, StringRef File) {
  tidy::ClangTidyOptions Options = realTidyOptions(Provider, File);
  if (Provider) // There is none with --clang-tidy=false.
    Options.Checks = dialect::withDefaultChecks(Options.Checks.value_or(""));
  return Options;
}

// tooling::inferMissingCompileCommands: applied to each compile_commands.json as it is loaded.
using InferCommands = Database(Database);
DIMCHECK_HOOK(InferCommands, InferCommands,
              "_ZN5clang7tooling27inferMissingCompileCommandsESt10unique_ptrINS0_"
              "19CompilationDatabaseESt14default_deleteIS2_EE");

Database hookInferCommands(Database Listed) {
  const tooling::CompilationDatabase &Original = *Listed;
  return lendNvccCommandsWhole(realInferCommands(std::move(Listed)), Original);
}

// clangd::CommandMangler::operator(): every command passes through it, whatever its source.
using MangleCommand = void(const void *, tooling::CompileCommand &, StringRef);
DIMCHECK_HOOK(MangleCommand, MangleCommand,
              "_ZNK5clang6clangd14CommandManglerclERNS_7tooling14CompileCommandEN4llvm9StringRefE");

void hookMangleCommand(const void *Mangler, tooling::CompileCommand &Command, StringRef File) {
  adaptCommand(Command, File);
  realMangleCommand(Mangler, Command, File);
}

} // namespace dimcheck::editor
