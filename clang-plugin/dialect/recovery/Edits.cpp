// The part of Recovery that has later parses read other text, of the same length, in the user's
// files.

#include "dialect/StandInMark.h"
#include "dialect/recovery/Recovery.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace dimcheck::dialect {

using Index = TokenLog::Index;

/// They are short, so that each fits in the place of what it replaces.
std::string Recovery::macrosOfEdits() {
  return ("#define _S __attribute__((annotate(\"" + SharedAnnotation + "\")))\n#define $ " +
          Twine(UnknownExtent) +
          "\n#define _D __device__\n"
          "#define _threadI uint3(threadIdx)\n#define _blockI uint3(blockIdx)\n"
          "#define _blockD dim3(blockDim)\n#define _gridD dim3(gridDim)\n")
      .str();
}

/// Has later parses read \p With at \p Loc. False if that is in no file.
bool Recovery::overwrite(SourceLocation Loc, StringRef With, const SourceManager &Sources) {
  auto [File, Offset] = Sources.getDecomposedLoc(Loc);
  OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  if (!Entry)
    return false;
  Originals.try_emplace(Entry->getName().str(), Sources.getBufferData(File));
  Edited[Entry->getName().str()][Offset] = With;
  return true;
}

void Recovery::copyMainFile(SourceManager &Sources) {
  llvm::MemoryBufferRef Text = Sources.getBufferOrFake(Sources.getMainFileID());
  auto Copy = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(Text.getBufferSize(),
                                                                Text.getBufferIdentifier());
  llvm::copy(Text.getBuffer(), Copy->getBufferStart());
  MainText = Copy->getBuffer();
  Sources.overrideFileContents(*Sources.getFileEntryRefForID(Sources.getMainFileID()),
                               std::move(Copy));
}

void Recovery::applyEdits(SourceManager &Sources) const {
  for (const auto &[Path, Edits] : Edited) {
    OptionalFileEntryRef File = Sources.getFileManager().getOptionalFileRef(Path);
    auto Buffer = File ? Sources.getMemoryBufferForFileOrNone(*File) : std::nullopt;
    if (!Buffer)
      continue;
    std::string Text = Buffer->getBuffer().str();
    // This parse may have blanks for a declaration that an earlier one read.
    for (const auto &[Offset, With] : Edits)
      if (!Buffer->getBuffer().substr(Offset, With.size()).trim().empty())
        Text.replace(Offset, With.size(), With);
    if (Buffer->getBufferStart() == MainText.data())
      llvm::copy(Text, MainText.begin());
    else
      Sources.overrideFileContents(*File, llvm::MemoryBuffer::getMemBufferCopy(Text, Path));
  }
}

StringRef Recovery::originalText(FileID File, const SourceManager &Sources) const {
  OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  auto Saved = Entry ? Originals.find(Entry->getName()) : Originals.end();
  return Saved == Originals.end() ? Sources.getBufferData(File) : StringRef(Saved->second);
}

/// One absent class may have a field `cols`, and another a method `cols()`. A stand-in can have
/// only the field, so this blanks the call's parentheses.
void Recovery::readAsField(Index Open, const SourceManager &Sources) {
  auto Member = Names.Members.find(Tokens.nameAt(Open - 1));
  if (Member == Names.Members.end() || !Member->second.MustBeField ||
      !Tokens[Open - 2].isOneOf(tok::period, tok::arrow) || Tokens[Open].isNot(tok::l_paren) ||
      Tokens[Open + 1].isNot(tok::r_paren) || Tokens[Open].getLocation().isMacroID() ||
      Tokens[Open + 1].getLocation().isMacroID())
    return;
  for (Index At : {Open, Open + 1})
    overwrite(Tokens[At].getLocation(), " ", Sources);
}

/// nvcc accepts a `__host__ __device__` specialisation of a `__device__` template, and clang does
/// not. This blanks `__host__`, or makes a macro that has it say `__device__` alone.
void Recovery::narrowToDevice(Index Name, const SourceManager &Sources) {
  for (Index At = Name; !Tokens[At].isOneOf(tok::kw_template, tok::semi, tok::eof); --At) {
    if (Tokens.nameAt(At) != "host" || Tokens[At - 3].isNot(tok::kw___attribute))
      continue;
    SourceLocation Loc = Sources.getExpansionLoc(Tokens[At].getLocation());
    auto [File, Offset] = Sources.getDecomposedLoc(Loc);
    StringRef Text = Sources.getBufferData(File);
    StringRef Word =
        Text.substr(Offset).take_while([](char C) { return isAsciiIdentifierContinue(C); });
    std::string Replacement = Word == "__host__" ? "" : "_D";
    if (Word.size() < Replacement.size() || Text.substr(Offset + Word.size()).starts_with("("))
      return;
    Replacement.resize(Word.size(), ' ');
    overwrite(Loc, Replacement, Sources);
    return;
  }
}

/// nvcc only warns of a `__shared__` variable whose constructor does work, and clang drops it. This
/// makes it a local one with a mark.
void Recovery::markAsShared(Index Name, const SourceManager &Sources) {
  for (Index At = Name; !Tokens[At].isOneOf(tok::semi, tok::l_brace, tok::eof); --At) {
    if (Tokens.nameAt(At) != "shared")
      continue;
    for (SourceLocation Loc = Tokens[At].getLocation(); Loc.isMacroID();) {
      Loc = Sources.getImmediateExpansionRange(Loc).getBegin();
      SourceLocation Written = Sources.getSpellingLoc(Loc);
      auto [File, Offset] = Sources.getDecomposedLoc(Written);
      if (Sources.getBufferData(File).substr(Offset).starts_with("__shared__"))
        overwrite(Written, "_S        ", Sources);
    }
  }
}

/// Clang gives `threadIdx` and its kin types of their own, which templates over vectors do not
/// know. This converts each that is used whole.
void Recovery::readRegistersAsVectors(Index Failed, const SourceManager &Sources) {
  auto Ends = [&](Index At) { return Tokens[At].isOneOf(tok::semi, tok::l_brace, tok::eof); };
  while (!Ends(Failed - 1))
    --Failed;
  for (Index At = Failed; !Ends(At); ++At)
    if (StringRef Name = Tokens.nameAt(At);
        llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"}, Name) &&
        Tokens[At].getLocation().isFileID() && Tokens[At + 1].isNot(tok::period))
      overwrite(Tokens[At].getLocation(), ("_" + Name.drop_back(2) + " ").str(), Sources);
}

/// Clang refuses an array whose bound is no constant, and with it each template that uses the
/// array. This gives such bounds, of the array whose name or bound is at \p Failed, a value that is
/// known to mean nothing.
void Recovery::replaceBounds(Index Failed, const SourceManager &Sources) {
  Index Open = Failed + (Tokens[Failed + 1].is(tok::l_square) ? 1 : -1);
  for (; Tokens[Open].is(tok::l_square); Open = Tokens.afterBrackets(Open)) {
    Index Close = Tokens.afterBrackets(Open) - 1;
    SourceLocation Begin = Tokens[Open].getLocation(), End = Tokens[Close].getLocation();
    if (Begin.isMacroID() || End.isMacroID() || !Sources.isWrittenInSameFile(Begin, End) ||
        Sources.getSpellingLineNumber(Begin) != Sources.getSpellingLineNumber(End) ||
        llvm::all_of(llvm::seq(Open, Close), [&](Index At) { return Tokens.nameAt(At).empty(); }))
      continue;
    std::string Bound = "$";
    Bound.resize(Sources.getFileOffset(End) - Sources.getFileOffset(Begin) - 1, ' ');
    overwrite(Begin.getLocWithOffset(1), Bound, Sources);
  }
}

} // namespace dimcheck::dialect
