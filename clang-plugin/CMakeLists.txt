# Installed programs still have to find an LLVM that is outside the system's library path.
if(NOT DIMCHECK_WHEEL)
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
endif()
# CMake would pad the build tree's path with an empty entry, which means the working folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

add_subdirectory(dialect)
add_subdirectory(checks)

# A clang-tidy that lacks one of the plugin's symbols skips the plugin and exits 0. With weak
# references to LLVM it loads, so that VersionGuard.cpp can stop it.
add_library(dimcheck-tidy-objects STATIC)
target_link_libraries(dimcheck-tidy-objects PRIVATE dimcheck-checks dimcheck-dialect)
set(llvm_symbols _ZN5clang* _ZNK5clang* _ZT?N5clang* _ZN4llvm* _ZNK4llvm* _ZT?N4llvm*)
list(TRANSFORM llvm_symbols PREPEND --weaken-symbol=)
add_custom_command(TARGET dimcheck-tidy-objects POST_BUILD VERBATIM
  COMMAND ${CMAKE_OBJCOPY} --wildcard ${llvm_symbols} $<TARGET_FILE:dimcheck-tidy-objects>)

add_library(dimcheck-tidy MODULE VersionGuard.cpp)
target_link_libraries(dimcheck-tidy PRIVATE
  dimcheck-llvm-headers $<LINK_LIBRARY:WHOLE_ARCHIVE,dimcheck-tidy-objects>)
set_target_properties(dimcheck-tidy PROPERTIES EXPORT_NAME tidy)
install(TARGETS dimcheck-tidy EXPORT dimcheck-tools DESTINATION ${CMAKE_INSTALL_LIBDIR})

# The programs embed Clang, and so need only the newest version.
if(LLVM_VERSION_MAJOR GREATER_EQUAL 22)
  add_subdirectory(dialect/recovery)
  add_subdirectory(tool)
  add_subdirectory(clangd)
endif()
