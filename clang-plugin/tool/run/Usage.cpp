#include "tool/run/Usage.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;
using namespace llvm;

namespace dimcheck::tool {

/// The language calls these without naming them.
static constexpr llvm::StringLiteral Implied[] = {"begin", "end", "get"};

DeclarationSet leadingTo(const TextDeclarations &Text, DeclarationList All,
                         function_ref<bool(const Word &)> Test) {
  DeclarationSet Found;
  Found.insert_range(
      make_filter_range(All, [&](const TextDeclaration *D) { return any_of(D->Words, Test); }));
  if (Found.empty())
    return Found;
  // Many classes have a method of one name, so its caller must name its class too, or be in it.
  DenseMap<StringRef, DenseSet<const TextDeclaration *>> Users;
  for (const TextDeclaration *D : All)
    if (D->IsFunction || D->IsMacro)
      for (const Word &Each : D->Words)
        if (Each.Kind == tok::raw_identifier)
          Users[Each.Text].insert(D);
  for (size_t Next = 0; Next < Found.size(); ++Next) {
    const TextDeclaration *D = Found[Next];
    auto Take = [&](StringRef Name, StringRef Class) {
      auto Own = Users.find(Name), OfClass = Users.find(Class);
      if (Own == Users.end())
        return;
      for (const TextDeclaration *User : Own->second)
        if (Class.empty() || User->Class == Class ||
            (OfClass != Users.end() && OfClass->second.contains(User)))
          Found.insert(User);
      if (Class.empty())
        Users.erase(Own);
    };
    Take(D->Name, D->Class);
    // Making an object is all that instantiates its virtual methods.
    if (D->Name.empty() || Text.VirtualMethods.contains(D->Name))
      Take(D->Class, "");
  }
  return Found;
}

Usage::Usage(const TextDeclarations &Text, DeclarationList All, const DenseSet<StringRef> &Virtual)
    : Virtual(Virtual) {
  auto Macros = filter_to_vector(All, isMacro);
  for (const TextDeclaration *D :
       leadingTo(Text, Macros, [](const Word &Each) { return Each.Kind == tok::hashhash; }))
    Pasting.insert(D->Name);
  for (const TextDeclaration *D : Macros)
    Expansions[D->Name].push_back(D);
  for (const TextDeclaration *D : All)
    for (StringRef Name : {D->Name, D->Class})
      if (!Name.empty())
        Waiting[Name].push_back(D);
  for (StringRef Name : Implied)
    name(Name);
  for (const TextDeclaration *D : All)
    if (isReady(*D))
      use(D);
}

void Usage::spread() {
  while (Spread < Used.size()) {
    for (; Spread < Used.size(); ++Spread)
      read(*Used[Spread]);
    for (StringRef Name : make_first_range(Waiting))
      if (!Pieces.empty() && !isNamed(Name) && mayBePasted(Name))
        name(Name);
  }
}

bool Usage::isReady(const TextDeclaration &D) const {
  return isNamed(D.Name) && (isNamed(D.Class) || Virtual.contains(D.Name));
}

void Usage::name(StringRef Name) {
  if (auto Own = Waiting.find(Name); Own != Waiting.end() && Named.insert(Name).second)
    for (const TextDeclaration *D : Own->second)
      if (isReady(*D))
        use(D);
}

void Usage::addPiece(StringRef Piece) {
  for (SmallVector<StringRef> Pending{Piece}; !Pending.empty();)
    if (StringRef Next = Pending.pop_back_val(); !Next.empty() && Pieces.insert(Next).second)
      for (const TextDeclaration *Macro : Expansions.lookup(Next))
        for (const Word &Each : Macro->Words)
          Pending.push_back(Each.Text);
}

void Usage::read(const TextDeclaration &D) {
  int Depth = 0; // Within the arguments of a macro that pastes.
  bool AtMacro = false;
  for (const Word &Each : D.Words) {
    if (Depth > 0 || AtMacro)
      Depth = std::max(0, Depth + (Each.Kind == tok::l_paren) - (Each.Kind == tok::r_paren));
    AtMacro = Each.Kind == tok::raw_identifier && Pasting.contains(Each.Text);
    if (AtMacro || Depth > 0)
      addPiece(Each.Text);
    if (Each.Kind == tok::raw_identifier)
      name(Each.Text);
  }
}

/// Whether `##` could make \p Name of words that start with one of the pieces and end with one.
bool Usage::mayBePasted(StringRef Name) const {
  size_t Cut = 1;
  while (Cut < Name.size() && !Pieces.contains(Name.take_front(Cut)))
    ++Cut;
  while (Cut < Name.size() && !Pieces.contains(Name.drop_front(Cut)))
    ++Cut;
  return Cut < Name.size();
}

} // namespace dimcheck::tool
