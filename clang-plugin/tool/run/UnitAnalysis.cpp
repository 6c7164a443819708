#include "tool/run/UnitAnalysis.h"
#include "clang-tidy/ClangTidy.h"
#include "dialect/RawTokens.h"
#include "dialect/recovery/LostLaunches.h"
#include "tool/Files.h"
#include "tool/Messages.h"
#include "tool/project/Configuration.h"
#include "tool/project/Libraries.h"
#include "tool/project/PyTorch.h"
#include "tool/run/IdleUnit.h"
#include "tool/run/Locator.h"
#include "tool/run/Parse.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace clang;
using namespace clang::tidy;

namespace dimcheck::tool {
namespace {

/// Clang's time grows with the square of an expression's depth.
bool hasHugeExpression(StringRef Text) {
  constexpr size_t MaxOperators = 10000;
  size_t Operators = 0, Most = 0;
  dialect::forEachRawToken(Text, [&](const Token &Tok, size_t) {
    if (Tok.isOneOf(tok::semi, tok::comma, tok::l_brace, tok::r_brace, tok::hash))
      Operators = 0;
    else if (tok::getPunctuatorSpelling(Tok.getKind()) &&
             !Tok.isOneOf(tok::l_paren, tok::r_paren, tok::l_square, tok::r_square))
      Most = std::max(Most, ++Operators);
  });
  return Most > MaxOperators;
}

/// Why \p Text is not worth parsing, or empty.
StringRef findWrongContent(StringRef Text) {
  if (llvm::hasUTF16ByteOrderMark({Text.data(), Text.size()}))
    return "it is encoded as UTF-16; save it as UTF-8";
  if (Text.take_front(4096).contains('\0'))
    return "it is a binary file, or UTF-16 text: it holds null bytes";
  if (hasHugeExpression(Text))
    return "an expression nests too deeply: it has more than 10,000 operators";
  return "";
}

/// Names the function that holds a location.
class FunctionMap {
public:
  FunctionMap(const Parse &Ast, const SourceManager &Sources) : Sources(Sources) {
    for (const FunctionDecl *Function : Ast.userFunctions())
      ByStart.try_emplace(Sources.getExpansionLoc(Function->getBeginLoc()), Function);
  }

  std::string nameAt(SourceLocation Loc) const {
    auto After = ByStart.upper_bound(Loc);
    if (After == ByStart.begin())
      return "";
    const FunctionDecl *Function = std::prev(After)->second;
    bool IsInside = !(Sources.getExpansionRange(Function->getEndLoc()).getEnd() < Loc);
    return IsInside ? Function->getNameAsString() : "";
  }

private:
  const SourceManager &Sources;
  std::map<SourceLocation, const FunctionDecl *> ByStart;
};

/// A parse with clang-tidy attached. Compiler errors stay with the parse, so that clang-tidy
/// collects findings alone.
class Session {
public:
  Session(const Unit &Source, const SkippedCode &Skipped, StringRef SupportDir,
          StringRef Precompiled, dialect::Recovery &Repairs, Checkpoint *Restart)
      : Source(Source), Repairs(Repairs), Ast(Source, Skipped, SupportDir, Precompiled, &Repairs),
        Tidy(std::make_unique<DefaultOptionsProvider>(ClangTidyGlobalOptions(), Source.Tidy)),
        Collector(Tidy, nullptr, /*RemoveIncompatibleErrors=*/false),
        Engine(DiagnosticIDs::create(), EngineOptions, &Collector, /*ShouldOwnClient=*/false) {
    Tidy.setDiagnosticsEngine(nullptr, &Engine);
    if (Restart)
      Ast.setCheckpoint(*Restart);
    if (!Ast.begin(Source.IsIncluded ? Parse::Repeat::IfHeaderIsMissing : Parse::Repeat::Always))
      return;
    Checks = ClangTidyASTConsumerFactory(Tidy).createASTConsumer(Ast.compiler(), Source.File);
    Ast.run();
  }

  Parse &parse() { return Ast; }

  void analyse(const DefinitionFinder &Finder, FileResult &Result) {
    if (!Checks) {
      Result.State = Status::Failed;
      Result.Reason = Ast.Errors.empty() ? "clang refuses its flags" : Ast.Errors.front().Message;
      return;
    }
    Locator Places(Ast);
    judgeParse(Places, Result);
    if (Result.State == Status::Failed)
      return;
    ASTContext &Context = Ast.compiler().getASTContext();
    // Walking the libraries would load all of the precompiled headers.
    Context.setTraversalScope(Ast.userDecls());
    setDefinitionFinder(Context, Finder);
    Collector.BeginSourceFile(Context.getLangOpts());
    Checks->HandleTranslationUnit(Context);
    Collector.EndSourceFile();
    collectFindings(Places, Result);
    collectLaunches(Context, Places, Result);
  }

private:
  void judgeParse(Locator &Places, FileResult &Result) const {
    Result.MissingHeaders = Ast.MissingHeaders;
    for (const Parse::Problem &Error : Ast.Errors)
      Result.ParseErrors.push_back({Places.at(Error.Loc), Error.Message});
    for (FileEntryRef File : Ast.UserFiles)
      Result.FilesRead.push_back(canonicalPath(File.getName()));

    // A header may rely on what its includers declare, and a program may include its kernels as one
    // string, for NVRTC.
    bool IsHeader = llvm::sys::path::extension(Source.File).contains('h') ||
                    Repairs.tokens()[0].is(tok::string_literal);
    // A file of kernels may get its types from a header that the build forces on it.
    auto IsValid = [&](const FunctionDecl *Function) {
      return !Function->isInvalidDecl() ||
             (Function->hasAttr<CUDAGlobalAttr>() && Ast.CurableErrors > 0);
    };
    if (Ast.Fatal) {
      Result.State = Status::Failed;
      Result.Reason = "the parser gave up";
      Result.ParseErrors = {{Places.at(Ast.Fatal->Loc), Ast.Fatal->Message}};
    } else if (!Ast.MissingHeaders.empty()) {
      Result.State = Status::Partial;
      Result.Reason = "a header is missing";
    } else if (Ast.ErrorCount > 0 && !IsHeader && llvm::none_of(Ast.userFunctions(), IsValid)) {
      Result.State = Status::Failed;
      Result.Reason = "no function in it parses";
    } else if (Ast.ErrorCount > 0) {
      Result.State = Status::Partial;
      Result.Reason = counted(Ast.ErrorCount, "parse error", "parse errors");
    }
  }

  void collectFindings(Locator &Places, FileResult &Result) {
    FunctionMap Functions(Ast, Ast.compiler().getSourceManager());
    for (const ClangTidyError &Error : Collector.take()) {
      SourceLocation Loc = Places.find(Error.Message.FilePath, Error.Message.FileOffset);
      Location Where = Places.at(Loc);
      // A malformed NOLINT or option value.
      if (!StringRef(Error.DiagnosticName).starts_with("dimcheck-")) {
        std::string Place =
            Loc.isValid() ? Where.File + ":" + std::to_string(Where.Line) + ": " : "";
        Result.Remarks.push_back(Place + Error.Message.Message);
        continue;
      }
      Finding &Found = Result.Findings.emplace_back();
      Found.Check = Error.DiagnosticName;
      Found.Where = std::move(Where);
      Found.Function = Functions.nameAt(Loc);
      Found.Message = Error.Message.Message;
      Found.DataBytes = dataBytesOf(Ast.compiler().getASTContext(), Found.Message);
      Found.IsError = Error.IsWarningAsError;
      for (const tooling::DiagnosticMessage &Note : Error.Notes)
        Found.Notes.push_back(
            {Places.at(Places.find(Note.FilePath, Note.FileOffset)), Note.Message});
      for (const auto &InFile : Error.Message.Fix) {
        for (const tooling::Replacement &Change : InFile.second) {
          SourceLocation Begin = Places.find(Change.getFilePath(), Change.getOffset());
          SourceLocation End = Begin.getLocWithOffset(static_cast<int>(Change.getLength()));
          Found.Fix.push_back({Places.at(Begin), Places.at(End), Change.getOffset(),
                               Change.getLength(), Change.getReplacementText().str(),
                               Places.fileHash(Begin)});
        }
      }
    }
  }

  /// Adds an undecided launch for each `<<<` of which the parser kept no trace.
  std::vector<LaunchReport> withLostLaunches(std::vector<LaunchReport> Reports,
                                             ASTContext &Context) const {
    if (!Context.getDiagnostics().hasErrorOccurred())
      return Reports;
    auto Counted =
        llvm::map_to_vector(Reports, [](const LaunchReport &Known) { return Known.Loc; });
    for (const dialect::LostLaunch &Lost : dialect::findLostLaunches(
             Repairs.tokens(), Ast.userFunctions(), Counted, Context.getSourceManager()))
      Reports.push_back(reportUnparsedLaunch(Context, Lost.Loc, Lost.Kernel));
    return Reports;
  }

  void collectLaunches(ASTContext &Context, Locator &Places, FileResult &Result) const {
    std::vector<StringRef> Enabled = enabledChecks(Source.Tidy);
    for (LaunchReport &Report : withLostLaunches(reportLaunches(Context), Context)) {
      llvm::erase_if(Report.Verdicts, [&](const CheckVerdict &Verdict) {
        return !llvm::is_contained(Enabled, Verdict.Check);
      });
      auto Locate = [&](ReportedDoubt &Doubt) {
        if (Doubt.Why == Reason::None)
          return;
        Location Arose = Places.at(Doubt.Loc);
        Doubt.File = std::move(Arose.File);
        Doubt.Line = Arose.Line;
      };
      Locate(Report.Doubt);
      for (CheckVerdict &Verdict : Report.Verdicts)
        Locate(Verdict.Doubt);
      Location Where = Places.at(Report.Loc);
      Where.LineText.clear();
      Result.Launches.push_back({std::move(Where), std::move(Report)});
    }
  }

  const Unit &Source;
  const dialect::Recovery &Repairs;
  Parse Ast;
  ClangTidyContext Tidy;
  ClangTidyDiagnosticConsumer Collector;
  DiagnosticOptions EngineOptions;
  DiagnosticsEngine Engine;
  std::unique_ptr<ASTConsumer> Checks;
};

/// One way to read a unit, parsed until stand-ins make it no better.
struct Reading {
  Reading(Unit From, StringRef SupportDir, StringRef Precompiled, bool MovesHeaders = true,
          const dialect::Recovery &Known = {})
      : Source(std::move(From)), Learnt{Known, {}, {}}, HasPrecompiled(!Precompiled.empty()) {
    SkippedCode Skipped(Source);
    auto Begin = [&] {
      // With precompiled headers, it pays only if another parse is likely.
      bool NeedsCheckpoint = !HasPrecompiled || Source.Includes.LacksOne || Attempt;
      if (Attempt)
        parse().freeAtEnd();
      Attempt.reset();
      if (NeedsCheckpoint)
        Restart.emplace(Source, MovesHeaders, Learnt);
      Attempt = std::make_unique<Session>(Source, Skipped, SupportDir, Precompiled, Learnt.Repairs,
                                          Restart ? &*Restart : nullptr);
    };
    for (Begin();; Begin()) {
      if (parse().MayBlameTrimming) {
        Skipped.stopTrimming();
        Learnt.Repairs = Known;
        continue;
      }
      if (HasPrecompiled || (Restart && Restart->hasMovedHeaders()))
        Learnt.MayBlameHeaders = Learnt.MayBlameHeaders.value_or(true) && hasErrorOfOrder();
      if ((Source.IsIncluded && parse().MissingHeaders.empty()) || !parse().couldImprove())
        break;
      if (Restart && Restart->canRewind())
        Restart->rewind();
    }
  }

  /// A library's settings are applied whatever conditions they are under, so with those any error
  /// may come of the headers, unless an absent one explains it.
  bool hasErrorOfOrder() {
    return parse().MayBlameHeaders || (!Source.LibrarySettings.empty() && parse().ErrorCount > 0 &&
                                       parse().MissingHeaders.empty());
  }

  Parse &parse() { return Attempt->parse(); }

  /// The real libraries also include many other headers, on which code comes to rely.
  bool mayBlameLibraries() {
    return parse().ErrorCount > 0 && parse().readsBuiltInLibraries() &&
           (parse().MayBlameLibraries ||
            (parse().CurableErrors > 0 && parse().MissingHeaders.empty() &&
             !parse().mayBlameTorch() && !Source.IsIncluded));
  }

  Unit Source;
  Lessons Learnt;
  std::optional<Checkpoint> Restart;
  std::unique_ptr<Session> Attempt;
  bool HasPrecompiled;
};

/// Reads \p Source in one way after another, until its errors cannot be of dimcheck's own making.
std::unique_ptr<Reading> readBest(const Unit &Source, StringRef SupportDir,
                                  const HeaderFinder &Precompiled) {
  auto Best = std::make_unique<Reading>(Source, SupportDir, Precompiled(Source, Source));
  auto Replace = [&](std::optional<Unit> With, bool MovesHeaders = true,
                     const dialect::Recovery &Learnt = {}) {
    if (With) {
      Best.reset();
      Best = std::make_unique<Reading>(std::move(*With), SupportDir, "", MovesHeaders, Learnt);
    }
  };
  if (Best->parse().mayBlameTorch())
    Replace(withInstalledTorch(Source));
  if (Best->parse().mayBlameHalf())
    Replace(withHalfConversions(Best->Source));
  if (Best->mayBlameLibraries()) {
    Unit WithReal = withRealLibraries(Best->Source);
    auto Real = std::make_unique<Reading>(
        WithReal, SupportDir, Best->HasPrecompiled ? Precompiled(Source, WithReal) : "");
    // The built-in ones also have what the toolkit has dropped.
    if (Real->parse().ErrorCount <= Best->parse().ErrorCount)
      Best = std::move(Real);
  }
  if (Best->Learnt.MayBlameHeaders == true) {
    dialect::Recovery Learnt = Best->Learnt.Repairs; // It must outlive the reading.
    Replace(Best->Source, /*MovesHeaders=*/false, Learnt);
  }
  return Best;
}

} // namespace

FileResult analyseUnit(const Unit &Source, StringRef SupportDir, const HeaderFinder &Precompiled,
                       const DefinitionFinder &Finder) {
  FileResult Result;
  Result.File = Source.File;
  auto Buffer = readFile(Source.File);
  Result.Reason = Buffer ? findWrongContent((*Buffer)->getBuffer()).str()
                         : "cannot read it: " + toString(Buffer.takeError());
  if (!Result.Reason.empty()) {
    Result.State = Status::Failed;
    return Result;
  }
  if ((*Buffer)->getBuffer().trim().empty())
    Result.Remarks.push_back("'" + Source.File + "' is empty");

  if (auto Idle = Source.IsIdle ? passOverIdleUnit(Source, SupportDir) : std::nullopt)
    return std::move(*Idle);

  std::unique_ptr<Reading> Best = readBest(Source, SupportDir, Precompiled);
  Best->Attempt->analyse(Finder, Result);
  llvm::BuryPointer(std::move(Best));
  return Result;
}

} // namespace dimcheck::tool
