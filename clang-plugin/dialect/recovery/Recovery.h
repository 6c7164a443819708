#ifndef DIMCHECK_DIALECT_RECOVERY_RECOVERY_H
#define DIMCHECK_DIALECT_RECOVERY_RECOVERY_H

#include "dialect/recovery/AbsentNames.h"
#include "clang/Basic/Diagnostic.h"

namespace clang {
class ASTContext;
class Sema;
} // namespace clang

namespace dimcheck::dialect {

/// Clang drops a statement that uses an undeclared name, and a function whose parameter has an
/// unknown type. This learns from one parse's errors what would let the next keep them.
///
/// For each parse, call watch() and start(), then noteError() for each error, then learn(), which
/// may also be asked before templates are instantiated.
class Recovery {
public:
  /// An error that a stand-in hides from later parses.
  struct Hidden {
    std::string File;
    unsigned Offset;
    std::string Message;
  };

  /// Otherwise a file that cannot launch a kernel is not worth another parse.
  bool WantsEveryFunction = false;

  /// Has each later parse read \p More first.
  void include(const std::set<std::string> &More) { Headers.insert(More.begin(), More.end()); }
  const std::set<std::string> &headers() const { return Headers; }
  /// Before lexing starts.
  void watch(clang::Preprocessor &PP);
  /// Before the user's code is lexed. Returns the text to read ahead of that.
  std::string start(clang::ASTContext &Context);
  void noteError(const clang::Diagnostic &Info, const clang::Sema &Analysis);
  void noteMissingHeader(llvm::StringRef Name) { MissingHeaders.insert(Name.str()); }
  /// \p Functions are the user's. Returns whether another parse would keep more.
  bool learn(const clang::ASTContext &Context,
             llvm::ArrayRef<const clang::FunctionDecl *> Functions);

  const TokenLog &tokens() const { return Tokens; }
  /// \p File as the user saved it. The parser may have read an edited text of the same length.
  llvm::StringRef originalText(clang::FileID File, const clang::SourceManager &Sources) const;
  llvm::ArrayRef<Hidden> hiddenErrors() const { return HiddenErrors; }

  /// All that one parse passes on to the next.
  auto lessons() {
    return std::tie(Names, MissingHeaders, Headers, Clashing, Imports, Templates, Edited, Originals,
                    HiddenErrors, Parses, Spent, LatestBytes);
  }

private:
  struct Failure {
    unsigned Id;
    clang::SourceLocation Loc;
    std::string Message;
    /// Where the name was looked for. Nothing for a class of which no stand-in can be a member.
    /// For a class that is incomplete, its own path.
    std::optional<std::vector<std::string>> Scope;
    /// The stand-in that a member is inherited from, if its class has one for a base.
    std::vector<std::string> Base;
    bool IsOutsideFunctions;
    bool IsInClass;
  };

  std::string declarations() const;
  void readAllocator(const Failure &Error, const clang::SourceManager &Sources);
  void readDeclaration(TokenLog::Index At);
  void learnFrom(const Failure &Error, TokenLog::Index At, const clang::SourceManager &Sources);
  void addName(const Failure &Error, TokenLog::Index At, const clang::SourceManager &Sources);
  void defineClass(llvm::ArrayRef<std::string> Path);
  void readMemberTemplate(TokenLog::Index At);
  void markValueParameter(TokenLog::Index Argument);
  void markQualifiers(TokenLog::Index Named, bool AbsentName::*Mark,
                      const clang::SourceManager &Sources);

  // Edits.cpp
  static std::string macrosOfEdits();
  void copyMainFile(clang::SourceManager &Sources);
  void applyEdits(clang::SourceManager &Sources) const;
  bool overwrite(clang::SourceLocation Loc, llvm::StringRef With,
                 const clang::SourceManager &Sources);
  void readAsField(TokenLog::Index Open, const clang::SourceManager &Sources);
  void readRegistersAsVectors(TokenLog::Index Failed, const clang::SourceManager &Sources);
  void replaceBounds(TokenLog::Index Failed, const clang::SourceManager &Sources);
  void markAsShared(TokenLog::Index Name, const clang::SourceManager &Sources);
  void narrowToDevice(TokenLog::Index Name, const clang::SourceManager &Sources);

  // Of the current parse.
  TokenLog Tokens;
  std::vector<Failure> Failures;
  std::set<std::string> Included;       ///< The Headers that it has.
  llvm::MutableArrayRef<char> MainText; ///< The lexer may have it before it is edited.
  size_t BytesAtStart = 0;

  AbsentNames Names;
  std::set<std::string> MissingHeaders;
  std::set<std::string> Headers; ///< Of libraries, which an absent header will have included.
  std::set<std::string, std::less<>> Clashing; ///< Names that the user declares after all.
  /// The scope of each name in a declaration such as `using a::b::name;`.
  std::map<std::string, std::vector<std::string>, std::less<>> Imports;
  MemberTemplates Templates; ///< Those that the user names without `template`.
  /// For each file, the texts to read in place of its own, by their offsets.
  std::map<std::string, std::map<unsigned, std::string>> Edited;
  std::map<std::string, std::string, std::less<>> Originals;
  std::vector<Hidden> HiddenErrors;
  unsigned Parses = 0;
  size_t Spent = 0, LatestBytes = 0; ///< The bytes of the earlier ones' ASTs, and of the latest.
};

/// Makes valid the definitions within \p Declaration whose qualified name an absent header would
/// have declared. Clang parses them, but rejects them for want of that declaration.
void acceptUndeclaredMembers(clang::Decl &Declaration);

} // namespace dimcheck::dialect

#endif
