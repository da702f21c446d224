# A board's toolchain file sets SNUG_BOARD (the emulator's machine), SNUG_TARGET (as `snug --target` names it),
# SNUG_BOARD_FOLDER (under ports/), SNUG_BOARD_LINK_OPTIONS, compiler, processor_flags and emulator, and then includes this.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER ${compiler})
set(CMAKE_C_FLAGS_INIT ${processor_flags})
set(CMAKE_ASM_FLAGS_INIT ${processor_flags})
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_CROSSCOMPILING_EMULATOR ${emulator} -M ${SNUG_BOARD} -display none -serial none -monitor none
  -chardev stdio,id=console -semihosting-config enable=on,target=native,chardev=console -kernel)
