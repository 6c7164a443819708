// Writes the declarations that stand in for absent ones. The names of its own are reserved ones,
// which no macro of the user's can change.

#include "dialect/StandInMark.h"
#include "dialect/recovery/AbsentNames.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace dimcheck::dialect {
namespace {

/// A function has an overload for each mix of types and values among so many template arguments.
constexpr size_t MaxExplicitArguments = 5;

constexpr StringLiteral Preamble = R"(
#define __DIMCHECK_BOTH __attribute__((host, device))
#define __DIMCHECK_JOIN_NOW(a, b) a##b
#define __DIMCHECK_JOIN(a, b) __DIMCHECK_JOIN_NOW(a, b)
#define __DIMCHECK_NAME(a, b, c, d, e, f, ...) a##b##c##d##e##f
#define __DIMCHECK_OPERATOR(op) template <class... __A> \
  __DIMCHECK_BOTH __dimcheck_value &operator op(const __A &...) const;
#define __DIMCHECK_BINARY(op) template <class __A> \
  __DIMCHECK_BOTH __dimcheck_value &operator op(const __A &) const;
#define __DIMCHECK_CHANGE(op) template <class __A> \
  __DIMCHECK_BOTH __dimcheck_value &operator op(const __A &);
#define __DIMCHECK_ARITHMETIC(op) template <class __A, \
  class = __dimcheck_if<__is_base_of(__dimcheck_object, __A)>> \
  __DIMCHECK_BOTH __dimcheck_value &operator op(const __A &) const;
#define __DIMCHECK_CLASS(name, ...) using __dimcheck_object::operator=; \
  template <class __A, class... __B, class = __dimcheck_if<(sizeof...(__B) > 0 || \
      !__is_base_of(__dimcheck_value, __A))>> \
  __VA_ARGS__ __DIMCHECK_BOTH name(const __A &, const __B &...);
#define __DIMCHECK_COPY(name) __DIMCHECK_BOTH name(const __dimcheck_value &__other) { \
  *static_cast<__dimcheck_value *>(this) = __other; }
template <bool> struct __dimcheck_enable {};
template <> struct __dimcheck_enable<true> { typedef void __type; };
template <bool __B> using __dimcheck_if = typename __dimcheck_enable<__B>::__type;
struct __DIMCHECK_MARK __dimcheck_value;
struct __DIMCHECK_MARK __dimcheck_object {
  __DIMCHECK_BOTH operator int() const;
  // Clang tries this for each built-in operator, and an array's size is the quickest way to fail.
  template <class __A, class = char[__is_arithmetic(__A) ? -1 : 1],
            class = __dimcheck_if<!__is_base_of(__dimcheck_object, __A)>>
  __DIMCHECK_BOTH operator __A() const;
  __DIMCHECK_OPERATOR(()) __DIMCHECK_BINARY([]) __DIMCHECK_BINARY(<<)
  template <class __A> __DIMCHECK_BOTH __dimcheck_value &operator>>(__A &) const;
  template <class __A, class = __dimcheck_if<!__is_base_of(__dimcheck_value, __A)>>
  __DIMCHECK_BOTH __dimcheck_value &operator=(const __A &);
  __DIMCHECK_ARITHMETIC(+) __DIMCHECK_ARITHMETIC(-) __DIMCHECK_ARITHMETIC(*)
  __DIMCHECK_ARITHMETIC(/)
  __DIMCHECK_CHANGE(+=) __DIMCHECK_CHANGE(-=) __DIMCHECK_CHANGE(*=) __DIMCHECK_CHANGE(/=)
  __DIMCHECK_CHANGE(%=) __DIMCHECK_CHANGE(&=) __DIMCHECK_CHANGE(|=) __DIMCHECK_CHANGE(^=)
  __DIMCHECK_CHANGE(<<=) __DIMCHECK_CHANGE(>>=)
  __DIMCHECK_BOTH __dimcheck_value &operator++(), &operator++(int), &operator--(), &operator--(int),
      &operator*() const, *operator->() const;
  __DIMCHECK_BOTH bool operator==(decltype(nullptr)) const, operator!=(decltype(nullptr)) const;
)";

constexpr StringLiteral Streaming = R"(
template <class __S, class = __dimcheck_if<!__is_base_of(__dimcheck_object, __S)>,
          class = typename __S::char_type>
__DIMCHECK_MARK __S &operator<<(__S &, const __dimcheck_object &);
)";

constexpr StringLiteral MixedExtremes = R"(
#define __DIMCHECK_EXTREME(name, op) template <class __A, class __B, \
  class = __dimcheck_if<!__is_same(__A, __B) && __is_integral(__A) && __is_integral(__B)>> \
  __DIMCHECK_BOTH constexpr auto name(__A __a, __B __b) { return __b op __a ? __b : __a; }
namespace std { __DIMCHECK_EXTREME(min, <) __DIMCHECK_EXTREME(max, >) }
)";

/// The heads of the overloads of a function that is given \p Count template arguments.
std::vector<std::string> functionHeads(size_t Count) {
  std::vector<std::string> Heads;
  for (unsigned Values = 0; Count <= MaxExplicitArguments && Values < 1U << Count; ++Values) {
    std::string &Head = Heads.emplace_back("template <");
    for (size_t Position = 0; Position < Count; ++Position)
      Head += Values >> Position & 1 ? "auto, " : "class, ";
    // No argument fits the pointer, so each head takes only its own number of them.
    Head += "__dimcheck_object * = nullptr, class... __A> ";
  }
  return Heads;
}

/// A name that is both read and called, as `size` may be, is what stand-ins were found to need.
bool isField(const AbsentMember &Member) { return !Member.IsCalled || Member.MustBeField; }

StringRef resultOf(const ValueUses &Uses) { return Uses.isNumber() ? "int" : "__dimcheck_value &"; }

class Writer {
public:
  Writer(const AbsentNames &Names, std::string &Text) : Names(Names), Out(Text) {}

  void write() {
    Out << "#define __DIMCHECK_MARK __attribute__((annotate(\"" << StandInAnnotation << "\")))"
        << Preamble;
    for (const auto &[Name, Member] : Names.Members)
      if (!isField(Member))
        writeMethod(Name, Member);
    Out << "};\n";
    // A class cannot hold itself, so fields go two levels deep.
    writeFields("__dimcheck_part", "__dimcheck_object");
    writeFields("__dimcheck_value", "__dimcheck_part");
    Out << Streaming << (Names.HasMixedExtremes ? MixedExtremes : "");
    writeScope(Names.Global, /*InClass=*/false);
    // These come last, since a member may have the same name.
    for (const auto &[Name, Absent] : Names.Global.Nested)
      writeMacro(Name, Absent);
  }

private:
  void writeMethod(StringRef Name, const AbsentMember &Member) {
    std::string Declarator = (resultOf(Member.Uses) + " " + Name).str();
    std::set<size_t> Counts = Member.TemplateArguments;
    Counts.insert(0);
    Out << "__DIMCHECK_BOTH " << Declarator << "() const;\n";
    for (size_t Count : Counts) {
      for (const std::string &Head : functionHeads(Count)) {
        // On the host it may set its arguments. In a kernel they are nearly always indices.
        Out << Head << "__attribute__((host)) " << Declarator << "(__A &&...) const;\n";
        Out << Head << "__attribute__((device)) " << Declarator << "(const __A &...) const;\n";
        if (Member.IsStatement)
          Out << Head << "__DIMCHECK_BOTH " << Declarator << "(__A &&...);\n";
      }
    }
  }

  void writeFields(StringRef Class, StringRef Part) {
    Out << formatv("struct __DIMCHECK_MARK {0} : __dimcheck_object {{ {0}() = default;\n"
                   "__DIMCHECK_CLASS({0}, explicit)\n",
                   Class);
    for (const auto &[Name, Member] : Names.Members)
      if (isField(Member))
        writeField(Name, Member, Part);
    Out << "};\n";
  }

  void writeField(StringRef Name, const AbsentMember &Member, StringRef Class) {
    Out << (Member.Uses.isNumber() ? "int" : Class) << " " << Name << ";\n";
  }

  void writeInherited(const AbsentName &Base) {
    for (const auto &[Name, Member] : Names.Members) {
      if (!Base.Inherited.count(Name) || Base.Nested.count(Name))
        continue;
      if (isField(Member))
        writeField(Name, Member, "__dimcheck_value");
      else
        writeMethod(Name, Member);
    }
  }

  void writeScope(const AbsentName &Scope, bool InClass) {
    for (const auto &[Name, Absent] : Scope.Nested) {
      bool IsPlainScope = Absent.Is == Role::Scope && !Absent.Parameters;
      if (Absent.Is >= Role::Specifier)
        continue;
      if (!InClass && !Absent.Definition.empty()) {
        Out << Absent.Definition;
      } else if (Absent.IsEnumerator) {
        Out << "static constexpr __DIMCHECK_MARK int " << Name << " = " << ++Enumerators << ";\n";
      } else if (!InClass && (IsPlainScope || Absent.Is == Role::Namespace)) {
        Out << "namespace " << Name << " {\n";
        writeScope(Absent, /*InClass=*/false);
        Out << "}\n";
      } else if (Absent.Is >= Role::Type || Absent.Is <= Role::TemplateArgument ||
                 !Absent.Nested.empty()) {
        writeType(Name, Absent);
      } else if (Absent.Is == Role::Value) {
        writeValue(Name, Absent, InClass);
      } else {
        writeFunction(Name, Absent, InClass);
      }
    }
  }

  void writeTemplateHead(const AbsentName &Absent) {
    if (!Absent.Parameters)
      return;
    Out << "template <";
    for (bool IsValue : *Absent.Parameters)
      Out << (IsValue ? "auto = 0, " : "class = void, ");
    Out << "class...> ";
  }

  /// \p Parameters says which of its template parameters are values. The first is the element.
  void writeAllocator(StringRef Name, const std::vector<bool> &Parameters) {
    std::string Others;
    Out << "template <class __T";
    for (size_t Position = 1; Position < Parameters.size(); ++Position) {
      Out << formatv(Parameters[Position] ? ", auto __P{0} = 0" : ", class __P{0} = void",
                     Position);
      Others += formatv(", __P{0}", Position);
    }
    Out << formatv("> struct __DIMCHECK_MARK {0} {{ typedef __T value_type;\n"
                   "template <class __U> struct rebind {{ typedef {0}<__U{1}> other; };\n"
                   "template <class... __A> {0}(const __A &...);\n"
                   "__T *allocate(__SIZE_TYPE__); void deallocate(__T *, __SIZE_TYPE__);\n"
                   "bool operator==(const {0} &) const, operator!=(const {0} &) const; };\n",
                   Name, Others);
  }

  void writeType(StringRef Name, const AbsentName &Absent) {
    if (Absent.IsAllocator && Absent.Parameters)
      return writeAllocator(Name, *Absent.Parameters);
    if (Absent.Uses.isNumber() && Absent.Nested.empty() && !Absent.Parameters) {
      Out << "typedef __DIMCHECK_MARK int " << Name << ";\n";
      return;
    }
    writeTemplateHead(Absent);
    Out << "struct __DIMCHECK_MARK " << Name;
    // Inherited members would hide the user's own names.
    if (Absent.Is == Role::Base)
      Out << formatv(" {{ template <class... __A> __DIMCHECK_BOTH {0}(const __A &...);\n", Name);
    else
      Out << formatv(" : __dimcheck_value {{ __DIMCHECK_CLASS({0}) __DIMCHECK_COPY({0})\n", Name);
    if (Absent.Is == Role::Base)
      writeInherited(Absent);
    else // Clang would work out every field of every element of a static array that it could.
      Out << (Absent.IsElement ? "__DIMCHECK_BOTH " + Name + "() {}\n" : Name + "() = default;\n");
    writeScope(Absent, /*InClass=*/true);
    Out << "};\n";
  }

  void writeValue(StringRef Name, const AbsentName &Absent, bool InClass) {
    writeTemplateHead(Absent);
    Out << (InClass ? "static " : "extern ") << "__DIMCHECK_MARK __attribute__((device)) "
        << (Absent.Uses.isNumber() ? "const int " : "__dimcheck_value ") << Name << ";\n";
  }

  void writeFunction(StringRef Name, const AbsentName &Absent, bool InClass) {
    for (size_t Count = 0; Count <= (Absent.Parameters ? Absent.Parameters->size() : 0); ++Count) {
      for (const std::string &Head : functionHeads(Count)) {
        Out << Head << (InClass ? "static " : "") << "__DIMCHECK_MARK ";
        if (Absent.Is == Role::Kernel)
          Out << "__attribute__((global)) void " << Name << "(__A...);\n";
        else
          Out << "__DIMCHECK_BOTH " << resultOf(Absent.Uses) << " " << Name << "(__A &&...);\n";
      }
    }
  }

  void writeMacro(StringRef Name, const AbsentName &Absent) {
    Role Is = Absent.IsExport ? Role::Specifier : Absent.Is;
    if (Is < Role::Specifier)
      return;
    if (Is == Role::StatementMacro)
      Out << "__DIMCHECK_MARK __DIMCHECK_BOTH void " << Name << "();\n";
    Out << "#define " << Name << (Is >= Role::DeclaringMacro ? "(...) " : " ");
    if (Is == Role::FunctionQualifier)
      Out << (Absent.MarksKernel ? "__attribute__((global))" : "__DIMCHECK_BOTH");
    else if (Is == Role::StatementMacro)
      Out << Name << "()" << (Absent.LacksSemicolon ? ";" : "");
    else if (Is == Role::TypeMacro)
      Out << "__VA_ARGS__";
    else if (Is == Role::DefiningMacro)
      Out << "void __DIMCHECK_JOIN(" << Name << "_, __COUNTER__)()";
    else if (Is == Role::NamingMacro)
      Out << "__DIMCHECK_NAME(" << Name << "_, __VA_ARGS__, , , , , )";
    Out << "\n";
  }

  const AbsentNames &Names;
  raw_string_ostream Out;
  unsigned Enumerators = 1000; ///< Clear of the numbers that other cases are likely to have.
};

} // namespace

std::string declareStandIns(const AbsentNames &Names) {
  std::string Text;
  if (!Names.Global.Nested.empty())
    Writer(Names, Text).write();
  return Text;
}

} // namespace dimcheck::dialect
