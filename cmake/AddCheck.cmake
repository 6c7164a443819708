# dimcheck_add_check(NAME [ALL] [PATHS file-or-folder...] [OPTIONS option...])
#
# Adds the target NAME, which runs dimcheck on the project's CUDA sources with the flags that they
# are built with, and fails on a finding. ALL makes it part of the default build. PATHS, the current
# source folder by default, selects the sources. Relative paths start at the current source folder.
function(dimcheck_add_check name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ALL" "" "PATHS;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "dimcheck_add_check: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "dimcheck_add_check needs a Ninja or Makefile generator: no other writes "
                        "a compile database.")
  endif()

  if(TARGET dimcheck::dimcheck)
    set(command dimcheck::dimcheck)
  else()
    find_program(DIMCHECK_EXECUTABLE dimcheck REQUIRED)
    set(command "${DIMCHECK_EXECUTABLE}")
  endif()
  if(NOT arg_PATHS)
    set(arg_PATHS "${CMAKE_CURRENT_SOURCE_DIR}")
  endif()
  set(all "")
  if(arg_ALL)
    set(all ALL)
  endif()
  add_custom_target(${name} ${all}
    COMMAND ${command} -p "${CMAKE_BINARY_DIR}" ${arg_OPTIONS} ${arg_PATHS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Checking CUDA launches"
    USES_TERMINAL VERBATIM)

  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
                 CALL _dimcheck_export_compile_commands "${CMAKE_SOURCE_DIR}")
endfunction()

# Puts every target in or below a folder in the compile database, wherever it was defined.
function(_dimcheck_export_compile_commands folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  set_property(TARGET ${targets} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  get_directory_property(subfolders DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    _dimcheck_export_compile_commands("${subfolder}")
  endforeach()
endfunction()
