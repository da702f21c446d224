# What the Cortex-M boards share.
set(CMAKE_SYSTEM_PROCESSOR arm)
set(SNUG_BOARD_FOLDER cortex-m)
set(SNUG_BOARD_LINK_OPTIONS --specs=rdimon.specs -nostartfiles)
set(compiler arm-none-eabi-gcc)
set(compiler_packages "gcc-arm-none-eabi and libnewlib-arm-none-eabi")
set(emulator_package qemu-system-arm)
set(emulator qemu-system-arm -icount shift=7,align=off,sleep=off ${machine_options})
include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)
