#include "checks/LaunchCheck.h"
#include "checks/Wording.h"
#include "dialect/Preprocessing.h"
#include "extract/Syntax.h"
#include "clang/ASTMatchers/ASTMatchFinder.h"

using namespace clang;

namespace dimcheck {

void FileCheck::registerPPCallbacks(const SourceManager &, Preprocessor *PP, Preprocessor *) {
  dialect::readNvccDialect(*PP);
}

void FileCheck::registerMatchers(ast_matchers::MatchFinder *Finder) {
  Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
}

void FileCheck::check(const ast_matchers::MatchFinder::MatchResult &Result) {
  checkFile(FileAnalysis::of(*Result.Context));
}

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

void LaunchCheck::checkFile(FileAnalysis &File) {
  llvm::DenseSet<Location> Reported;
  for (auto [L, V] : llvm::zip(File.Model.Launches, File.Verdicts)) {
    if (!V.found(Kind))
      continue;
    bool OwnedElsewhere = false;
    for (unsigned Earlier = 0; Earlier < static_cast<unsigned>(Kind); ++Earlier)
      OwnedElsewhere |= V.found(static_cast<Check>(Earlier)) &&
                        Context->isCheckEnabled(nameOf(static_cast<Check>(Earlier)));
    if (OwnedElsewhere || !Reported.insert(L.Reported).second)
      continue;
    report(L, V);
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
