#include "checks/LaunchCheck.h"
#include "checks/Wording.h"
#include "llvm/Support/YAMLParser.h"

namespace dimcheck {

namespace {

class SizeLimitCheck : public LaunchCheck {
public:
  using LaunchCheck::LaunchCheck;

private:
  // GCC and Clang mangle the options' bool overloads differently, so only text links everywhere.
  bool isEnabled() {
    llvm::StringRef Text = Options.get("Enable", llvm::StringRef("false"));
    std::optional<bool> Value = llvm::yaml::parseBool(Text);
    if (!Value && Text != "0" && Text != "1")
      configurationDiag("dimcheck-size-limit.Enable must be true or false, not '%0'") << Text;
    return Value.value_or(Text == "1");
  }

  void storeOptions(clang::tidy::ClangTidyOptions::OptionMap &Stored) override {
    Options.store(Stored, "Enable", llvm::StringRef(Enable ? "true" : "false"));
  }

  void checkFile(FileAnalysis &File) override {
    if (!Enable)
      return;
    File.judgeSizes();
    LaunchCheck::checkFile(File);
  }

  void report(const Launch &L, const Verdict &V) override {
    const SizeFinding &F = V.Size.finding();
    std::string When = F.IsUpperLimit ? "for large inputs" : "for small or empty input";
    if (!F.Input.empty())
      When = "once " + F.Input.str() + " > " + toString(F.LastGood);
    std::string Index = F.Index.Name.empty() ? "index" : "index " + quoted(F.Index.Name);
    warn(L.Reported, "this launch of " + quoted(L.Kernel->Name) + " fails " + When + "; " +
                         withInputs(F.At) +
                         (F.Refused ? reasonFor(*F.Refused) : "a 32-bit " + Index + " wraps"));
    if (F.Refused)
      noteShape(L, F.At, F.Refused->InBlock, F.Refused->Axis);
    noteIndex(F.Index);
    note(F.Access, "it is used for this store");
  }

  const bool Enable = isEnabled();
};

} // namespace

std::unique_ptr<clang::tidy::ClangTidyCheck>
makeSizeLimitCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Context) {
  return std::make_unique<SizeLimitCheck>(Name, Context, Check::SizeLimit);
}

} // namespace dimcheck
