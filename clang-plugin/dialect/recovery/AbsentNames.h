// What is known of the names that a file uses and nothing declares, as when a header is absent.

#ifndef DIMCHECK_DIALECT_RECOVERY_ABSENTNAMES_H
#define DIMCHECK_DIALECT_RECOVERY_ABSENTNAMES_H

#include "dialect/recovery/TokenLog.h"
#include "llvm/ADT/DenseSet.h"
#include <map>
#include <set>
#include <string>

namespace clang {
class Decl;
class FunctionDecl;
} // namespace clang

namespace dimcheck::dialect {

/// What a name's uses show it to be. Of two, the later one wins.
enum class Role {
  Scope, ///< Seen only before `::`.
  TemplateArgument,
  Value,
  Function,
  Kernel,
  Type,
  Base, ///< A class that the user derives from, or whose members the user defines.
  Namespace,
  Specifier,         ///< A macro such as LIB_EXPORT before a declaration.
  FunctionQualifier, ///< The same before a function that does not say where it runs.
  StatementMacro,    ///< `NAME` alone, as a statement.
  DeclaringMacro,    ///< `NAME(...)` outside any function.
  DefiningMacro,     ///< `NAME(...) {` outside any function.
  TypeMacro,         ///< `NAME(int) f(...)`, where it gives a function's type.
  NamingMacro,       ///< `NAME(a, b)(...)`, where it makes a function's name of its arguments.
};

/// How the values of a name, or of a type, are used.
struct ValueUses {
  bool AsNumber = false;
  bool AsObject = false;   ///< It has members, or is indexed, called or taken for a pointer.
  bool AsWhole = false;    ///< It is taken for a class or a dim3.
  bool AsOperand = false;  ///< Of arithmetic with another stand-in, or of what did not parse.
  bool AsConstant = false; ///< A template's parameter has this type.

  bool isNumber() const {
    return AsConstant || (!AsObject && (AsNumber || (AsOperand && !AsWhole)));
  }
};

struct AbsentName {
  Role Is = Role::Scope;
  bool IsDeclared = false; ///< A real namespace, in which some names are absent.
  /// For each template parameter, whether it is a value. Nothing if it is no template.
  std::optional<std::vector<bool>> Parameters;
  ValueUses Uses;
  bool IsEnumerator = false;       ///< It labels a case, and so needs a value of its own.
  bool IsElement = false;          ///< An array of it is declared.
  bool IsAllocator = false;        ///< A standard container is given it as one.
  bool IsExport = false;           ///< A FunctionQualifier that turned out to be a mere Specifier.
  bool MarksKernel = false;        ///< One that is on a function which is launched.
  bool LacksSemicolon = false;     ///< Of a StatementMacro.
  std::set<std::string> Inherited; ///< Of a Base, the members that a derived class is asked for.
  std::string Definition;          ///< The real one, if it belongs to a library that is known.
  std::map<std::string, AbsentName, std::less<>> Nested;
};

/// A name that follows `.` or `->`. Every stand-in class has all of them.
struct AbsentMember {
  bool IsCalled = false;
  bool MustBeField = false;           ///< It is called on something, but also read.
  bool IsStatement = false;           ///< A call's result is dropped, so it is made for its effect.
  std::set<size_t> TemplateArguments; ///< How many are given.
  ValueUses Uses;
};

struct AbsentNames {
  AbsentName Global;
  std::map<std::string, AbsentMember, std::less<>> Members;
  /// `std::min` or `std::max` is given two types, as when a stand-in's `int` is really another.
  bool HasMixedExtremes = false;

  /// A scope on the way that is not known to be absent is taken for a real namespace.
  AbsentName &scope(llvm::ArrayRef<std::string> Path);
};

/// The names of the scopes around \p D, and then its own. Empty if one of them has no name.
std::vector<std::string> pathOf(const clang::Decl &D);

/// Adds to \p Name what its use at \p At shows, with the names that are nested in it there.
/// \p Least is a role that the parser has already found it to have.
void readUse(const TokenLog &Tokens, TokenLog::Index At, AbsentName &Name, Role Least);

/// Whether the use at \p At can only be that of a type or a scope.
bool isUsedAsType(const TokenLog &Tokens, TokenLog::Index At);

/// Makes a template of each absent name that is given for a template template parameter.
void readTemplatesAsArguments(const TokenLog &Tokens, AbsentNames &Names);

/// Whether the absent name at \p At, in a function, is a statement. If it has a line to itself and
/// no semicolon, the parser takes it for a type.
bool isMacroStatement(const TokenLog &Tokens, TokenLog::Index At);

/// Marks the macros within declarations, and those that make names.
void readMacros(const TokenLog &Tokens, AbsentNames &Names);

/// The places at which \p Functions name a member of a class that is no stand-in.
llvm::DenseSet<clang::SourceLocation>
findRealMembers(llvm::ArrayRef<const clang::FunctionDecl *> Functions);

/// Reads the members that are named elsewhere than at \p Real. Each costs every later parse.
void readMembers(const TokenLog &Tokens, const llvm::DenseSet<clang::SourceLocation> &Real,
                 AbsentNames &Names);

/// Notes which stand-ins \p Functions use as numbers and which as objects.
void readValueUses(llvm::ArrayRef<const clang::FunctionDecl *> Functions, AbsentNames &Names);

/// Declarations under which those uses parse. Each is marked for isStandIn().
std::string declareStandIns(const AbsentNames &Names);

} // namespace dimcheck::dialect

#endif
