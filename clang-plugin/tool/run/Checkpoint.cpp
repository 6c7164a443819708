#include "tool/run/Checkpoint.h"
#include "tool/cache/Observations.h"
#include "tool/cache/Store.h"
#include "tool/run/HeaderPlan.h"
#include "tool/run/Wire.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace dimcheck::tool {

static constexpr const char *PragmaText = "\n#pragma dimcheck_checkpoint\n";

class Checkpoint::Pragma : public PragmaHandler {
public:
  Pragma(Checkpoint &Owner, ASTContext &Context)
      : PragmaHandler("dimcheck_checkpoint"), Owner(Owner), Context(Context) {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer Introducer, Token &) override {
    SourceManager &Sources = PP.getSourceManager();
    if (!Sources.isWrittenInBuiltinFile(Introducer.Loc))
      return;
    PP.DiscardUntilEndOfDirective();
    auto Text = llvm::MemoryBuffer::getMemBufferCopy(Owner.reach(Context), "<built-in>");
    PP.EnterSourceFile(Sources.createFileID(std::move(Text)), nullptr, Introducer.Loc);
  }

private:
  Checkpoint &Owner;
  ASTContext &Context;
};

/// Finds the library headers that the user's code includes under conditions that hold.
class Checkpoint::IncludeWatcher : public PPCallbacks {
public:
  IncludeWatcher(Checkpoint &Owner, const SourceManager &Sources)
      : Owner(Owner), Sources(Sources) {}

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef Name, bool, CharSourceRange,
                          OptionalFileEntryRef File, StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (File && SrcMgr::isSystem(Kind) && !Sources.isInSystemHeader(Hash))
      Owner.want(Name);
  }

private:
  Checkpoint &Owner;
  const SourceManager &Sources;
};

Checkpoint::Checkpoint(const Unit &Source, bool MovesHeaders, Lessons &Learnt)
    : Source(Source), MovesHeaders(MovesHeaders), Learnt(Learnt) {
  // Any other file is most often parsed only once.
  if (Source.Includes.LacksOne)
    for (const std::string &Header : Source.Includes.Certain)
      want(Header);
}

void Checkpoint::want(StringRef Header) {
  if (MovesHeaders && Source.LibraryHeaders.count(Header.str()) && mayComeFirst(Header))
    Learnt.Wanted.insert(Header.str());
}

void Checkpoint::install(CompilerInstance &Compiler) {
  Preprocessor &PP = Compiler.getPreprocessor();
  PP.AddPragmaHandler(new Pragma(*this, Compiler.getASTContext()));
  PP.addPPCallbacks(std::make_unique<IncludeWatcher>(*this, PP.getSourceManager()));
  PP.setPredefines(PP.getPredefines() + PragmaText);
}

/// Returns the text to read next: more headers and then the pragma again, or else the stand-ins.
std::string Checkpoint::reach(ASTContext &Context) {
  MovedEnd = Context.getSourceManager().getNextLocalOffset();
  if (Moved.empty())
    MovedBegin = MovedEnd;
  while (Moved == Learnt.Wanted && Added == Learnt.Repairs.headers()) {
    std::optional<std::string> Message = State.take();
    if (!Message)
      return Learnt.Repairs.start(Context);
    std::vector<StringRef> Parts = unpack(*Message);
    decodeLessons(Parts[0], Learnt);
    llvm::for_each(readObservations(Parts[1]), observe);
  }
  Moved = Learnt.Wanted;
  Added = Learnt.Repairs.headers();
  return includeLibraries(
             llvm::to_vector_of<std::string>(llvm::concat<const std::string>(Moved, Added)),
             Moved.empty() ? std::set<std::string>() : Source.LibrarySettings) +
         PragmaText;
}

void Checkpoint::rewind() { State.rewind(pack({encodeLessons(Learnt), observationLog()})); }

bool Checkpoint::isMoved(SourceLocation Loc) const {
  return MovedBegin <= Loc.getRawEncoding() && Loc.getRawEncoding() < MovedEnd;
}

} // namespace dimcheck::tool
