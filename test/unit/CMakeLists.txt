# dimcheck_add_unit_test(NAME SOURCES file... [LIBRARIES target...])
# Builds the GoogleTest program test/unit/NAME, linked with LLVM, and registers it with CTest.
function(dimcheck_add_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/unit)
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} dimcheck-llvm-headers LLVM
                                        GTest::gmock_main)
  # Optimising GoogleTest's macros takes far longer than running them.
  target_compile_options(${name} PRIVATE -O0)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  # LLVM's libraries are not instrumented, so they never unpoison what its headers poison.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT ASAN_OPTIONS=allow_user_poisoning=0)
endfunction()

add_subdirectory(model)
if(TARGET dimcheck)
  add_subdirectory(dialect)
  add_subdirectory(tool)
endif()
