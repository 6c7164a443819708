dimcheck_add_unit_test(tool-test SOURCES ReportTest.cpp RunTest.cpp UnusedCodeTest.cpp WorkersTest.cpp
                       LIBRARIES dimcheck-tool dimcheck-clang)
