# The model and its analysis include no Clang header, so the unit tests can link them alone.
file(GLOB_RECURSE model_sources CONFIGURE_DEPENDS ../model/*.cpp ../analysis/*.cpp)
add_library(dimcheck-model OBJECT ${model_sources})
target_link_libraries(dimcheck-model PUBLIC dimcheck-llvm-headers)

file(GLOB_RECURSE check_sources CONFIGURE_DEPENDS ../extract/*.cpp *.cpp)
add_library(dimcheck-checks OBJECT ${check_sources})
dimcheck_use_clang(dimcheck-checks)
target_sources(dimcheck-checks INTERFACE $<TARGET_OBJECTS:dimcheck-model>)
