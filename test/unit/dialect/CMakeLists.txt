dimcheck_add_unit_test(dialect-test SOURCES DialectTest.cpp
                       LIBRARIES dimcheck-commands dimcheck-dialect clang-cpp)
