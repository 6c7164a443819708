# A disabled DIMCHECK_VISIT must leave the generated code as it is without the macro.
function(compile result)
  execute_process(COMMAND ${NVCC} -std=c++17 -ptx -I${INCLUDE} ${ARGN}
      ${CMAKE_CURRENT_LIST_DIR}/DisabledProbe.cu -o /dev/stdout
    OUTPUT_VARIABLE ptx COMMAND_ERROR_IS_FATAL ANY)
  set(${result} "${ptx}" PARENT_SCOPE)
endfunction()

compile(plain -DWITHOUT_PROBES -w)
compile(disabled -Werror=all-warnings)
compile(enabled -Werror=all-warnings -DDIMCHECK_ENABLED=1)
if(NOT disabled STREQUAL plain)
  message(FATAL_ERROR "disabled probes changed the code:\n${disabled}\ninstead of:\n${plain}")
endif()
if(NOT enabled MATCHES "fileProbe")
  message(FATAL_ERROR "enabled probes generated no code")
endif()
