find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

# Runs FILE [CLASS] with Python. The ENV entries tell it where things were built.
function(dimcheck_python_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "RUN;ENV")
  add_test(NAME runtime.${name} COMMAND Python3::Interpreter -B ${arg_RUN}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  list(APPEND arg_ENV RUN=$<TARGET_FILE:dimcheck-run> LIBRARY=$<TARGET_FILE:dimcheck-rt>)
  list(TRANSFORM arg_ENV PREPEND TEST_)
  set_tests_properties(runtime.${name} PROPERTIES
    ENVIRONMENT "${arg_ENV}" LABELS ${arg_LABEL} SKIP_RETURN_CODE 77)
  # The probe passes over a launch while the GPU is busy.
  if(arg_LABEL STREQUAL "gpu")
    set_tests_properties(runtime.${name} PROPERTIES RESOURCE_LOCK gpu)
  endif()
endfunction()

add_subdirectory(unit)
add_subdirectory(probe)

# On a fake driver, which has a folder to itself so that nothing else finds it.
add_library(dimcheck-fake-driver SHARED fake/Driver.cpp)
target_include_directories(dimcheck-fake-driver SYSTEM PUBLIC
  $<TARGET_PROPERTY:SanitizerAPI::SanitizerAPI,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(dimcheck-fake-driver PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(dimcheck-fake-driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
  CXX_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/fake)

foreach(program IN ITEMS unlinked linked interface)
  add_executable(dimcheck-fake-${program} fake/Program.cpp)
  target_compile_options(dimcheck-fake-${program} PRIVATE -g -O0)
  target_link_options(dimcheck-fake-${program} PRIVATE LINKER:--as-needed)
  target_link_libraries(dimcheck-fake-${program} PRIVATE dimcheck-fake-driver)
endforeach()
target_link_libraries(dimcheck-fake-linked PRIVATE dimcheck::runtime)
target_link_libraries(dimcheck-fake-interface PRIVATE dimcheck::runtime)
target_compile_definitions(dimcheck-fake-interface PRIVATE USE_INTERFACE)

# The pytest plugin's tests take pytest from here if Python lacks it.
set(packages ${CMAKE_CURRENT_BINARY_DIR}/packages)

foreach(class IN ITEMS Pytest Linked Interface Run Package)
  dimcheck_python_test(process.${class} LABEL runtime-process RUN test_process.py ${class} ENV
    UNLINKED=$<TARGET_FILE:dimcheck-fake-unlinked>
    LINKED=$<TARGET_FILE:dimcheck-fake-linked>
    INTERFACE=$<TARGET_FILE:dimcheck-fake-interface>
    DRIVER=$<TARGET_FILE:dimcheck-fake-driver>
    CUBIN=${CMAKE_CURRENT_BINARY_DIR}/unit/sm_90.cubin
    CMAKE=${CMAKE_COMMAND}
    PACKAGES=${packages}
    BUILD=${PROJECT_BINARY_DIR})
endforeach()

foreach(class IN ITEMS Oldest Newest)
  dimcheck_python_test(toolkit.${class} LABEL runtime-toolkit RUN test_toolkits.py ${class} ENV
    CXX=${CMAKE_CXX_COMPILER}
    NVCC=${CMAKE_CUDA_COMPILER}
    PACKAGES=${packages})
endforeach()

# On a GPU: the same scenarios, built in two very different ways.
foreach(build IN ITEMS optimized debug)
  add_executable(dimcheck-scenarios-${build} gpu/scenarios.cu)
  target_include_directories(dimcheck-scenarios-${build} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(dimcheck-scenarios-${build} PRIVATE
    dimcheck::runtime Threads::Threads ${CMAKE_DL_LIBS})
endforeach()
target_compile_options(dimcheck-scenarios-optimized PRIVATE -g -O3)
target_compile_options(dimcheck-scenarios-debug PRIVATE -g -G --default-stream=per-thread)
set_target_properties(dimcheck-scenarios-debug PROPERTIES CUDA_RUNTIME_LIBRARY Shared
  BUILD_RPATH ${CUDAToolkit_LIBRARY_DIR})

foreach(class IN ITEMS Optimized Debug Load Laplace Libraries Python OtherTools)
  dimcheck_python_test(gpu.${class} LABEL gpu RUN test_gpu.py ${class} ENV
    OPTIMIZED=$<TARGET_FILE:dimcheck-scenarios-optimized>
    DEBUG=$<TARGET_FILE:dimcheck-scenarios-debug>
    NVCC=${CMAKE_CUDA_COMPILER}
    CUDA_LIBRARIES=${CUDAToolkit_LIBRARY_DIR})
endforeach()

foreach(class IN ITEMS Optimized Debug Separate Python)
  dimcheck_python_test(probe.${class} LABEL gpu RUN test_probe.py ${class} ENV
    SCENARIOS=$<TARGET_FILE:dimcheck-scenarios-optimized>
    OPTIMIZED=$<TARGET_FILE:dimcheck-probe-optimized>
    DEBUG=$<TARGET_FILE:dimcheck-probe-debug>
    SEPARATE=$<TARGET_FILE:dimcheck-probe-separate>)
endforeach()
