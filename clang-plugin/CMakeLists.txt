find_package(Clang 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

# What every source file here compiles with.
add_library(dimcheck-llvm-headers INTERFACE)
target_include_directories(dimcheck-llvm-headers INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(dimcheck-llvm-headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(dimcheck-llvm-headers INTERFACE -Wall -Wextra -fno-exceptions)

add_subdirectory(checks)
