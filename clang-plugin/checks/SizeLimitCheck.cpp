#include "checks/LaunchCheck.h"
#include "checks/Wording.h"

namespace dimcheck {

namespace {

class SizeLimitCheck : public LaunchCheck {
public:
  using LaunchCheck::LaunchCheck;

private:
  void storeOptions(clang::tidy::ClangTidyOptions::OptionMap &Stored) override {
    Options.store(Stored, "Enable", Enable);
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

  const bool Enable = Options.get("Enable", false);
};

} // namespace

std::unique_ptr<clang::tidy::ClangTidyCheck>
makeSizeLimitCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Context) {
  return std::make_unique<SizeLimitCheck>(Name, Context, Check::SizeLimit);
}

} // namespace dimcheck
