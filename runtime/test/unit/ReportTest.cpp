#include "report/Demangle.h"
#include "report/Json.h"
#include "report/Options.h"
#include "report/PythonStack.h"
#include "report/Stack.h"
#include "report/Suppressions.h"
#include "report/Text.h"
#include "support/Strings.h"

#include <gtest/gtest.h>

#include <unistd.h>

namespace dimcheck::report {
namespace {

using Lines = std::vector<std::string>;

TEST(Options, TakeTheSanitizersSyntax) {
  Options options;
  EXPECT_EQ(options.parse(":halt_on_error=1 exitcode=42,log_path='/a b:c'\r\nenabled=false:"),
            Lines{});
  EXPECT_TRUE(options.halt_on_error);
  EXPECT_EQ(options.exitcode, 42);
  EXPECT_EQ(options.log_path, "/a b:c");
  EXPECT_FALSE(options.enabled);
}

TEST(Options, NameEachMistakeAndKeepTheRest) {
  Options options;
  EXPECT_EQ(options.parse("halt_on_eror=1:exitcode=256:help:enabled=2:print_kernels=1:log_path='x"),
            (Lines{"unknown option 'halt_on_eror'; help=1 lists the options",
                   "option 'exitcode' takes a number from 0 to 255, not '256'",
                   "expected name=value, not 'help'", "option 'enabled' takes 0 or 1, not '2'",
                   "option 'log_path' lacks its closing quote"}));
  EXPECT_TRUE(options.print_kernels);
  EXPECT_TRUE(options.enabled);
  EXPECT_EQ(options.exitcode, 1);
}

bool suppresses(std::string_view text, std::string_view signature) {
  Suppressions suppressions;
  EXPECT_EQ(suppressions.parse(text, "file"), Lines{});
  return suppressions.matches(Kind::MissingAxis, signature);
}

TEST(Suppressions, MatchKindAndName) {
  EXPECT_TRUE(suppresses("missing-axis:lap", "ns::laplace(float*)"));
  EXPECT_TRUE(suppresses("*:^ns::*ace$", "ns::laplace(float*)"));
  EXPECT_TRUE(suppresses("missing-axis:laplace(float", "ns::laplace(float*)"));
  EXPECT_FALSE(suppresses("unused-axis:laplace", "ns::laplace(float*)"));
  EXPECT_FALSE(suppresses("missing-axis:^laplace", "ns::laplace(float*)"));
  EXPECT_FALSE(suppresses("missing-axis:lap$", "ns::laplace(float*)"));
}

TEST(Suppressions, AcceptTheLineThatAReportPrints) {
  for (const char *kernel : {"fill", "void k<int [3], float*>(void (*)(int))",
                             "(anonymous namespace)::k(int)", "void k<main::{lambda(int)#1}>(int)"})
    EXPECT_TRUE(suppresses(suppressionLine(Kind::MissingAxis, kernel), kernel)) << kernel;
  EXPECT_FALSE(suppresses(suppressionLine(Kind::MissingAxis, "fill"), "fill2"));
}

TEST(Suppressions, ReadFilesAsEditorsSaveThem) {
  EXPECT_TRUE(suppresses("\xef\xbb\xbf# caf\xe9\r\n\r\n  missing-axis : ^k$ \r\n", "k(int)"));
  EXPECT_TRUE(suppresses("# old\rmissing-axis:^k$\r", "k(int)"));
  EXPECT_EQ(Suppressions().parse(std::string_view("\xff\xfe*\0:\0k\0", 8), "file"),
            Lines{"file: suppressions must be UTF-8 text, and this is UTF-16 or binary"});
}

TEST(Suppressions, NameEachBadLineAndKeepTheRest) {
  Suppressions suppressions;
  EXPECT_EQ(suppressions.parse("k\r\nmissing_axis:k\n\nunused-axis:\nunused-axis:k", "file"),
            (Lines{"file:1: expected kind:pattern, not 'k'",
                   "file:2: unknown kind 'missing_axis'; the kinds are launch-limits, "
                   "missing-axis, unused-axis, grid-coverage and *",
                   "file:4: no pattern after 'unused-axis:'"}));
  EXPECT_TRUE(suppressions.matches(Kind::UnusedAxis, "k"));
}

TEST(Suppressions, SayWhyAFileCannotBeRead) {
  EXPECT_EQ(Suppressions().load("/"), Lines{"cannot read suppressions from '/': Is a directory"});
  EXPECT_EQ(Suppressions().load("/dev/zero"),
            Lines{"cannot read suppressions from '/dev/zero': it is over the limit of 16 MiB"});
}

TEST(Demangle, LeavesCNamesAlone) {
  EXPECT_EQ(demangle("f"), "f");
  EXPECT_EQ(demangle("_Z"), "_Z");
  EXPECT_EQ(qualifiedName(demangle("_ZN2ns5scaleIfEEvPT_")), "ns::scale<float>");
}

StackFrame frame(const char *function, const char *file = "", const char *module = "/app") {
  return {function, file, *file != '\0' ? 7 : 0, module, 0x10};
}

Lines functions(const std::vector<StackFrame> &frames) {
  Lines names;
  for (const StackFrame &each : frames)
    names.push_back(each.function);
  return names;
}

TEST(Stack, StartsAtTheLaunchAndEndsAtMain) {
  const std::vector frames = {frame("hook", "", "/lib/libdimcheck-rt.so.0"),
                              frame("", "", "/lib/libcuda.so.1"),
                              frame("libcudart_static_4d8b"),
                              frame("__cudaLaunchKernel"),
                              frame("operator()", "/cuda/include/cuda_runtime.h"),
                              frame("__device_stub__Z4fillPf(float*)", "stub.c"),
                              frame("void ns::fill<int>(float*)", "a.cu"),
                              frame("fill(int)", "a.cu"),
                              frame("body", "", "/lib/libdimcheck-rt.so.0"),
                              frame("main", "a.cu"),
                              frame("_start")};
  EXPECT_EQ(functions(trimToProgram(frames, "void ns::fill<int>(float*)")),
            (Lines{"fill(int)", "body", "main"}));
}

TEST(Stack, KeepsTheNamelessFramesOfAStrippedProgram) {
  const std::vector frames = {frame("cuLaunchKernel", "", "/lib/libcuda.so.1"), frame(""),
                              frame("")};
  EXPECT_EQ(trimToProgram(frames, "k").size(), 2U);
}

TEST(Stack, ReadsPythonsTraceback) {
  const auto frames = parsePythonTraceback("Stack (most recent call first):\n"
                                           "  File \"/a in b.py\", line 12 in step\n  ...\n");
  ASSERT_EQ(frames.size(), 1U);
  EXPECT_EQ(concat(frames[0].function, '|', frames[0].file, '|', frames[0].line),
            "step|/a in b.py|12");
}

TEST(Text, GivesAllThatIsNeededToActOnAFinding) {
  const Finding finding = makeFinding({Kind::UnusedAxis,
                                       "is wrong",
                                       {"k(int)", {4}, {16, 16}, 64, true},
                                       "threadIdx.x",
                                       {frame("run()", "a.cu"), frame("")},
                                       "Mend it."});
  EXPECT_EQ(finding.report,
            concat("==", getpid(), "==ERROR: dimcheck: unused-axis: 'k' is wrong\n",
                   "  kernel: k(int)\n"
                   "  launch: grid (4, 1, 1), block (16, 16, 1), 64 shared bytes, in a graph\n"
                   "  reads:  threadIdx.x\n"
                   "    #0 run() a.cu:7\n"
                   "    #1 (/app+0x10)\n"
                   "  Mend it.\n"
                   "  If this is deliberate, add this line to a file and set "
                   "DIMCHECK_OPTIONS=suppressions=FILE:\n"
                   "    unused-axis:^k$\n"));
}

TEST(Text, TableAccountsForEveryLaunch) {
  Summary summary;
  summary.kernels = {{"k()", KernelStatus::Checked, "", {"threadIdx.x"}, 9, {{{2}, {32}, 0, 5}}}};
  const std::string table = kernelTable(summary);
  EXPECT_EQ(table.substr(table.find('\n') + 1), "  k() reads threadIdx.x\n"
                                                "           5  grid (2, 1, 1), block (32, 1, 1)\n"
                                                "           4  other shapes\n");
}

TEST(Json, KeepsTextAsText) {
  Summary summary;
  summary.kernels = {{"a\"b\\c\n", KernelStatus::Vendor, "", {}, 1, {}}};
  EXPECT_NE(jsonReport(summary).find(R"({"kernel": "a\"b\\c\u000a", "status": "vendor")"),
            std::string::npos);
}

} // namespace
} // namespace dimcheck::report
