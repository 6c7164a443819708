# find_package(dimcheck [COMPONENTS runtime tools])
#   runtime  dimcheck::runtime, dimcheck::gtest, dimcheck::headers
#   tools    dimcheck::dimcheck, dimcheck::tidy, dimcheck_add_check()

foreach(_dimcheck_part IN ITEMS runtime tools)
  include("${CMAKE_CURRENT_LIST_DIR}/dimcheck-${_dimcheck_part}.cmake" OPTIONAL
          RESULT_VARIABLE dimcheck_${_dimcheck_part}_FOUND)
endforeach()
include("${CMAKE_CURRENT_LIST_DIR}/AddCheck.cmake" OPTIONAL)

foreach(_dimcheck_part IN LISTS dimcheck_FIND_COMPONENTS)
  if(dimcheck_FIND_REQUIRED_${_dimcheck_part} AND NOT dimcheck_${_dimcheck_part}_FOUND)
    set(dimcheck_FOUND FALSE)
    set(dimcheck_NOT_FOUND_MESSAGE "This installation has no component '${_dimcheck_part}'.")
  endif()
endforeach()
unset(_dimcheck_part)
