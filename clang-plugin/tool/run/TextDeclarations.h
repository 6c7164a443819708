#ifndef DIMCHECK_TOOL_RUN_TEXTDECLARATIONS_H
#define DIMCHECK_TOOL_RUN_TEXTDECLARATIONS_H

#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include <deque>

namespace dimcheck::tool {

/// A token as it is written.
struct Word {
  clang::tok::TokenKind Kind;
  llvm::StringRef Text; ///< Of a name or a number, and the two marks below.
  unsigned Offset = 0, Length = 0;
  bool FollowsInclude = false;
};

inline constexpr llvm::StringLiteral LaunchMark = "<<<";
/// A comma that may be an operator.
inline constexpr llvm::StringLiteral CommaMark = ",";

/// Words that matter only once other code has named both Name and Class. Either may be empty.
struct TextDeclaration {
  llvm::ArrayRef<Word> Words;
  /// Empty for what is used without being named, as a field, a constructor or an operator is.
  llvm::StringRef Name = "";
  llvm::StringRef Class = "";
  bool IsFunction = false; ///< With a body.
  bool IsConst = false;
  bool IsMacro = false;
  bool IsInClass = false;
  /// The words that go if it is left out: of a class's head, the whole class. Empty if the code
  /// around it might not parse without it.
  llvm::ArrayRef<Word> Extent = {};
};

/// The declarations of some files, going by their tokens alone. What is not recognised has no name.
class TextDeclarations {
public:
  /// A null must follow each text, and they must outlive this.
  explicit TextDeclarations(llvm::ArrayRef<llvm::StringRef> Texts);

  /// For each text.
  std::vector<std::vector<TextDeclaration>> Declared;
  /// For each text, the words outside directives.
  std::vector<llvm::ArrayRef<Word>> Code;
  llvm::DenseSet<llvm::StringRef> Macros, VirtualMethods, DerivedClasses;
  /// The macros that may stand for more than a type, a specifier or a value.
  llvm::DenseSet<llvm::StringRef> StructuralMacros;
  /// Those at file scope that could be assigned.
  llvm::DenseSet<llvm::StringRef> Variables;

private:
  std::vector<Word> readWords(llvm::StringRef Text, std::vector<TextDeclaration> &Into);
  void readDeclarations(llvm::ArrayRef<Word> Words, std::vector<TextDeclaration> &Into);
  void readClassHead(TextDeclaration &Head, const Word &End);
  void noteVariables(llvm::ArrayRef<Word> Words, llvm::ArrayRef<size_t> Outer);
  void classify(llvm::ArrayRef<Word> Words, llvm::StringRef Class,
                std::vector<TextDeclaration> &Into);

  void findStructuralMacros();
  llvm::StringRef operandClassOf(const TextDeclaration &D) const;
  bool isPlain(const Word &Each) const;

  llvm::DenseSet<llvm::StringRef> AllClasses;
  std::deque<std::vector<Word>> Storage;
};

} // namespace dimcheck::tool

#endif
