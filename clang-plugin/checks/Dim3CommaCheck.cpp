#include "checks/LaunchCheck.h"
#include "checks/Wording.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

namespace dimcheck {

static std::string shapeOf(const CommaSize &Comma, llvm::ArrayRef<std::string> Middle) {
  llvm::SmallVector<std::string, NumAxes> Sizes(Comma.Before.begin(), Comma.Before.end());
  llvm::append_range(Sizes, Middle);
  llvm::append_range(Sizes, Comma.After);
  if (Sizes.size() < NumAxes)
    Sizes.resize(NumAxes, "1");
  return "(" + llvm::join(Sizes, ", ") + ")";
}

static std::string consequence(const std::string &Result, const std::string &Written) {
  if (Result == Written)
    return "comma operator drops all sizes but one; the shape is " + Result +
           " only because they are all 1";
  return "comma operator makes this shape " + Result + ", not " + Written;
}

/// Empty if \p Harm is no finding.
static std::string wordHarm(const Launch &L, const Finding &Harm) {
  if (const auto *F = std::get_if<LimitFinding>(&Harm))
    return "it would exceed a limit, with " + toString(F->Cause.Value) + " where " +
           toString(F->Cause.Limit) + " is the most";
  if (const auto *F = std::get_if<Overrun>(&Harm))
    return "threads would go past the end of " + quoted(F->Target->Name);
  if (const auto *F = std::get_if<Repeat>(&Harm))
    return quoted(L.Kernel->Name) + " never reads " +
           quoted(registerNames(on(F->unread(), F->Axis))) +
           ", so threads would repeat one another's work";
  return "";
}

namespace {

/// What the launches that a comma reaches say about it.
struct Use {
  const Launch *First = nullptr;
  /// A launch that the fix would harm, and how.
  const Launch *Harmed = nullptr;
  std::string Harm;
};

class Dim3CommaCheck : public FileCheck {
public:
  using FileCheck::FileCheck;

private:
  static llvm::DenseMap<Location, Use> findUses(FileAnalysis &File) {
    llvm::DenseMap<Location, Use> Uses;
    auto Identity = [](const Launch &L) {
      return std::tuple(L.Site, L.Reported, L.Callers, L.Kernel);
    };
    std::map<decltype(Identity(Launch())), const Launch *> AsWritten;
    for (const Launch &L : File.Model.Launches) {
      for (Location Comma : L.Commas)
        Uses.try_emplace(Comma, Use{&L, nullptr, ""});
      if (!L.Commas.empty())
        AsWritten.emplace(Identity(L), &L);
    }
    // All the commas of a launch are fixed together or not at all.
    for (const Launch &Repaired : File.Model.RepairedLaunches) {
      auto Before = AsWritten.find(Identity(Repaired));
      std::string Harm = wordHarm(
          Repaired,
          File.Judgement.harmOf(Before == AsWritten.end() ? Repaired : *Before->second, Repaired));
      for (Location Comma : Repaired.Commas)
        if (!Harm.empty())
          Uses[Comma] = {Uses[Comma].First, &Repaired, Harm};
    }
    return Uses;
  }

  void checkFile(FileAnalysis &File) override {
    llvm::DenseMap<Location, Use> Uses = findUses(File);
    for (const CommaSize &Comma : File.Model.Commas) {
      std::string Result =
          shapeOf(Comma, Comma.KeepsFirst ? Comma.Operands.front() : Comma.Operands.back());
      std::string Written = shapeOf(Comma, Comma.Operands);
      Use U = Uses.lookup(Comma.Operator);
      warn(Comma.Begin, consequence(Result, Written),
           U.Harmed ? llvm::ArrayRef<Edit>() : Comma.Fix);
      if (U.Harmed)
        note(U.Harmed->Reported, "no fix is offered, because with the shape as written " + U.Harm);
      else if (U.First)
        note(U.First->Reported, quoted(U.First->Kernel->Name) + " is launched with it here");
    }
  }
};

} // namespace

std::unique_ptr<clang::tidy::ClangTidyCheck>
makeDim3CommaCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Context) {
  return std::make_unique<Dim3CommaCheck>(Name, Context);
}

} // namespace dimcheck
