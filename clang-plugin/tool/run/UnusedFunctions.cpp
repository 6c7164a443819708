#include "tool/run/UnusedFunctions.h"
#include "tool/run/TextDeclarations.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;
using namespace llvm;

namespace dimcheck::tool {
namespace {

using Names = DenseSet<StringRef>;
using Declarations = SmallVector<const TextDeclaration *, 1>;

/// The language calls these without naming them.
constexpr llvm::StringLiteral Implied[] = {"begin", "end", "get"};

bool isMacro(const TextDeclaration *D) { return D->IsMacro; }

/// Those of \p All that have a word which passes \p Test, or that lead to one which has.
SetVector<const TextDeclaration *> leadingTo(const TextDeclarations &Text,
                                             ArrayRef<const TextDeclaration *> All,
                                             function_ref<bool(const Word &)> Test) {
  SetVector<const TextDeclaration *> Found;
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

/// Spreads from the declarations that are used to those that they name.
class Usage {
public:
  Usage(const TextDeclarations &Text, ArrayRef<const TextDeclaration *> All) : Text(Text) {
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

  void use(const TextDeclaration *D) { Used.insert(D); }
  bool isUsed(const TextDeclaration *D) const { return Used.contains(D); }
  bool isNamed(StringRef Name) const { return Name.empty() || Named.contains(Name); }

  void spread() {
    while (Spread < Used.size()) {
      for (; Spread < Used.size(); ++Spread)
        read(*Used[Spread]);
      for (StringRef Name : make_first_range(Waiting))
        if (!isNamed(Name) && mayBePasted(Name))
          name(Name);
    }
  }

private:
  /// What an override computes is what a call may return, though nothing names its class.
  bool isReady(const TextDeclaration &D) const {
    return isNamed(D.Name) && (isNamed(D.Class) || Text.VirtualMethods.contains(D.Name));
  }

  void name(StringRef Name) {
    if (auto Own = Waiting.find(Name); Own != Waiting.end() && Named.insert(Name).second)
      for (const TextDeclaration *D : Own->second)
        if (isReady(*D))
          use(D);
  }

  void addPiece(StringRef Piece) {
    for (SmallVector<StringRef> Pending{Piece}; !Pending.empty();)
      if (StringRef Next = Pending.pop_back_val(); !Next.empty() && Pieces.insert(Next).second)
        for (const TextDeclaration *Macro : Expansions.lookup(Next))
          for (const Word &Each : Macro->Words)
            Pending.push_back(Each.Text);
  }

  void read(const TextDeclaration &D) {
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
  bool mayBePasted(StringRef Name) const {
    size_t Cut = 1;
    while (Cut < Name.size() && !Pieces.contains(Name.take_front(Cut)))
      ++Cut;
    while (Cut < Name.size() && !Pieces.contains(Name.drop_front(Cut)))
      ++Cut;
    return Cut < Name.size();
  }

  const TextDeclarations &Text;
  DenseMap<StringRef, Declarations> Waiting, Expansions;
  Names Named, Pasting, Pieces;
  SetVector<const TextDeclaration *> Used;
  size_t Spread = 0; ///< How many of those have been read.
};

} // namespace

StringSet<> findUnusedFunctions(ArrayRef<StringRef> Uses, ArrayRef<StringRef> Headers,
                                const StringSet<> &Launchers) {
  TextDeclarations Text(to_vector(concat<const StringRef>(Uses, Headers)));
  std::vector<const TextDeclaration *> All;
  size_t NumOwn = 0;
  for (auto [Index, OfText] : enumerate(Text.Declared)) {
    append_range(All, make_pointer_range(OfText));
    NumOwn += Index < Uses.size() ? OfText.size() : 0;
  }
  auto Launches = [&](const Word &Each) {
    return Each.Text == LaunchMark || Each.Text.contains("cudaLaunch") ||
           Each.Text == "hipLaunchKernelGGL" || Each.Text.contains("KernelNode") ||
           Launchers.contains(Each.Text);
  };
  // A function that launches a kernel matters whoever calls it, and so do its callers, and the
  // methods that may set up its object.
  Usage Found(Text, All);
  Names Launching;
  ArrayRef<const TextDeclaration *> Own = ArrayRef(All).take_front(NumOwn);
  auto Included = filter_to_vector(Own, isMacro);
  append_range(Included, ArrayRef(All).drop_front(NumOwn));
  SetVector<const TextDeclaration *> Wanted = leadingTo(Text, Included, Launches);
  Wanted.insert_range(Own);
  for (const TextDeclaration *D : Wanted) {
    Found.use(D);
    Launching.insert(D->Class);
  }
  for (const TextDeclaration *D : All)
    if (!D->Class.empty() && !D->IsConst && Launching.contains(D->Class))
      Found.use(D);
  Found.spread();

  // These matter for what they do themselves, and not for what they call.
  auto Counts = [&](const Word &Each) {
    return Each.Text == CommaMark || Each.Text == "dim3" ||
           Each.Text.ends_with("FuncSetAttribute") ||
           (Each.Kind == tok::raw_identifier && Text.Variables.contains(Each.Text));
  };
  Names Counting;
  for (const TextDeclaration *D : leadingTo(Text, filter_to_vector(All, isMacro), Counts))
    Counting.insert(D->Name);
  auto IsNeeded = [&](const TextDeclaration &D) {
    bool MaySetMembers = !D.Class.empty() && !D.IsConst && Found.isNamed(D.Class);
    return Found.isUsed(&D) || MaySetMembers || any_of(D.Words, [&](const Word &Each) {
             return Counts(Each) || (!Each.Text.empty() && Counting.contains(Each.Text));
           });
  };

  StringSet<> Unused, Needed;
  for (const TextDeclaration *D : All)
    if (D->IsFunction)
      (IsNeeded(*D) ? Needed : Unused).insert((D->Class + "::" + D->Name).str());
  for (StringRef Key : Needed.keys())
    Unused.erase(Key);
  return Unused;
}

} // namespace dimcheck::tool
