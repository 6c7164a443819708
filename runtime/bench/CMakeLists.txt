find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

add_executable(dimcheck-launch-workload workload.cu)
target_compile_options(dimcheck-launch-workload PRIVATE -O3)

add_custom_target(bench-launch USES_TERMINAL VERBATIM
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/compare.py
          $<TARGET_FILE:dimcheck-run> $<TARGET_FILE:dimcheck-launch-workload>)

add_executable(dimcheck-probe-workload probes.cu)
target_compile_options(dimcheck-probe-workload PRIVATE -O3)

add_custom_target(bench-probe USES_TERMINAL VERBATIM
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/probes.py
          $<TARGET_FILE:dimcheck-run> $<TARGET_FILE:dimcheck-probe-workload>)
