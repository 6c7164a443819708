foreach(build IN ITEMS optimized debug)
  add_executable(dimcheck-probe-${build} Grids.cu Hazards.cu Main.cu)
  target_include_directories(dimcheck-probe-${build} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(dimcheck-probe-${build} PRIVATE dimcheck::runtime ${CMAKE_DL_LIBS})
endforeach()
target_compile_options(dimcheck-probe-optimized PRIVATE -g -O3 -Xcompiler=-fno-optimize-sibling-calls)
target_compile_options(dimcheck-probe-debug PRIVATE -g -G --default-stream=per-thread
  -Xcompiler=-fno-optimize-sibling-calls -Xptxas=-suppress-stack-size-warning)

add_executable(dimcheck-probe-separate Child.cu Main.cu)
target_link_libraries(dimcheck-probe-separate PRIVATE dimcheck::runtime)
set_target_properties(dimcheck-probe-separate PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
