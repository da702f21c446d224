set(SNUG_TARGET cortex-m7)
set(SNUG_BOARD mps2-an386) # whose memory map and timer this machine has too
set(emulated_machine mps2-an500)
set(processor_flags "-mcpu=cortex-m7 -mfloat-abi=hard")
include(${CMAKE_CURRENT_LIST_DIR}/cortex-m.cmake)
