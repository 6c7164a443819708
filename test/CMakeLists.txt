find_program(DIMCHECK_LIT NAMES lit-22 lit lit.py
             HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/build/utils/lit)
find_package(GTest CONFIG QUIET)
if(NOT DIMCHECK_LIT OR NOT TARGET GTest::gmock_main)
  message(WARNING "The tests need lit, GoogleTest and GoogleMock, and are left out. './dev test' "
                  "installs them; -DDIMCHECK_BUILD_TESTS=OFF silences this warning.")
  return()
endif()
set_directory_properties(PROPERTIES LABELS plugin)
cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH cuda_root)

# Stock clang-tidy has no sanitizer runtime, so an instrumented plugin needs one preloaded.
if(DIMCHECK_SANITIZE)
  set(library libasan.so)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    set(library libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so)
  endif()
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${library}
                  OUTPUT_VARIABLE sanitizer_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${DIMCHECK_LIT} -sv --no-progress-bar --show-unsupported
                          ${CMAKE_CURRENT_BINARY_DIR})

add_library(lint-scope MODULE EXCLUDE_FROM_ALL ../scripts/LintScope.cpp)
dimcheck_use_clang(lint-scope)

add_subdirectory(unit)
if(DIMCHECK_FUZZ)
  add_subdirectory(fuzz)
endif()
