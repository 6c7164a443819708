#ifndef DIMCHECK_EXTRACT_COMMAS_H
#define DIMCHECK_EXTRACT_COMMAS_H

#include "model/Launch.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/MapVector.h"

namespace dimcheck {

/// The operands of `a, b, c`.
llvm::SmallVector<const clang::Expr *, 3> commaOperands(const clang::BinaryOperator *Comma);

/// Whether \p Comma discards an integer that has no other purpose, and yields an integer.
bool dropsSize(const clang::BinaryOperator *Comma);

/// Collects the comma operators that stand where a dim3 was meant.
class CommaFinder {
public:
  explicit CommaFinder(const clang::ASTContext &Context) : Context(Context) {}

  /// Looks at \p S alone, not at its children.
  void visit(const clang::Stmt *S);
  /// Looks at an expression that initialises a dim3, for templates that have no conversion yet.
  void visitInitializer(const clang::Expr *Init);
  /// Adds a comma whose value reaches a launch through integer variables.
  void addIndirect(const clang::BinaryOperator *Comma);

  /// Whether \p Comma is `shape = x, y`, of which the first operand survives.
  bool keepsFirst(const clang::BinaryOperator *Comma) const;
  /// Whether the fix for \p Comma turns it into a dim3.
  bool isFixable(const clang::BinaryOperator *Comma) const;
  bool empty() const { return Found.empty(); }
  std::vector<CommaSize> results() const;

private:
  enum class Repair { None, NameType, DropParentheses };

  void visitConstruction(const clang::CXXConstructExpr *Construct);
  void visitBareAssignment(const clang::BinaryOperator *Comma);
  void search(const clang::Expr *E, Repair How, llvm::ArrayRef<const clang::Expr *> Arguments = {});
  CommaSize &add(const clang::BinaryOperator *Comma, llvm::ArrayRef<const clang::Expr *> Operands);
  llvm::SmallVector<Edit, 2> fix(const clang::ParenExpr *Parentheses, Repair How) const;
  llvm::SmallVector<Edit, 2> enclose(clang::SourceRange Operands) const;
  std::string describe(const clang::Expr *Operand) const;

  const clang::ASTContext &Context;
  llvm::MapVector<Location, CommaSize> Found;
};

} // namespace dimcheck

#endif
