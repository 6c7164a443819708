# The GPU runtime. It builds alone, with the CUDA toolkit and no LLVM.
cmake_minimum_required(VERSION 3.25)
project(dimcheck-runtime VERSION 0.1.0 LANGUAGES CXX CUDA)

option(DIMCHECK_BUILD_TESTS "Build dimcheck's tests and benchmarks" OFF)
option(DIMCHECK_WERROR "Treat warnings in dimcheck's code as errors" OFF)
option(DIMCHECK_FUZZ "Build the libFuzzer targets (needs clang)" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
# nvcc 12 defaults to sm_52, whose machine code dimcheck does not read.
list(FILTER CMAKE_CUDA_ARCHITECTURES EXCLUDE REGEX "^[0-6][0-9](-|$)")
if(CMAKE_CUDA_ARCHITECTURES STREQUAL "")
  set(CMAKE_CUDA_ARCHITECTURES 75)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>")
if(DIMCHECK_WERROR)
  set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
endif()

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(GNUInstallDirs)
find_package(Threads REQUIRED)
find_package(CUDAToolkit 12.4 REQUIRED)
# In a conda environment CMake finds a link to nvcc, through which nvcc cannot find its own parts.
file(REAL_PATH ${CUDAToolkit_NVCC_EXECUTABLE} CUDAToolkit_NVCC_EXECUTABLE)
cmake_path(GET CUDAToolkit_NVCC_EXECUTABLE PARENT_PATH CUDAToolkit_BIN_DIR)
find_package(SanitizerAPI REQUIRED)
find_package(LibBacktrace REQUIRED)
include(cmake/Embed.cmake)

add_library(dimcheck-headers INTERFACE)
target_include_directories(dimcheck-headers INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(dimcheck-headers INTERFACE cxx_std_17)

# Everything that needs no CUDA, and so is tested without a GPU.
add_library(dimcheck-rt-core STATIC
  hook/OtherTools.cpp
  launch/AxisRules.cpp
  launch/Checker.cpp
  launch/Cubin.cpp
  launch/Elf.cpp
  launch/Kernels.cpp
  launch/LimitRules.cpp
  launch/Sass.cpp
  launch/Vendor.cpp
  probe/Launch.cpp
  probe/Prober.cpp
  probe/Search.cpp
  probe/Suspect.cpp
  probe/replica/Assembler.cpp
  probe/replica/Attributes.cpp
  probe/replica/Replica.cpp
  probe/replica/Rewrite.cpp
  probe/replica/Treatment.cpp
  report/Demangle.cpp
  report/Json.cpp
  report/Ledger.cpp
  report/Log.cpp
  report/Options.cpp
  report/PythonStack.cpp
  report/Stack.cpp
  report/Suppressions.cpp
  report/Symbols.cpp
  report/Text.cpp
  session/Session.cpp
  session/Settings.cpp)
target_include_directories(dimcheck-rt-core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(dimcheck-rt-core
  PUBLIC dimcheck-headers Threads::Threads ${CMAKE_DL_LIBS}
  PRIVATE LibBacktrace::LibBacktrace)

# It never links libcuda, so a program still starts on a machine with no driver.
add_library(dimcheck-rt SHARED
  hook/DriverCalls.cpp
  hook/LimitQuery.cpp
  hook/RuntimeCalls.cpp
  hook/Subscriber.cpp
  probe/cuda/Catalogue.cpp
  probe/cuda/GpuMachine.cpp
  probe/cuda/Idle.cpp
  probe/cuda/Interceptor.cpp
  probe/cuda/Readable.cpp
  probe/cuda/Station.cpp
  session/Api.cpp
  session/Lifetime.cpp)
dimcheck_embed(dimcheck-rt ProbePatch probe/device/Patch.cu --compile-as-tools-patch)
target_link_libraries(dimcheck-rt
  PUBLIC dimcheck-headers
  PRIVATE dimcheck-rt-core SanitizerAPI::SanitizerAPI)
target_compile_definitions(dimcheck-rt INTERFACE DIMCHECK_ENABLED=1)
set_property(SOURCE session/Lifetime.cpp PROPERTY COMPILE_DEFINITIONS
  DIMCHECK_SONAME="$<TARGET_SONAME_FILE_NAME:dimcheck-rt>")
target_link_options(dimcheck-rt
  # nodelete: the driver and exit() keep pointers into the library.
  PRIVATE LINKER:-z,nodelete LINKER:--exclude-libs,ALL LINKER:--enable-new-dtags
  # A program that calls nothing in the library would lose it to --as-needed.
  INTERFACE "$<HOST_LINK:LINKER:SHELL:--push-state --no-as-needed \
'$<TARGET_FILE:dimcheck::runtime>' --pop-state>")
cmake_path(GET SanitizerAPI_LIBRARY PARENT_PATH sanitizer_api_dir)
# A linker with a sysroot, such as conda's, does not follow the library's own search path.
target_link_options(dimcheck-rt INTERFACE "$<HOST_LINK:LINKER:-rpath-link=${sanitizer_api_dir}>")
set_target_properties(dimcheck-rt PROPERTIES
  SOVERSION ${PROJECT_VERSION_MAJOR}
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH "$ORIGIN;${sanitizer_api_dir};/usr/local/cuda/compute-sanitizer")

# Inside a user's debug build, which is where it lives, the checker must still be fast.
foreach(target IN ITEMS dimcheck-rt-core dimcheck-rt)
  target_compile_options(${target} PRIVATE
    $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<OR:$<CONFIG:Debug>,$<CONFIG:>>>:-O2>)
endforeach()

add_executable(dimcheck-run run/Child.cpp run/Main.cpp)
target_link_libraries(dimcheck-run PRIVATE dimcheck-rt-core)
add_dependencies(dimcheck-run dimcheck-rt)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(dimcheck-run PRIVATE
  DIMCHECK_VERSION="${PROJECT_VERSION}"
  DIMCHECK_INSTALLED_LIBRARY="${bin_to_lib}/$<TARGET_FILE_NAME:dimcheck-rt>"
  DIMCHECK_BUILT_LIBRARY="$<PATH:RELATIVE_PATH,$<TARGET_FILE:dimcheck-rt>,$<TARGET_FILE_DIR:dimcheck-run>>")

# GoogleMock is the user's own, whether their project finds it or builds it.
add_library(dimcheck-gtest INTERFACE)
target_link_libraries(dimcheck-gtest INTERFACE dimcheck-rt $<TARGET_NAME_IF_EXISTS:GTest::gmock>)

set_target_properties(dimcheck-headers PROPERTIES EXPORT_NAME headers)
set_target_properties(dimcheck-rt PROPERTIES EXPORT_NAME runtime)
set_target_properties(dimcheck-gtest PROPERTIES EXPORT_NAME gtest)
set_target_properties(dimcheck-run PROPERTIES EXPORT_NAME run)
add_executable(dimcheck::run ALIAS dimcheck-run)
add_library(dimcheck::headers ALIAS dimcheck-headers)
add_library(dimcheck::runtime ALIAS dimcheck-rt)
add_library(dimcheck::gtest ALIAS dimcheck-gtest)

if(DIMCHECK_BUILD_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  include(GoogleTest)
  add_subdirectory(test)
  add_subdirectory(bench)
endif()

if(DIMCHECK_FUZZ)
  add_subdirectory(fuzz)
endif()

add_subdirectory(coverage)
include(cmake/Install.cmake)
