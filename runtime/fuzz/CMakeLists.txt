# Each target compiles its parser itself, so that the library stays free of instrumentation.
function(dimcheck_add_runtime_fuzzer name)
  add_executable(dimcheck-fuzz-${name} ${ARGN})
  target_include_directories(dimcheck-fuzz-${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(dimcheck-fuzz-${name} PRIVATE dimcheck-headers)
  set(flags -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(dimcheck-fuzz-${name} PRIVATE ${flags})
  target_link_options(dimcheck-fuzz-${name} PRIVATE ${flags})
endfunction()

dimcheck_add_runtime_fuzzer(cubin
  CubinFuzzer.cpp ../launch/Cubin.cpp ../launch/Elf.cpp ../launch/Sass.cpp
  ../probe/replica/Assembler.cpp ../probe/replica/Attributes.cpp ../probe/replica/Replica.cpp
  ../probe/replica/Rewrite.cpp ../probe/replica/Treatment.cpp)
dimcheck_add_runtime_fuzzer(options OptionsFuzzer.cpp ../report/Options.cpp)
dimcheck_add_runtime_fuzzer(suppressions
  SuppressionsFuzzer.cpp ../report/Demangle.cpp ../report/Suppressions.cpp)
