#include "tool/run/UnusedCode.h"
#include "tool/run/Prints.h"
#include "tool/run/Usage.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;
using namespace llvm;

namespace dimcheck::tool {

static std::string keyOf(const TextDeclaration &D) { return (D.Class + "::" + D.Name).str(); }

/// Whether \p D has a `dim3`, and a comma that no parentheses enclose, as in `block = 8, 8;`.
static bool mayAssignPair(const TextDeclaration &D) {
  int Depth = 0;
  return any_of(D.Words, [](const Word &Each) { return Each.Text == "dim3"; }) &&
         any_of(D.Words, [&](const Word &Each) {
           Depth += (Each.Kind == tok::l_paren) - (Each.Kind == tok::r_paren);
           return Depth == 0 && Each.Kind == tok::comma;
         });
}

/// \p D as the parser needs it: under the names without which it can be left out, and without a
/// body that is skipped.
static TextDeclaration asParsed(TextDeclaration D, const TextDeclarations &Text,
                                const StringSet<> &UnusedFunctions) {
  if (D.IsMacro)
    return D;
  // Clang skips no body that it may need for a constant or a type.
  ArrayRef<Word> Head =
      D.Words.take_until([](const Word &Each) { return Each.Kind == tok::l_brace; });
  if (D.IsFunction && !D.Name.empty() && !D.Extent.empty() && UnusedFunctions.contains(keyOf(D)) &&
      none_of(Head, [](const Word &Each) {
        return is_contained({"constexpr", "consteval", "auto"}, Each.Text);
      }))
    D.Words = Head;
  if (D.Extent.empty() && !D.IsInClass)
    D.Class = "";
  if (D.Extent.empty() || (!D.Class.empty() && (Text.VirtualMethods.contains(D.Name) ||
                                                Text.DerivedClasses.contains(D.Class))))
    D.Name = "";
  return D;
}

static void blank(ArrayRef<Word> Words, std::string &Text) {
  for (const Word &Each : Words)
    for (char &C : MutableArrayRef(&Text[Each.Offset], Each.Length))
      C = C == '\n' || C == '\r' ? C : ' ';
}

static bool hasCommaOperator(const TextDeclaration &D) {
  return any_of(D.Words, [](const Word &Each) { return Each.Text == CommaMark; });
}

namespace {

class Search {
public:
  Search(ArrayRef<StringRef> Texts, size_t NumUses, const Purpose &For);
  StringSet<> unusedFunctions() const;
  /// Fills in the rest of \p Unused, given its functions.
  void trim(UnusedCode &Unused) const;

private:
  void useLaunchers(const StringSet<> &Launchers);
  bool counts(const Word &Each) const;
  bool isNeeded(const TextDeclaration &D) const;

  ArrayRef<StringRef> Texts;
  TextDeclarations Text;
  std::vector<const TextDeclaration *> All;
  size_t NumOwn = 0; ///< The first of those are of the uses.
  bool IsChecked;
  /// What an override computes is what a call may return.
  Usage Found;
  /// The macros that lead to a word which counts, or to a `dim3`.
  DenseSet<StringRef> Counting;
};

} // namespace

static std::vector<const TextDeclaration *> allOf(const TextDeclarations &Text) {
  std::vector<const TextDeclaration *> All;
  for (const std::vector<TextDeclaration> &OfText : Text.Declared)
    append_range(All, make_pointer_range(OfText));
  return All;
}

Search::Search(ArrayRef<StringRef> Texts, size_t NumUses, const Purpose &For)
    : Texts(Texts), Text(Texts), All(allOf(Text)), IsChecked(For.Is != Purpose::Definitions),
      Found(Text, All, Text.VirtualMethods) {
  for (const std::vector<TextDeclaration> &OfText : ArrayRef(Text.Declared).take_front(NumUses))
    NumOwn += OfText.size();
  for (const TextDeclaration *D : ArrayRef(All).take_front(NumOwn))
    Found.use(D);
  if (IsChecked)
    useLaunchers(For.Names);
  Found.spread();
  for (const TextDeclaration *D :
       leadingTo(Text, filter_to_vector(All, isMacro),
                 [&](const Word &Each) { return counts(Each) || Each.Text == "dim3"; }))
    Counting.insert(D->Name);
}

/// A function that launches a kernel matters whoever calls it, and so do its callers, and the
/// methods that may set up its object.
void Search::useLaunchers(const StringSet<> &Launchers) {
  DeclarationList Own = ArrayRef(All).take_front(NumOwn);
  auto Included = filter_to_vector(Own, isMacro);
  append_range(Included, ArrayRef(All).drop_front(NumOwn));
  DeclarationSet Wanted = leadingTo(Text, Included, [&](const Word &Each) {
    return Each.Text == LaunchMark || Each.Text.contains("cudaLaunch") ||
           Each.Text == "hipLaunchKernelGGL" || Each.Text.contains("KernelNode") ||
           Launchers.contains(Each.Text);
  });
  Wanted.insert_range(Own);
  DenseSet<StringRef> Launching;
  for (const TextDeclaration *D : Wanted) {
    Found.use(D);
    Launching.insert(D->Class);
  }
  for (const TextDeclaration *D : All)
    if (!D->Class.empty() && !D->IsConst && Launching.contains(D->Class))
      Found.use(D);
}

/// A function with such a word matters for what it does itself, and not for what it calls.
bool Search::counts(const Word &Each) const {
  return Each.Text == CommaMark || Each.Text.ends_with("FuncSetAttribute") ||
         Each.Text.ends_with("KernelSetAttribute") ||
         (Each.Kind == tok::raw_identifier && Text.Variables.contains(Each.Text));
}

bool Search::isNeeded(const TextDeclaration &D) const {
  if (Found.isUsed(&D))
    return true;
  if (!IsChecked || D.IsMacro)
    return false;
  if (!D.IsFunction)
    return hasCommaOperator(D);
  bool MaySetMembers = !D.Class.empty() && !D.IsConst && Found.isNamed(D.Class);
  return MaySetMembers || mayAssignPair(D) || any_of(D.Words, [&](const Word &Each) {
           return counts(Each) || (!Each.Text.empty() && Counting.contains(Each.Text));
         });
}

StringSet<> Search::unusedFunctions() const {
  StringSet<> Unused, Needed;
  for (const TextDeclaration *D : All)
    if (D->IsFunction)
      (isNeeded(*D) ? Needed : Unused).insert(keyOf(*D));
  for (StringRef Key : Needed.keys())
    Unused.erase(Key);
  return Unused;
}

void Search::trim(UnusedCode &Unused) const {
  const auto Parsed = map_to_vector<0>(
      All, [&](const TextDeclaration *D) { return asParsed(*D, Text, Unused.Functions); });
  DenseSet<StringRef> None;
  Usage Kept(Text, to_vector(make_pointer_range(Parsed)), None);
  for (auto [D, AsParsed] : zip_equal(All, Parsed)) {
    if (isNeeded(*D)) {
      Kept.use(&AsParsed);
      Kept.name(D->Class);
    }
  }
  Kept.spread();

  ArrayRef<TextDeclaration> Left = Parsed;
  for (auto [Whole, OfText, Code] : zip_equal(Texts, Text.Declared, Text.Code)) {
    std::vector<ArrayRef<Word>> Spare = findPrints(Code, Text);
    for (const TextDeclaration &D : Left.take_front(OfText.size())) {
      if (Kept.isUsed(&D) || D.Extent.empty())
        continue;
      Spare.push_back(D.Extent);
      Unused.Names.insert(Kept.isNamed(D.Class) ? D.Name : D.Class);
    }
    Left = Left.drop_front(OfText.size());
    std::string &Trimmed = Unused.Trimmed.emplace_back(Spare.empty() ? "" : Whole);
    for (ArrayRef<Word> Words : Spare)
      blank(Words, Trimmed);
  }
}

UnusedCode findUnusedCode(ArrayRef<StringRef> Uses, ArrayRef<StringRef> Headers,
                          const Purpose &For) {
  auto Texts = to_vector(concat<const StringRef>(Uses, Headers));
  Search Code(Texts, Uses.size(), For);
  UnusedCode Unused;
  Unused.Functions = Code.unusedFunctions();
  Code.trim(Unused);
  return Unused;
}

} // namespace dimcheck::tool
