#include "tool/run/UnusedCode.h"
#include "tool/run/WordFilter.h"
#include "llvm/ADT/StringExtras.h"
#include "gmock/gmock.h"
#include <random>

namespace dimcheck::tool {
namespace {

llvm::StringSet<> findUnusedFunctions(llvm::ArrayRef<llvm::StringRef> Uses,
                                      llvm::ArrayRef<llvm::StringRef> Headers,
                                      const llvm::StringSet<> &Launchers = {}) {
  return findUnusedCode(Uses, Headers,
                        {Launchers.empty() ? Purpose::Launches : Purpose::Callers, Launchers})
      .Functions;
}

TEST(UnusedFunctions, AreThoseThatNothingOfInterestLeadsToOrFrom) {
  llvm::StringSet<> Unused = findUnusedFunctions({"int main() { CHECK(0); }"}, {R"(
    #define CHECK(x) report(x)
    #define DEFINE(name) inline int name()
    int Counter = first();
    namespace a { extern "C" { inline int first() { return 1; } } }
    template <typename T = int> void report(T) noexcept { describe(); }
    void describe() {}
    void idle() { alsoIdle(1, 2); }
    static __attribute__((cold)) void alsoIdle(int, int) {}
    void assigns() { Counter = 2; }
    void comma(Plan &P) { P.Block = (8, 8); }
    void spaced() { k << <1, 1 >> > (); }
    void calls() { spaced(); }
    DEFINE(made) { return forMade(); }
    int forMade() { return 0; }
  )"});
  EXPECT_THAT(llvm::to_vector(Unused.keys()),
              testing::UnorderedElementsAre("::idle", "::alsoIdle"));
}

TEST(UnusedFunctions, AMethodIsUsedOnceItAndItsClassAreNamed) {
  llvm::StringSet<> Unused = findUnusedFunctions({"int f(Alias &A) { return A.part.size(); }"}, {R"(
    #define FINAL final
    struct Part FINAL : Base {
    public:
      Part() : n(first()) {}
      int size() const { return rows(); }
      int area() const;
      void setSize() { n = forSetter(); }
      int n;
    };
    inline int Part::area() const { return forArea(); }
    struct Base { int rows() const { return 1; } virtual int depth() const; };
    struct Whole { Part part; };
    typedef Whole Alias;
    struct Other;
    struct Other { Other(int) {} int size() const { return forOther(); } void set() {} };
    struct Deeper : Base { int depth() const { return 2; } };
    int first() { return Base().depth(); }
    int forArea() {} int forOther() {} int forSetter() {}
  )"});
  // A setter is read for the members that it sets, and an override for what it returns.
  EXPECT_THAT(llvm::to_vector(Unused.keys()),
              testing::UnorderedElementsAre("Part::area", "::forArea", "::forSetter",
                                            "Other::", "Other::size", "Other::set", "::forOther"));
}

TEST(UnusedFunctions, DoNotLaunchThroughAMacroOfTheIncluder) {
  EXPECT_TRUE(findUnusedFunctions({"#define RUN k<<<1, 1>>>()\n"}, {"void f() { RUN; }"}).empty());
}

TEST(UnusedFunctions, OfACallerAreThoseThatLeadToNoLauncher) {
  llvm::StringSet<> Unused = findUnusedFunctions({}, {R"(
    template <class T> struct Matrix { virtual void scale() const { launchScale(blocks()); } };
    void *make() { return new Matrix<int>; }
    int blocks() { return 1; }
    void idle() {}
  )"},
                                                 {"launchScale"});
  EXPECT_THAT(llvm::to_vector(Unused.keys()), testing::ElementsAre("::idle"));
}

TEST(UnusedFunctions, AreFoundPastBranchesThatOpenOneBraceEach) {
  llvm::StringRef Branches = "void a() {\n#if X\nif (x) {\n#else\nif (y) {\n#endif\n} }\n"
                             "void b() { c(); } void c() {} void d() {}";
  EXPECT_THAT(llvm::to_vector(findUnusedFunctions({"int n = b();"}, {Branches}).keys()),
              testing::UnorderedElementsAre("::a", "::d"));
  // Where the braces cannot be paired, a later function may be inside any before it.
  llvm::StringRef Hidden = "void c() {} void a() { if (x) { END }\nvoid b() { c(); }";
  EXPECT_TRUE(findUnusedFunctions({"int n = b();"}, {Hidden}).empty());
}

TEST(UnusedFunctions, OnlyTheWordsThatAMacroPastesMakeNames) {
  llvm::StringSet<> Unused =
      findUnusedFunctions({"int f(int get, int rows) { return CALL(size); }"}, {R"(
    #define JOIN(a, b) a##b
    #define TYPE Float
    #define CALL(name) JOIN(TYPE, name)()
    int Floatsize() { return 1; }
    int getrows() { return 2; }
  )"});
  EXPECT_THAT(llvm::to_vector(Unused.keys()), testing::ElementsAre("::getrows"));
}

TEST(UnusedFunctions, NeverHoldOneThatIsCalledWhateverComesBefore) {
  constexpr llvm::StringLiteral Pieces[] = {
      "struct ", "using ", "typedef ", "namespace ", "template ", "operator ", "a ",        "b ",
      "{",       "}",      "(",        ")",          "<",         ">",         ";",         ":",
      "::",      "~",      "=",        ",",          "\n#if X\n", "\n#else\n", "\n#endif\n"};
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  for (int Round = 0; Round < 3000; ++Round) {
    std::string Text;
    for (unsigned Length = Random() % 12; Length > 0; --Length)
      Text += Pieces[Random() % std::size(Pieces)];
    Text += "; void called() {}";
    EXPECT_FALSE(findUnusedFunctions({"int n = called();"}, {Text}).contains("::called")) << Text;
  }
}

/// What the parser reads of \p Header, with single spaces.
std::string trimmed(llvm::StringRef Use, llvm::StringRef Header) {
  std::string Text = findUnusedCode({Use}, {Header}).Trimmed.back();
  if (Text.empty())
    Text = Header;
  EXPECT_EQ(Text.size(), Header.size());
  EXPECT_EQ(llvm::count(Text, '\n'), llvm::count(Header, '\n'));
  llvm::SmallVector<llvm::StringRef> Words;
  llvm::SplitString(Text, Words);
  return llvm::join(Words, " ");
}

TEST(Trimming, LeavesWhatIsNamedAndWhatThatNames) {
  EXPECT_EQ(trimmed("int n = used();", R"(
    typedef int Count; typedef int Spare; extern int idle;
    Count used(); Spare unused(); inline void __alsoUnused(int) {}
    struct Gone { struct Inner {}; void f(); }; void Gone::f() {}
    Gone operator+(Gone, Gone) { return {}; })"),
            "typedef int Count; Count used(); ;");
}

TEST(Trimming, KeepsFieldsOverridesAndTheClassAroundANamedOne) {
  EXPECT_EQ(trimmed("Inner i; Child c;", R"(
    struct Outer { struct Inner { int n; int (*call)(int); int area() const; }; };
    struct Child : std::exception { const char *what() const; };)"),
            "struct Outer { struct Inner { int n; int (*call)(int); }; }; "
            "struct Child : std::exception { const char *what() const; };");
}

TEST(Trimming, KeepsWhatOnlyAHintNames) {
  EXPECT_EQ(
      trimmed("void f() {\n#pragma unroll(rounds())\nfor (;;) {} }", "constexpr int rounds();"),
      "constexpr int rounds();");
}

TEST(Trimming, KeepsDirectivesAndComments) {
  EXPECT_EQ(trimmed("", "struct Gone {\n#define N 1\nint n; // NOLINTEND\n};"),
            "#define N 1 // NOLINTEND ;");
  EXPECT_EQ(trimmed("", "void f() {\n#pragma unroll 4\nfor (;;) {} }"), "");
}

TEST(Trimming, KeepsWhatTheCodeAroundItMayNeed) {
  for (llvm::StringRef Header :
       {"THRUST_NAMESPACE_BEGIN void f();", "#define OPEN namespace a {\nOPEN void f();",
        "template <> struct hash<int> { int n; };", "struct A { int n; } a;",
        "struct A { A(); }; A::A() : a{1}, b{2} {}", "void f() try {} catch (...) {}",
        "#if X\nvoid f(int)\n#else\nvoid g(int)\n#endif\n{}", "struct A { dim3 b = (8, 8); };",
        "void f() { dim3 b; b = 8, 8; }", "void f() {\n#include \"body.h\"\n}", "plan->resize(n);",
        "return f(n);", "struct { int n; } typedef A;", "grids::f(n);"})
    EXPECT_EQ(findUnusedCode({}, {Header}).Trimmed.back(), "") << Header.str();
}

TEST(Trimming, DropsAPrintOnlyIfItDoesNothingElse) {
  auto IsDropped = [](llvm::StringRef Statement) {
    return !findUnusedCode({("void f() { " + Statement + " }").str()}, {}).Trimmed.back().empty();
  };
  EXPECT_TRUE(IsDropped("if (a) std::cout << \"n\" << (a ? v.size() : b[1]) << std::endl;"));
  for (llvm::StringRef Statement :
       {"std::cout << run(n);", "cout << n++;", "cout << (n = 2);", "cerr << n, exit(1);",
        "auto &s = std::cout << n;", "log::cout << n;", "cout << run<4>(n);", "for (; cout << n);",
        "cout << [&] { return n; }();"})
    EXPECT_FALSE(IsDropped(Statement)) << Statement.str();
}

TEST(WordFilter, HasEveryWordOfItsTextAndFewOthers) {
  std::string Text;
  for (int Number = 0; Number < 500; ++Number)
    Text += "  total += name" + std::to_string(Number) + "(first, second, third);\n";
  WordFilter Words(Text);
  int Others = 0;
  for (int Number = 0; Number < 500; ++Number) {
    EXPECT_TRUE(Words.mayHave("name" + std::to_string(Number)));
    Others += Words.mayHave("other" + std::to_string(Number));
  }
  EXPECT_LT(Others, 5);
}

} // namespace
} // namespace dimcheck::tool
