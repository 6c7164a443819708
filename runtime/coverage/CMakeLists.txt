# Everything that needs no CUDA, and so is tested without a GPU.
add_library(dimcheck-coverage-core STATIC
  Causes.cpp Layout.cpp Map.cpp Regions.cpp Report.cpp Svg.cpp)
target_include_directories(dimcheck-coverage-core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(dimcheck-coverage-core PUBLIC dimcheck-headers)

# Compiles device/NAME.cu for every architecture, into the array dimcheckNAMEImage. The library
# loads it through the driver, and so needs neither the CUDA runtime nor a file beside it.
function(embed_device_code name)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/device/${name}.cu)
  set(includes ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include
    $<TARGET_PROPERTY:SanitizerAPI::SanitizerAPI,INTERFACE_INCLUDE_DIRECTORIES>)
  add_custom_command(OUTPUT ${name}Image.cpp
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -std=c++17 -arch=all -fatbin ${ARGN}
      "$<$<BOOL:${CMAKE_CUDA_HOST_COMPILER}>:-ccbin=${CMAKE_CUDA_HOST_COMPILER}>"
      "$<$<BOOL:${DIMCHECK_WERROR}>:-Werror=all-warnings>" "-I$<JOIN:${includes},;-I>"
      -MD -MF ${name}.d -MT ${name}Image.cpp ${source} -o ${name}.fatbin
    COMMAND ${CUDAToolkit_BIN_DIR}/bin2c --type longlong --name dimcheck${name}Image ${name}.fatbin
      > ${name}Image.cpp
    BYPRODUCTS ${name}.fatbin
    DEPENDS ${source}
    DEPFILE ${name}.d
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(dimcheck-coverage PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}Image.cpp)
endfunction()

add_library(dimcheck-coverage OBJECT
  CountVisits.cpp Coverage.cpp Gpu.cpp LaunchLog.cpp Reduction.cpp TraceWrites.cpp Tracer.cpp
  Workspace.cpp)
embed_device_code(Patch --compile-as-tools-patch)
embed_device_code(Reduce)
target_link_libraries(dimcheck-coverage
  PRIVATE dimcheck-coverage-core dimcheck-rt-core SanitizerAPI::SanitizerAPI CUDA::toolkit)
target_link_libraries(dimcheck-rt PRIVATE dimcheck-coverage dimcheck-coverage-core)

set(listener dimcheck/detail/gtest_listener.cpp)
target_sources(dimcheck-gtest INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/${listener}>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/${listener}>)

if(DIMCHECK_BUILD_TESTS)
  add_subdirectory(../test/coverage test)
endif()
