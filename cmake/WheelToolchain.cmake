# Before project(): installs the toolchain for the wheel from conda-forge, and selects it. Its
# sysroot has glibc 2.28, and its Clang has static libraries, whatever the machine has.

if(NOT CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "dimcheck runs on Linux only.")
endif()
cmake_host_system_information(RESULT processor QUERY OS_PLATFORM)
if(NOT processor STREQUAL "x86_64")
  message(FATAL_ERROR "The wheel is for x86-64. On ${processor}, build with CMake: see "
                      "docs/install.md.")
endif()

# conda-forge has no libbacktrace, so the runtime takes it from the machine's GCC.
if(DIMCHECK_BUILD_RUNTIME)
  execute_process(COMMAND gcc -print-file-name=libbacktrace.a
                  OUTPUT_VARIABLE backtrace OUTPUT_STRIP_TRAILING_WHITESPACE)
  cmake_path(GET backtrace PARENT_PATH gcc_dir)
  if(EXISTS "${gcc_dir}/include/backtrace.h")
    set(LibBacktrace_LIBRARY "${backtrace}" CACHE FILEPATH "")
    set(LibBacktrace_HEADER "${gcc_dir}/include/backtrace.h" CACHE FILEPATH "")
  elseif(NOT LibBacktrace_LIBRARY)
    message(WARNING "The GPU runtime is left out: it needs libbacktrace, which comes with GCC on "
                    "Debian and Ubuntu.")
    set(DIMCHECK_BUILD_RUNTIME OFF CACHE BOOL "" FORCE)
  endif()
endif()

file(STRINGS ${CMAKE_CURRENT_SOURCE_DIR}/packaging/toolchain.txt packages)
if(DIMCHECK_BUILD_RUNTIME)
  # The version of the Sanitizer API is also in pyproject.toml.
  list(APPEND packages cuda-nvcc-impl=13.1 cuda-driver-dev=13.1 cuda-sanitizer-api=13.1)
endif()
set(toolchain ${CMAKE_BINARY_DIR}/toolchain)
execute_process(COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/scripts/conda_forge.py
                        ${toolchain} ${packages}
                COMMAND_ERROR_IS_FATAL ANY)

set(sysroot ${toolchain}/x86_64-conda-linux-gnu/sysroot)
# Without its configuration file, which would put the toolchain in each program's library path.
set(flags "--no-default-config --sysroot=\"${sysroot}\"")
set(CMAKE_C_COMPILER ${toolchain}/bin/clang CACHE FILEPATH "")
set(CMAKE_CXX_COMPILER ${toolchain}/bin/clang++ CACHE FILEPATH "")
set(CMAKE_C_FLAGS "${flags}" CACHE STRING "")
set(CMAKE_CXX_FLAGS "${flags}" CACHE STRING "")
foreach(kind IN ITEMS EXE SHARED)
  set(CMAKE_${kind}_LINKER_FLAGS
      "-fuse-ld=lld -static-libstdc++ -static-libgcc -pthread -Wl,--gc-sections,--icf=all"
      CACHE STRING "")
endforeach()
set(CMAKE_PREFIX_PATH ${toolchain})
set(CMAKE_LIBRARY_PATH ${sysroot}/usr/lib64)

set(CUDAToolkit_ROOT ${toolchain})
set(CMAKE_CUDA_COMPILER ${toolchain}/bin/nvcc CACHE FILEPATH "")
set(CMAKE_CUDA_HOST_COMPILER ${toolchain}/bin/x86_64-conda-linux-gnu-g++ CACHE FILEPATH "")
set(DIMCHECK_SANITIZER_API_DIR ${toolchain}/compute-sanitizer CACHE PATH "")
