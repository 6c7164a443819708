foreach(build IN ITEMS optimized debug)
  add_executable(dimcheck-probe-${build} Grids.cu Hazards.cu SecondTries.cu Main.cu)
  target_include_directories(dimcheck-probe-${build} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(dimcheck-probe-${build} PRIVATE dimcheck::runtime ${CMAKE_DL_LIBS})
  target_compile_options(dimcheck-probe-${build} PRIVATE
    -g -Xcompiler=-fno-optimize-sibling-calls -Xptxas=-suppress-stack-size-warning)
endforeach()
target_compile_options(dimcheck-probe-optimized PRIVATE -O3)
target_compile_options(dimcheck-probe-debug PRIVATE -G --default-stream=per-thread)

add_executable(dimcheck-probe-separate Child.cu Main.cu)
target_link_libraries(dimcheck-probe-separate PRIVATE dimcheck::runtime)
set_target_properties(dimcheck-probe-separate PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
