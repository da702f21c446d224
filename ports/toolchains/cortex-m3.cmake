set(SNUG_TARGET cortex-m3)
set(SNUG_BOARD mps2-an386)
set(emulated_machine mps2-an385) # the same board with a Cortex-M3
set(processor_flags "-mcpu=cortex-m3 -mfloat-abi=soft")
include(${CMAKE_CURRENT_LIST_DIR}/cortex-m.cmake)
