add_subdirectory(dialect)
add_subdirectory(checks)

add_library(dimcheck-tidy MODULE)
target_link_libraries(dimcheck-tidy PRIVATE dimcheck-checks)
if(TARGET dimcheck-dialect)
  target_link_libraries(dimcheck-tidy PRIVATE dimcheck-dialect)
endif()
