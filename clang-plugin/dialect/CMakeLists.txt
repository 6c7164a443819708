# Part of the plugin, so it links nothing and builds with every supported LLVM.
add_library(dimcheck-dialect OBJECT Chevrons.cpp HostBranches.cpp Preprocessing.cpp)
target_link_libraries(dimcheck-dialect PUBLIC dimcheck-llvm-headers)

# For the programs that make their own compile commands.
add_library(dimcheck-commands OBJECT EXCLUDE_FROM_ALL
            BuildFlags.cpp ClangCommand.cpp DefaultChecks.cpp HostCompiler.cpp Installation.cpp
            PythonEnvironment.cpp Toolkit.cpp)
set_property(SOURCE Installation.cpp PROPERTY COMPILE_DEFINITIONS
             DIMCHECK_RESOURCE_DIR="${DIMCHECK_RESOURCE_DIR}")
target_link_libraries(dimcheck-commands PUBLIC dimcheck-llvm-headers)

# Those programs look for these headers relative to themselves, in the build tree too.
file(GLOB_RECURSE support_headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/*)
foreach(header IN LISTS support_headers)
  configure_file(${header} ${PROJECT_BINARY_DIR}/share/dimcheck/${header} COPYONLY)
endforeach()

# Each header of PyTorch or GLM that the built-in declarations cover leads to all of them.
foreach(name Torch Glm)
  string(TOLOWER ${name} library)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}Headers.txt)
  file(STRINGS ${name}Headers.txt headers)
  foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/share/dimcheck/include/${library}/${header}
         CONTENT "#include <dimcheck/${library}.h>\n")
  endforeach()
endforeach()

# The same for CUB, Thrust, libcu++ and cooperative groups.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS LibraryHeaders.txt)
file(STRINGS LibraryHeaders.txt library_headers)
foreach(header IN LISTS library_headers)
  string(REGEX MATCH "^[a-z_]+" library ${header})
  set(content "#include <dimcheck/${library}.h>\n")
  if(header MATCHES "^cuda/std/(.+)")
    string(APPEND content "#include <${CMAKE_MATCH_1}>\n")
  elseif(header STREQUAL "thrust/complex.h")
    string(APPEND content "#include <dimcheck/thrust_complex.h>\n")
  endif()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/share/dimcheck/include/libraries/${header}
       CONTENT "${content}")
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/dimcheck/include DESTINATION share/dimcheck)
