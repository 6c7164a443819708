# Finds libbacktrace, which comes with GCC, and defines the target LibBacktrace::LibBacktrace.

# A compiler from conda-forge has none, but can use that of the machine's GCC.
foreach(_compiler IN ITEMS ${CMAKE_CXX_COMPILER} gcc)
  execute_process(COMMAND ${_compiler} -print-file-name=libbacktrace.a
    OUTPUT_VARIABLE _gcc_copy OUTPUT_STRIP_TRAILING_WHITESPACE)
  cmake_path(GET _gcc_copy PARENT_PATH _gcc_dir)
  if(_gcc_dir)
    break()
  endif()
endforeach()

find_library(LibBacktrace_LIBRARY NAMES libbacktrace.a backtrace HINTS ${_gcc_dir})
find_file(LibBacktrace_HEADER backtrace.h HINTS ${_gcc_dir}/include)
mark_as_advanced(LibBacktrace_LIBRARY LibBacktrace_HEADER)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibBacktrace
  REQUIRED_VARS LibBacktrace_LIBRARY LibBacktrace_HEADER
  REASON_FAILURE_MESSAGE "Debian and Ubuntu ship libbacktrace with g++. Elsewhere, install it or \
set LibBacktrace_LIBRARY and LibBacktrace_HEADER.")

if(LibBacktrace_FOUND AND NOT TARGET LibBacktrace::LibBacktrace)
  # The header lies among GCC's intrinsics, which another compiler must not see.
  set(_include_dir ${CMAKE_CURRENT_BINARY_DIR}/libbacktrace)
  configure_file(${LibBacktrace_HEADER} ${_include_dir}/backtrace.h COPYONLY)
  add_library(LibBacktrace::LibBacktrace UNKNOWN IMPORTED)
  set_target_properties(LibBacktrace::LibBacktrace PROPERTIES
    IMPORTED_LOCATION "${LibBacktrace_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${_include_dir}")
endif()
