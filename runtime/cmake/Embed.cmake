# Every architecture that this nvcc has, from sm_70.
execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} --list-gpu-code OUTPUT_VARIABLE listing)
string(REGEX MATCHALL "sm_([7-9][0-9]|[1-9][0-9][0-9])" dimcheck_architectures "${listing}")
list(SORT dimcheck_architectures COMPARE NATURAL)

# dimcheck_embed(TARGET NAME SOURCE [NVCC_FLAG...])
# Compiles SOURCE for every architecture, into the array dimcheckNAMEImage. The library
# loads it through the driver, and so needs neither the CUDA runtime nor a file beside it.
function(dimcheck_embed target name source)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${source})
  set(includes ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include
    $<TARGET_PROPERTY:SanitizerAPI::SanitizerAPI,INTERFACE_INCLUDE_DIRECTORIES>)
  list(TRANSFORM dimcheck_architectures REPLACE "sm_(.*)" "-gencode=arch=compute_\\1,code=sm_\\1"
    OUTPUT_VARIABLE targets)
  list(GET targets -1 newest)
  string(REPLACE sm_ compute_ ptx ${newest})
  add_custom_command(OUTPUT ${name}Image.cpp
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -std=c++17 -fatbin ${ARGN}
      ${targets} ${ptx} -Wno-deprecated-gpu-targets
      "$<$<BOOL:${CMAKE_CUDA_HOST_COMPILER}>:-ccbin=${CMAKE_CUDA_HOST_COMPILER}>"
      "$<$<BOOL:${DIMCHECK_WERROR}>:-Werror=all-warnings>" "-I$<JOIN:${includes},;-I>"
      -MD -MF ${name}.d -MT ${name}Image.cpp ${source} -o ${name}.fatbin
    COMMAND ${CUDAToolkit_BIN_DIR}/bin2c --type longlong --name dimcheck${name}Image ${name}.fatbin
      > ${name}Image.cpp
    BYPRODUCTS ${name}.fatbin
    DEPENDS ${source}
    DEPFILE ${name}.d
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}Image.cpp)
endfunction()
