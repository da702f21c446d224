set(SNUG_TARGET cortex-m33)
set(SNUG_BOARD mps3-an547) # its Cortex-M55 runs the M33's instructions
set(processor_flags "-mcpu=cortex-m33 -mfloat-abi=hard")
include(${CMAKE_CURRENT_LIST_DIR}/cortex-m.cmake)
