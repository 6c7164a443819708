# Applies DIMCHECK_SANITIZE and DIMCHECK_FUZZ to all C++ in the project.

if(DIMCHECK_SANITIZE)
  set(sanitize_flags -fsanitize=${DIMCHECK_SANITIZE} -fno-sanitize-recover=all
                     -fno-omit-frame-pointer)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitize_flags}>")
  add_link_options("$<$<LINK_LANGUAGE:CXX>:-fsanitize=${DIMCHECK_SANITIZE}>")
endif()

if(DIMCHECK_FUZZ)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    message(FATAL_ERROR "DIMCHECK_FUZZ needs clang: set CMAKE_CXX_COMPILER to clang++")
  endif()
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fsanitize=fuzzer-no-link>)
  add_link_options($<$<LINK_LANGUAGE:CXX>:-fsanitize=fuzzer-no-link>)
endif()
