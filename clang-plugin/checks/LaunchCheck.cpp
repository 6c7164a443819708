#include "checks/LaunchCheck.h"
#include "checks/Wording.h"
#include "dialect/Preprocessing.h"
#include "extract/Syntax.h"
#include "clang/ASTMatchers/ASTMatchFinder.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/YAMLParser.h"

using namespace clang;

namespace dimcheck {

void FileCheck::registerPPCallbacks(const SourceManager &, Preprocessor *PP, Preprocessor *) {
  dialect::readNvccDialect(*PP);
}

void FileCheck::registerMatchers(ast_matchers::MatchFinder *Finder) {
  Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
}

void FileCheck::check(const ast_matchers::MatchFinder::MatchResult &Result) {
  Sources = Result.SourceManager;
  checkFile(FileAnalysis::of(*Result.Context));
}

Location FileCheck::shownAt(Location Loc) const { return encode(Sources->getFileLoc(decode(Loc))); }

void FileCheck::warn(Location Loc, const Twine &Message, ArrayRef<Edit> Fix) {
  DiagnosticBuilder Warning = diag(decode(Loc), "%0");
  Warning << Message.str();
  for (const Edit &E : Fix)
    Warning << FixItHint::CreateReplacement(
        CharSourceRange::getCharRange(decode(E.Begin), decode(E.End)), E.Text);
}

void FileCheck::note(Location Loc, const Twine &Message) {
  if (Loc)
    diag(decode(Loc), "%0", DiagnosticIDs::Note) << Message.str();
}

LaunchCheck::LaunchCheck(StringRef Name, tidy::ClangTidyContext *Context, const CheckInfo &Info)
    : FileCheck(Name, Context), Context(Context), Info(Info),
      Enabled(Info.IsDefault || readEnable()), Wanted(readSettings()) {}

// GCC and Clang mangle the options' bool overloads differently, so only text links everywhere.
bool LaunchCheck::readEnable() {
  StringRef Text = Options.get("Enable", StringRef("false"));
  std::optional<bool> Value = llvm::yaml::parseBool(Text);
  if (!Value && Text != "0" && Text != "1")
    configurationDiag("%0.Enable must be true or false, not '%1'") << Info.Name << Text;
  return Value.value_or(Text == "1");
}

Settings LaunchCheck::readSettings() {
  Settings Result;
  if (Info.Id != Check::SizeLimit)
    return Result;
  StringRef Size = Options.get("MaxData", DefaultMaxData);
  if (std::optional<uint64_t> Bytes = parseDataSize(Size))
    Result.MaxData = *Bytes;
  else
    configurationDiag("%0.MaxData must be a size such as 512MiB or 32GiB, not '%1'")
        << Info.Name << Size;
  SmallVector<StringRef> Names;
  llvm::SplitString(Options.get("Ignore", StringRef()), Names, ";, ");
  for (StringRef Name : Names) {
    if (const auto *Found = llvm::find(LimitClassNames, Name); Found != LimitClassNames.end())
      Result.Ignored.set(Found - LimitClassNames.begin());
    else
      configurationDiag("%0.Ignore names '%1', which is none of %2")
          << Info.Name << Name << llvm::join(LimitClassNames, ", ");
  }
  return Result;
}

void LaunchCheck::storeOptions(tidy::ClangTidyOptions::OptionMap &Stored) {
  if (!Info.IsDefault)
    Options.store(Stored, "Enable", StringRef(Enabled ? "true" : "false"));
  if (Info.Id != Check::SizeLimit)
    return;
  Options.store(Stored, "MaxData", Options.get("MaxData", DefaultMaxData));
  Options.store(Stored, "Ignore", Options.get("Ignore", StringRef()));
}

void LaunchCheck::warnAtSize(Location Loc, const std::string &Message, Integer DataBytes) {
  Current->DataBytes[Message] = static_cast<uint64_t>(DataBytes);
  warn(Loc, Message);
}

void LaunchCheck::checkFile(FileAnalysis &File) {
  static constexpr std::array Words{
#define CHECK(Name, Text, Default, Summary) word##Name,
#include "analysis/rules/Checks.def"
  };
  if (!Enabled)
    return;
  Current = &File;
  File.judgeAlso(Info.Id, Wanted);
  auto Position = static_cast<size_t>(Info.Id);
  llvm::DenseSet<Location> Reported;
  llvm::DenseSet<std::pair<Location, StringRef>> Shown;
  for (const auto &Judged : llvm::zip(File.Model.Launches, File.Verdicts)) {
    const Launch &L = std::get<0>(Judged);
    const Verdict &V = std::get<1>(Judged);
    auto Owns = [&](const CheckInfo &Earlier) {
      return V[Earlier.Id].found() && Context->isCheckEnabled(Earlier.Name);
    };
    if (!V[Info.Id].found() || llvm::any_of(ArrayRef(Checks).take_front(Position), Owns) ||
        !Reported.insert(L.Reported).second ||
        !Shown.insert({shownAt(L.Reported), L.Kernel->Name}).second)
      continue;
    Words[Position](*this, L, V[Info.Id].Found);
    if (L.Site != L.Reported)
      note(L.Site, quoted(L.Kernel->Name) + " is launched here");
    for (Location Call : ArrayRef(L.Callers).take_front(3))
      note(Call, "reached through this call");
  }
}

void LaunchCheck::noteShape(const Launch &L, const Witness &At, bool Block, unsigned Axis) {
  const Shape &S = Block ? L.Block : L.Grid;
  std::string Name = S.Name.empty() ? (Block ? "the block" : "the grid") : quoted(S.Name);
  note(S.Axes[Axis].Chosen, Name + " is " + toString(Block ? At.Block : At.Grid) + " here");
}

void LaunchCheck::noteIndex(const Definition &Index) {
  note(Index.Loc, (Index.Name.empty() ? "the index" : quoted(Index.Name)) + " is computed here");
}

} // namespace dimcheck
