# A board's toolchain file sets SNUG_BOARD (the port, and by default the emulated_machine), SNUG_TARGET (as
# `snug --target` names it), SNUG_BOARD_FOLDER (under ports/), SNUG_BOARD_LINK_OPTIONS, compiler, processor_flags, emulator
# and the Debian packages of both tools, and then includes this. `snug bench` is built from the same settings,
# and estimates cycles if timed_core names one of its timing models.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER ${compiler})
set(CMAKE_C_FLAGS_INIT ${processor_flags})
set(CMAKE_ASM_FLAGS_INIT ${processor_flags})
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
if(NOT DEFINED emulated_machine)
  set(emulated_machine ${SNUG_BOARD})
endif()
set(CMAKE_CROSSCOMPILING_EMULATOR ${emulator} -M ${emulated_machine} -display none -serial none -monitor none
  -chardev stdio,id=console -semihosting-config enable=on,target=native,chardev=console -kernel)
