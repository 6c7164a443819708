#ifndef DIMCHECK_DIALECT_RECOVERY_TOKENLOG_H
#define DIMCHECK_DIALECT_RECOVERY_TOKENLOG_H

#include "dialect/recovery/TokenRepairs.h"
#include "clang/Lex/Token.h"
#include "llvm/ADT/ArrayRef.h"
#include <optional>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace dimcheck::dialect {

/// The tokens of the user's live code, with macros expanded. It has those that the parser skipped.
class TokenLog {
public:
  /// Signed, so that one can look before the first token.
  using Index = ptrdiff_t;

  /// Call it before lexing starts. This and \p Templates must outlive the lexing.
  void record(clang::Preprocessor &PP, const MemberTemplates &Templates);

  Index size() const { return static_cast<Index>(Tokens.size()); }
  /// An end-of-file token outside the log.
  const clang::Token &operator[](Index At) const {
    return At >= 0 && At < size() ? Tokens[At] : Outside;
  }
  /// Empty unless it is an identifier.
  llvm::StringRef nameAt(Index At) const;

  /// The token after the bracket that closes the `(`, `[` or `{` at \p Open.
  Index afterBrackets(Index Open) const;

  struct TemplateArguments {
    std::vector<Index> Starts;
    Index End = 0; ///< The token after the `>`, or a `>>` that also closes an outer list.
  };
  /// Nothing if \p Open is not a `<`, or is more likely a comparison.
  std::optional<TemplateArguments> templateArguments(Index Open) const;

  /// The first token of the kernel's name in the launch whose `<<<` is at \p Chevron.
  Index kernelBefore(Index Chevron) const;

private:
  static const clang::Token Outside;
  std::vector<clang::Token> Tokens;
  bool InUserCode = false;
};

} // namespace dimcheck::dialect

#endif
