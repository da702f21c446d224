# Runs PROGRAM on the emulated board of the toolchain file TOOLCHAIN.
include(${TOOLCHAIN})
execute_process(COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} ${PROGRAM} INPUT_FILE /dev/null TIMEOUT 120
  COMMAND_ERROR_IS_FATAL ANY)
