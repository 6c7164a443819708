#include "dialect/Preprocessing.h"
#include "dialect/Chevrons.h"
#include "dialect/HostBranches.h"
#include "dialect/RawTokens.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/DenseSet.h"
#include <mutex>

using namespace clang;

namespace dimcheck::dialect {
namespace {

/// The live preprocessors that read the dialect. An editor runs several at once.
class Registry {
public:
  static Registry &get() {
    static Registry Instance;
    return Instance;
  }
  bool add(const Preprocessor *PP) {
    std::lock_guard<std::mutex> Guard(Lock);
    return Members.insert(PP).second;
  }
  void remove(const Preprocessor *PP) {
    std::lock_guard<std::mutex> Guard(Lock);
    Members.erase(PP);
  }

private:
  std::mutex Lock;
  llvm::DenseSet<const Preprocessor *> Members;
};

class SourceRepairer : public PPCallbacks {
public:
  explicit SourceRepairer(Preprocessor &PP) : PP(PP), Sources(PP.getSourceManager()) {
    repair(Sources.getFileEntryRefForID(Sources.getMainFileID()));
  }
  ~SourceRepairer() override { Registry::get().remove(&PP); }

  void InclusionDirective(SourceLocation, const Token &, StringRef, bool, CharSourceRange,
                          OptionalFileEntryRef File, StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (!SrcMgr::isSystem(Kind))
      repair(File);
  }

  /// PyTorch has a header for each of its operators, and the built-in declarations one for all.
  bool FileNotFound(StringRef Name) override { return Name.starts_with("ATen/ops/"); }

private:
  void repair(OptionalFileEntryRef File) {
    if (!File || !Seen.insert(&File->getFileEntry()).second)
      return;
    std::optional<llvm::MemoryBufferRef> Buffer = Sources.getMemoryBufferForFileOrNone(*File);
    if (!Buffer)
      return;
    if (std::optional<std::string> Repaired = repairSource(Buffer->getBuffer()))
      Sources.overrideFileContents(
          *File, llvm::MemoryBuffer::getMemBufferCopy(*Repaired, Buffer->getBufferIdentifier()));
  }

  const Preprocessor &PP;
  SourceManager &Sources;
  llvm::DenseSet<const FileEntry *> Seen;
};

class AssertionKeeper : public PPCallbacks {
public:
  explicit AssertionKeeper(Preprocessor &PP) : PP(PP) {}

  void MacroDefined(const Token &Name, const MacroDirective *) override {
    if (Name.getIdentifierInfo()->isStr("NDEBUG"))
      PP.appendMacroDirective(Name.getIdentifierInfo(),
                              new (PP.getPreprocessorAllocator())
                                  UndefMacroDirective(Name.getLocation()));
  }

private:
  Preprocessor &PP;
};

} // namespace

/// Clang takes a lone carriage return for the end of a line, but clang-tidy's NOLINT does not.
static std::optional<std::string> repairLineEnds(StringRef Source) {
  std::optional<std::string> Repaired;
  for (size_t At = Source.find('\r'); At != StringRef::npos; At = Source.find('\r', At + 1))
    if (!Source.substr(At).starts_with("\r\n"))
      (Repaired ? *Repaired : Repaired.emplace(Source))[At] = '\n';
  return Repaired;
}

/// nvcc accepts `#define UNROLL #pragma unroll`, and clang loses the loop that follows its use.
static std::optional<std::string> dropPragmasInMacros(StringRef Source) {
  std::optional<std::string> Repaired;
  for (size_t At = Source.find("#pragma"); At != StringRef::npos;
       At = Source.find("#pragma", At + 1)) {
    StringRef Before = Source.slice(Source.rfind('\n', At) + 1, At).trim();
    StringRef Pragma =
        Source.substr(At).take_until([](char C) { return StringRef("\r\n/\\").contains(C); });
    if (Before.consume_front("#") && Before.ltrim().starts_with("define") && !Before.contains('"'))
      (Repaired ? *Repaired : Repaired.emplace(Source))
          .replace(At, Pragma.size(), Pragma.size(), ' ');
  }
  return Repaired;
}

/// nvcc accepts `T __restrict__ x` whatever T turns out to be, and clang only for a pointer. The
/// word means nothing to the checks.
static std::optional<std::string> dropRestrictAfterNames(StringRef Source) {
  constexpr llvm::StringLiteral Word = "__restrict__";
  std::optional<std::string> Repaired;
  for (size_t At = Source.find(Word); At != StringRef::npos; At = Source.find(Word, At + 1)) {
    StringRef Line = Source.slice(Source.rfind('\n', At) + 1, At), Before = Line.trim();
    if (!Before.empty() && !Before.starts_with("#") && isWhitespace(Line.back()) &&
        isAsciiIdentifierContinue(Before.back()) &&
        Source.substr(At + Word.size()).starts_with(" "))
      (Repaired ? *Repaired : Repaired.emplace(Source)).replace(At, Word.size(), Word.size(), ' ');
  }
  return Repaired;
}

/// nvcc accepts the operands of `asm` with no commas between them.
static std::optional<std::string> separateAsmOperands(StringRef Source) {
  std::optional<std::string> Repaired;
  if (!Source.contains("asm"))
    return Repaired;
  bool InAsm = false, InOperands = false, AfterOperand = false;
  int Depth = 0;
  forEachRawToken(Source, [&](const Token &Tok, size_t End) {
    size_t Start = End - Tok.getLength();
    if (AfterOperand && Tok.is(tok::string_literal) && isHorizontalWhitespace(Source[Start - 1]))
      (Repaired ? *Repaired : Repaired.emplace(Source))[Start - 1] = ',';
    if (Tok.is(tok::raw_identifier) && Tok.getRawIdentifier().trim('_') == "asm")
      std::tie(InAsm, Depth) = std::pair(true, 0);
    Depth += Tok.is(tok::l_paren) - Tok.is(tok::r_paren);
    InAsm &= Depth > 0 || Tok.is(tok::raw_identifier);
    InOperands = InAsm && (InOperands || (Depth == 1 && Tok.isOneOf(tok::colon, tok::coloncolon)));
    AfterOperand = InOperands && Depth == 1 && Tok.is(tok::r_paren);
  });
  return Repaired;
}

std::optional<std::string> repairSource(StringRef Source) {
  std::optional<std::string> Repaired;
  for (auto *Repair : {repairLineEnds, repairChevrons, takeHostBranches, dropPragmasInMacros,
                       dropRestrictAfterNames, separateAsmOperands})
    if (std::optional<std::string> Next = Repair(Repaired ? StringRef(*Repaired) : Source))
      Repaired = std::move(Next);
  return Repaired;
}

void readNvccDialect(Preprocessor &PP) {
  if (!PP.getLangOpts().CUDA || !Registry::get().add(&PP))
    return;
  PP.addPPCallbacks(std::make_unique<SourceRepairer>(PP));
  PP.setPredefines(PP.getPredefines() + "\n#define " + BothSidesMacro.str() +
                   " __attribute__((host, device))\n");
  DiagnosticsEngine &Diagnostics = PP.getDiagnostics();
  Diagnostics.setSeverity(diag::err_pp_file_not_found, diag::Severity::Error, SourceLocation());
  Diagnostics.setErrorLimit(0);
}

void keepAssertions(Preprocessor &PP) { PP.addPPCallbacks(std::make_unique<AssertionKeeper>(PP)); }

} // namespace dimcheck::dialect
