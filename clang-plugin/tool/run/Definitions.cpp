#include "tool/run/Definitions.h"
#include "dialect/RawTokens.h"
#include "tool/Files.h"
#include "tool/cache/Observations.h"
#include "tool/project/FileKinds.h"
#include "tool/project/Libraries.h"
#include "clang/AST/ASTContext.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace dimcheck::tool {

/// Bounds what one unit spends on others.
static constexpr size_t MaxFilesParsed = 16;
/// Of their ASTs, for callers and again for definitions. Unlike time, it is the same in every run.
static constexpr size_t MaxBytesParsed = size_t(200) << 20;
static constexpr size_t MaxFilesSearched = 2000;
/// No function has this name, so the index answers with all of its sources.
static constexpr llvm::StringLiteral AnySource = "*";
static constexpr llvm::StringLiteral UseMark = "?";

/// Equal for two declarations in different ASTs when a linker would join them.
static std::string signature(const FunctionDecl &Function) {
  if (Function.isExternC())
    return Function.getNameAsString() + "/" + std::to_string(Function.getNumParams());
  std::string Text;
  llvm::raw_string_ostream Stream(Text);
  PrintingPolicy Policy = Function.getASTContext().getPrintingPolicy();
  Function.getNameForDiagnostic(Stream, Policy, /*Qualified=*/true);
  for (const ParmVarDecl *Parameter : Function.parameters())
    Stream << '/'
           << Parameter->getType().getCanonicalType().getUnqualifiedType().getAsString(Policy);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Function); Method && Method->isConst())
    Stream << " const";
  return Text;
}

DefinitionIndex::DefinitionIndex(const Project &Sources) {
  for (const Unit &Source : llvm::concat<const Unit>(Sources.Units, Sources.Others))
    if (Source.Failure.empty())
      Units.try_emplace(Source.File, &Source);
}

void DefinitionIndex::build() {
  stamp();
  if (std::exchange(IsBuilt, true) || Units.size() < 2)
    return;
  for (const auto &[File, Source] : Units) {
    if (auto Buffer = llvm::expectedToOptional(readFile(File))) {
      for (const std::string &Name : outlineDefinitions((*Buffer)->getBuffer()))
        Definers[Name].push_back(Source);
      Words.emplace_back(Source, (*Buffer)->getBuffer());
    }
  }
  llvm::append_range(Definers[AnySource], llvm::make_second_range(Units));
  for (const Unit *Source : Definers.lookup("main"))
    Programs.insert(Source->File);
}

uint64_t DefinitionIndex::stamp() {
  if (Stamp)
    return *Stamp;
  uint64_t Sum = 0; // In any order.
  for (const auto &[File, Source] : Units) {
    uint64_t OfFile = fileStamp(File);
    if (OfFile == 0)
      return Stamp.emplace(0);
    Sum += hashOf({File.str(), std::to_string(OfFile)});
  }
  return Stamp.emplace(Sum);
}

uint64_t DefinitionIndex::hashOfSources(StringRef Name) {
  build();
  return hashOfBuilt(Name);
}

std::vector<const Unit *> DefinitionIndex::sourcesOf(StringRef Name) const {
  if (!Name.consume_front(UseMark))
    return Definers.lookup(Name);
  std::vector<const Unit *> Using;
  for (const auto &[Source, Filter] : Words)
    if (Filter.mayHave(Name))
      Using.push_back(Source);
  return Using;
}

uint64_t DefinitionIndex::hashOfBuilt(StringRef Name) const {
  uint64_t Sum = 0;
  for (const Unit *Source : sourcesOf(Name))
    Sum += hashOf({Source->File, Programs.contains(Source->File) ? "program" : ""});
  return Sum;
}

void DefinitionIndex::observeSources(StringRef Name) const {
  observe({Observation::Sources, Name, hashOfBuilt(Name), Stamp.value_or(0)});
}

std::vector<std::vector<const Unit *>> DefinitionIndex::candidates(StringRef Name,
                                                                   const Unit &User) const {
  observeSources(Name);
  std::map<size_t, std::vector<const Unit *>, std::greater<>> ByNearness;
  for (const Unit *Source : Definers.lookup(Name))
    if (Source->File != User.File &&
        !(Programs.contains(User.File) && Programs.contains(Source->File)))
      ByNearness[commonPath(Source->File, User.File).size()].push_back(Source);
  auto Groups = llvm::make_second_range(ByNearness);
  return {Groups.begin(), Groups.end()};
}

namespace {
struct Calls {
  llvm::StringSet<> Callers, Callees;
};
} // namespace

/// The functions in \p File whose bodies seem to call one of \p Names, and those that they call.
static Calls findCalls(StringRef File, const llvm::StringSet<> &Names) {
  Calls Found;
  observeFile(File);
  auto Buffer = llvm::expectedToOptional(readFile(File));
  // Searching for a few names is much quicker than lexing.
  constexpr size_t FewNames = 32;
  auto Occurs = [&](StringRef Name) { return (*Buffer)->getBuffer().contains(Name); };
  if (!Buffer || (Names.size() <= FewNames && llvm::none_of(Names.keys(), Occurs)))
    return Found;
  StringRef Previous, Called, Defined;
  unsigned Parentheses = 0, Braces = 0;
  dialect::forEachRawToken((*Buffer)->getBuffer(), [&](const Token &Tok, size_t) {
    if (Tok.is(tok::raw_identifier) && Braces > 0 && Names.contains(Tok.getRawIdentifier())) {
      Found.Callers.insert(Defined);
      Found.Callees.insert(Tok.getRawIdentifier());
    }
    if (Tok.is(tok::l_paren) && Parentheses++ == 0)
      Called = Previous.empty() ? "operator" : Previous;
    Parentheses -= Tok.is(tok::r_paren) && Parentheses > 0;
    if (Tok.is(tok::l_brace) && Braces == 0)
      Defined = Called;
    Braces += Tok.is(tok::l_brace) && (Braces > 0 || !Called.empty());
    Braces -= Tok.is(tok::r_brace) && Braces > 0;
    if (Tok.isOneOf(tok::l_brace, tok::r_brace, tok::semi))
      Called = "";
    Previous = Tok.is(tok::raw_identifier) ? Tok.getRawIdentifier() : "";
  });
  return Found;
}

bool DefinitionIndex::hasNearerDefinition(StringRef Name, const Unit &Caller,
                                          const Unit &Definer) const {
  observeSources(Name);
  size_t Nearness = commonPath(Caller.File, Definer.File).size();
  // The caller's own function of that name may be an overload that wraps the other.
  return llvm::any_of(Definers.lookup(Name), [&](const Unit *Other) {
    return Other != &Caller && commonPath(Caller.File, Other->File).size() > Nearness;
  });
}

std::vector<const Unit *> DefinitionIndex::callers(llvm::StringSet<> Names,
                                                   const Unit &User) const {
  std::vector<const Unit *> Near;
  for (const std::vector<const Unit *> &Group : candidates(AnySource, User))
    llvm::append_range(Near, Group);
  Near.resize(std::min(Near.size(), MaxFilesSearched));
  if (Near.empty())
    return Near;

  // A header beside the file often wraps its functions, as in overloads for each type.
  llvm::StringSet<> Wrappers;
  std::error_code Failure;
  auto Files = observedFiles();
  for (auto Entry = Files->dir_begin(llvm::sys::path::parent_path(User.File), Failure);
       !Failure && Entry != llvm::vfs::directory_iterator(); Entry.increment(Failure))
    if (isHeader(Entry->path()))
      Wrappers.insert_range(findCalls(Entry->path(), Names).Callers.keys());
  for (const auto &Wrapper : Wrappers)
    Names.insert(Wrapper.getKey());
  llvm::DenseSet<const Unit *> Using;
  for (StringRef Name : Names.keys()) {
    std::string Use = (UseMark + Name).str();
    observeSources(Use);
    Using.insert_range(sourcesOf(Use));
  }
  llvm::erase_if(Near, [&](const Unit *Source) { return !Using.contains(Source); });
  std::vector<std::pair<const Unit *, std::vector<StringRef>>> Calling;
  for (const Unit *Source : Near) {
    std::vector<StringRef> Bound;
    Calls Found = findCalls(Source->File, Names);
    for (StringRef Name : Found.Callees.keys())
      if (!hasNearerDefinition(Name, *Source, User))
        Bound.push_back(Names.find(Name)->getKey());
    if (!Bound.empty())
      Calling.emplace_back(Source, std::move(Bound));
  }

  // Only some can be parsed, so those come first that call the most of what none before them does.
  std::vector<const Unit *> Chosen;
  while (!Calling.empty() && Chosen.size() < MaxFilesParsed) {
    auto Best = llvm::max_element(
        Calling, [](const auto &A, const auto &B) { return A.second.size() < B.second.size(); });
    Chosen.push_back(Best->first);
    std::vector<StringRef> Called = std::move(Best->second);
    Calling.erase(Best);
    for (std::vector<StringRef> &New : llvm::make_second_range(Calling))
      llvm::erase_if(New, [&](StringRef Name) { return llvm::is_contained(Called, Name); });
  }
  return Chosen;
}

std::unique_ptr<Parse> OtherDefinitions::parse(const Unit &Source, dialect::Recovery &Repairs,
                                               const Purpose &For) {
  Unit Completed = completed(Source, Inference);
  SkippedCode Skipped(Completed, For);
  observe({Observation::Flags, Source.File, hashOf(clangFlags(Completed, SupportDir))});
  // Precompiled headers come first and may be more than the file includes, which may not do.
  for (std::string Headers = Precompiled(Source, Completed);;) {
    auto Ast = std::make_unique<Parse>(Completed, Skipped, SupportDir, Headers, &Repairs);
    Ast->skipUnusedTemplates();
    if (!Ast->begin())
      return nullptr;
    Ast->run();
    BytesParsed += Ast->compiler().getASTContext().getASTAllocatedMemory();
    if (Ast->MayBlameTrimming) {
      Skipped.stopTrimming();
    } else if (Ast->MayBlameLibraries) {
      Completed = withRealLibraries(std::move(Completed));
      Headers = Precompiled(Source, Completed);
    } else if (Headers.empty() || !Ast->MayBlameHeaders || !Ast->MissingHeaders.empty()) {
      return Ast;
    } else {
      Headers.clear();
    }
  }
}

void OtherDefinitions::parseAgain(std::unique_ptr<Parse> &Ast, const Unit &Source,
                                  dialect::Recovery &Repairs, const Purpose &For) {
  Ast->freeAtEnd();
  Ast.reset();
  Ast = parse(Source, Repairs, For);
}

void OtherDefinitions::visitCallers(ArrayRef<const FunctionDecl *> Called,
                                    DefinitionFinder::Visitor Visit) {
  llvm::StringSet<> Names;
  llvm::StringMap<const FunctionDecl *> BySignature;
  for (const FunctionDecl *Function : Called) {
    Names.insert(Function->getName());
    BySignature[signature(*Function)] = Function;
  }
  Index.build();
  std::vector<const Unit *> Sources = Index.callers(Names, User);
  // The callers mostly lack the same headers, so only the first to lack one is parsed again.
  dialect::Recovery Repairs;
  Repairs.WantsEveryFunction = true;
  bool HasLearnt = false;
  Purpose For{Purpose::Callers, Names};
  llvm::SaveAndRestore Apart(BytesParsed, size_t(0));
  for (const Unit *Source : Sources) {
    if (BytesParsed > MaxBytesParsed)
      break;
    std::unique_ptr<Parse> Ast = parse(*Source, Repairs, For);
    if (Ast && !Ast->MissingHeaders.empty() && !HasLearnt && Ast->couldImprove()) {
      HasLearnt = true;
      parseAgain(Ast, *Source, Repairs, For);
    }
    if (!Ast)
      continue;
    Ast->freeAtEnd();
    ASTContext &Context = Ast->compiler().getASTContext();
    Context.setTraversalScope(Ast->userDecls());
    Visit(Context, [&](const FunctionDecl &Declared) {
      return Declared.getIdentifier() && Names.contains(Declared.getName())
                 ? BySignature.lookup(signature(Declared))
                 : nullptr;
    });
  }
}

/// The name of \p Function, or of the class that it constructs. Empty for an operator.
static StringRef wordFor(const FunctionDecl &Function) {
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function);
  const IdentifierInfo *Word =
      Constructor ? Constructor->getParent()->getIdentifier() : Function.getIdentifier();
  return Word ? Word->getName() : "";
}

/// Whether an absent header may be why \p Ast lacks a function \p Name, or one of its overloads.
static bool lacksHeaderFor(const Parse &Ast, StringRef Name) {
  if (Ast.MissingHeaders.empty())
    return false;
  std::vector<const FunctionDecl *> Named = Ast.userFunctions();
  llvm::erase_if(Named, [&](const FunctionDecl *Function) { return wordFor(*Function) != Name; });
  return Named.empty() || llvm::any_of(Named, std::mem_fn(&FunctionDecl::isInvalidDecl));
}

void OtherDefinitions::read(const Unit &Source, StringRef Name, Parsed &Into) {
  Purpose For{Purpose::Definitions, {}};
  Into.Repairs.WantsEveryFunction = true;
  Into.Ast = parse(Source, Into.Repairs, For);
  Into.HasStandIns = Into.Ast && lacksHeaderFor(*Into.Ast, Name);
  while (Into.HasStandIns && Into.Ast && BytesParsed <= MaxBytesParsed && Into.Ast->couldImprove())
    parseAgain(Into.Ast, Source, Into.Repairs, For);
  if (!Into.Ast)
    return;
  for (const FunctionDecl *Function : Into.Ast->userFunctions())
    if (!Function->isInvalidDecl() && !Function->isTemplated() && Function->isExternallyVisible())
      Into.BySignature[signature(*Function)] = Function;
}

const FunctionDecl *OtherDefinitions::findIn(const Unit &Source, StringRef Name,
                                             StringRef Signature) {
  std::list<Parsed> &Readings = Files[&Source];
  for (const Parsed &Earlier : Readings)
    if (const FunctionDecl *Found = Earlier.BySignature.lookup(Signature))
      return Found;
  if (!Readings.empty()) {
    const Parsed &Last = Readings.back();
    if (Last.HasStandIns || !Last.Ast || BytesParsed > MaxBytesParsed ||
        !lacksHeaderFor(*Last.Ast, Name))
      return nullptr;
  }
  read(Source, Name, Readings.emplace_back());
  return Readings.back().BySignature.lookup(Signature);
}

const FunctionDecl *OtherDefinitions::find(const FunctionDecl &Declared) {
  StringRef Word = wordFor(Declared);
  if (Word.empty() || !Declared.isExternallyVisible() ||
      Declared.getASTContext().getSourceManager().isInSystemHeader(Declared.getLocation()))
    return nullptr;
  std::string Wanted = signature(Declared);
  std::string Name = Word.str();
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Declared))
    Name = Method->getParent()->getNameAsString() + "::" + Name;
  Index.build();
  for (const std::vector<const Unit *> &Group : Index.candidates(Name, User)) {
    size_t New = llvm::count_if(Group, [&](const Unit *Source) { return !Files.count(Source); });
    if (Files.size() + New > MaxFilesParsed || (New > 0 && BytesParsed > MaxBytesParsed))
      return nullptr;
    const FunctionDecl *Found = nullptr;
    for (const Unit *Source : Group) {
      const FunctionDecl *Definition = findIn(*Source, Word, Wanted);
      if (Definition && std::exchange(Found, Definition))
        return nullptr;
    }
    if (Found)
      return Found;
  }
  return nullptr;
}

} // namespace dimcheck::tool
