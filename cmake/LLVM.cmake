# Finds the LLVM named by DIMCHECK_LLVM_VERSION, and defines how code compiles against it.

find_package(Clang ${DIMCHECK_LLVM_VERSION}.1 CONFIG QUIET
             HINTS /usr/lib/llvm-${DIMCHECK_LLVM_VERSION})
if(NOT Clang_FOUND OR NOT LLVM_VERSION_MAJOR EQUAL DIMCHECK_LLVM_VERSION)
  message(FATAL_ERROR
    "The development files of Clang ${DIMCHECK_LLVM_VERSION} were not found. Run './dev build' to "
    "install them, or name their prefix in CMAKE_PREFIX_PATH. Each LLVM version needs a build "
    "folder of its own. -DDIMCHECK_BUILD_PLUGIN=OFF builds the runtime alone, without LLVM.")
endif()
message(STATUS "Building for LLVM ${LLVM_PACKAGE_VERSION} in ${LLVM_INSTALL_PREFIX}")

# What every source file of clang-plugin/ and its tests compiles with. It links nothing, because
# the plugin takes its symbols from the clang-tidy that loads it.
add_library(dimcheck-llvm-headers INTERFACE)
target_include_directories(dimcheck-llvm-headers INTERFACE ${PROJECT_SOURCE_DIR}/clang-plugin)
target_include_directories(dimcheck-llvm-headers SYSTEM INTERFACE
                           ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
target_compile_options(dimcheck-llvm-headers INTERFACE
  -Wall -Wextra $<$<BOOL:${DIMCHECK_WERROR}>:-Werror>
  -fno-exceptions $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti> -fvisibility-inlines-hidden
  # In executables too, so that they can share the precompiled header.
  -fPIC
  # GCC reports these in LLVM's own code once it is inlined, although it is in system headers.
  "$<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull;-Wno-maybe-uninitialized>")

# What the programs that embed Clang link with: dimcheck-clang, or dimcheck-clang-static for the
# command. That starts in a fifth of the time, which is most of a run that the cache answers, and
# parses a tenth faster. The archives go by path, because Clang's targets lead to shared libraries.
add_library(dimcheck-clang INTERFACE)
add_library(dimcheck-clang-static INTERFACE)
file(GLOB archives ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a ${LLVM_LIBRARY_DIR}/libLLVM[A-Z]*.a)
set(static_clang -Wl,--start-group ${archives} -Wl,--end-group)
if(DIMCHECK_WHEEL)
  target_link_libraries(dimcheck-clang-static INTERFACE
    ${static_clang} ${LLVM_LIBRARY_DIR}/libz.a ${LLVM_LIBRARY_DIR}/libzstd.a rt dl m)
  target_link_libraries(dimcheck-clang INTERFACE dimcheck-clang-static)
  set(DIMCHECK_RESOURCE_DIR ../../share/dimcheck/clang) # From the program.
else()
  target_link_libraries(dimcheck-clang INTERFACE clang-cpp LLVM -pthread)
  set(DIMCHECK_RESOURCE_DIR ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR})
  if(LLVM_VERSION_MAJOR GREATER_EQUAL 22 AND NOT DIMCHECK_SANITIZE)
    # Distributions build LLVM with different libraries, and some ship no archives that link.
    list(APPEND static_clang -Wl,--gc-sections,--as-needed -pthread rt dl)
    foreach(name IN ITEMS libz.so.1 libzstd.so.1 libz3.so.4)
      find_library(DIMCHECK_${name} ${name} HINTS ${LLVM_LIBRARY_DIR})
      if(DIMCHECK_${name})
        list(APPEND static_clang ${DIMCHECK_${name}})
      endif()
    endforeach()
    include(CheckCXXSourceCompiles)
    block()
      set(CMAKE_REQUIRED_LIBRARIES ${static_clang})
      # This function needs most of Clang, and each of those libraries that Clang uses.
      check_cxx_source_compiles([[
        namespace clang { class CompilerInstance; }
        namespace clang::ento { void CreateAnalysisConsumer(CompilerInstance &); }
        int main() { clang::ento::CreateAnalysisConsumer(*(clang::CompilerInstance *)1); }
        ]] DIMCHECK_STATIC_CLANG)
    endblock()
  endif()
  if(DIMCHECK_STATIC_CLANG)
    target_link_libraries(dimcheck-clang-static INTERFACE ${static_clang})
  else()
    target_link_libraries(dimcheck-clang-static INTERFACE dimcheck-clang)
  endif()
endif()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled.cpp CONTENT "")
add_library(dimcheck-pch OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(dimcheck-pch PRIVATE dimcheck-llvm-headers)
target_precompile_headers(dimcheck-pch PRIVATE
  <clang-tidy/ClangTidyCheck.h>
  <clang-tidy/ClangTidyModule.h>
  <clang/AST/ASTContext.h>
  <clang/AST/Attr.h>
  <clang/AST/ExprCXX.h>
  <clang/AST/RecursiveASTVisitor.h>
  <clang/ASTMatchers/ASTMatchFinder.h>
  <clang/Frontend/CompilerInstance.h>
  <clang/Frontend/FrontendAction.h>
  <clang/Lex/Lexer.h>
  <clang/Lex/Preprocessor.h>
  <llvm/Support/FormatVariadic.h>
  <llvm/Support/JSON.h>)
# Lets ccache reuse the precompiled header.
target_compile_options(dimcheck-pch PRIVATE
                       "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")

# Compiles a target against Clang's headers, precompiled once for the whole project. The target may
# add definitions and include paths, but no option that changes the language or code generation.
function(dimcheck_use_clang target)
  target_link_libraries(${target} PUBLIC dimcheck-llvm-headers)
  target_precompile_headers(${target} REUSE_FROM dimcheck-pch)
endfunction()
