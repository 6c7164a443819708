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

UnusedCode findUnusedCode(ArrayRef<StringRef> Uses, ArrayRef<StringRef> Headers,
                          const Purpose &For) {
  auto Texts = to_vector(concat<const StringRef>(Uses, Headers));
  TextDeclarations Text(Texts);
  std::vector<const TextDeclaration *> All;
  size_t NumOwn = 0;
  for (auto [Index, OfText] : enumerate(Text.Declared)) {
    append_range(All, make_pointer_range(OfText));
    NumOwn += Index < Uses.size() ? OfText.size() : 0;
  }
  auto Launches = [&](const Word &Each) {
    return Each.Text == LaunchMark || Each.Text.contains("cudaLaunch") ||
           Each.Text == "hipLaunchKernelGGL" || Each.Text.contains("KernelNode") ||
           For.Names.contains(Each.Text);
  };
  // A function that launches a kernel matters whoever calls it, and so do its callers, and the
  // methods that may set up its object.
  // What an override computes is what a call may return.
  Usage Found(Text, All, Text.VirtualMethods);
  DenseSet<StringRef> Launching;
  DeclarationList Own = ArrayRef(All).take_front(NumOwn);
  auto Included = filter_to_vector(Own, isMacro);
  append_range(Included, ArrayRef(All).drop_front(NumOwn));
  bool OnlyRuns = For.Is == Purpose::Definitions;
  DeclarationSet Wanted = OnlyRuns ? DeclarationSet() : leadingTo(Text, Included, Launches);
  Wanted.insert_range(Own);
  for (const TextDeclaration *D : Wanted) {
    Found.use(D);
    Launching.insert(D->Class);
  }
  for (const TextDeclaration *D : All)
    if (!OnlyRuns && !D->Class.empty() && !D->IsConst && Launching.contains(D->Class))
      Found.use(D);
  Found.spread();

  // These matter for what they do themselves, and not for what they call.
  auto Counts = [&](const Word &Each) {
    return Each.Text == CommaMark || Each.Text.ends_with("FuncSetAttribute") ||
           Each.Text.ends_with("KernelSetAttribute") ||
           (Each.Kind == tok::raw_identifier && Text.Variables.contains(Each.Text));
  };
  DenseSet<StringRef> Counting;
  for (const TextDeclaration *D :
       leadingTo(Text, filter_to_vector(All, isMacro),
                 [&](const Word &Each) { return Counts(Each) || Each.Text == "dim3"; }))
    Counting.insert(D->Name);
  auto IsNeeded = [&](const TextDeclaration &D) {
    if (OnlyRuns)
      return Found.isUsed(&D);
    bool MaySetMembers = !D.Class.empty() && !D.IsConst && Found.isNamed(D.Class);
    return Found.isUsed(&D) || MaySetMembers || mayAssignPair(D) ||
           any_of(D.Words, [&](const Word &Each) {
             return Counts(Each) || (!Each.Text.empty() && Counting.contains(Each.Text));
           });
  };

  UnusedCode Unused;
  StringSet<> Needed;
  for (const TextDeclaration *D : All)
    if (D->IsFunction)
      (IsNeeded(*D) ? Needed : Unused.Functions).insert(keyOf(*D));
  for (StringRef Key : Needed.keys())
    Unused.Functions.erase(Key);

  auto Parsed = map_to_vector<0>(
      All, [&](const TextDeclaration *D) { return asParsed(*D, Text, Unused.Functions); });
  DenseSet<StringRef> None;
  Usage Kept(Text, to_vector(make_pointer_range(std::as_const(Parsed))), None);
  for (auto [Index, D] : enumerate(All)) {
    bool IsRead = D->IsFunction
                      ? IsNeeded(*D)
                      : Found.isUsed(D) || (!D->IsMacro && any_of(D->Words, [](const Word &Each) {
                          return Each.Text == CommaMark;
                        }));
    if (Index < NumOwn || IsRead) {
      Kept.use(&Parsed[Index]);
      Kept.name(D->Class);
    }
  }
  Kept.spread();

  ArrayRef<TextDeclaration> Left = Parsed;
  for (auto [Whole, OfText, Code] : zip_equal(Texts, Text.Declared, Text.Code)) {
    std::string &Trimmed = Unused.Trimmed.emplace_back();
    auto Blank = [&, Whole = Whole](ArrayRef<Word> Words) {
      blank(Words, Trimmed.empty() ? Trimmed = Whole : Trimmed);
    };
    for (const TextDeclaration &D : Left.take_front(OfText.size())) {
      if (Kept.isUsed(&D) || D.Extent.empty())
        continue;
      Blank(D.Extent);
      Unused.Names.insert(Kept.isNamed(D.Class) ? D.Name : D.Class);
    }
    Left = Left.drop_front(OfText.size());
    for_each(findPrints(Code, Text), Blank);
  }
  return Unused;
}

} // namespace dimcheck::tool
