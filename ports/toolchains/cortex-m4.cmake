set(SNUG_TARGET cortex-m4)
set(SNUG_BOARD mps2-an386)
set(processor_flags "-mcpu=cortex-m4 -mfloat-abi=hard")
include(${CMAKE_CURRENT_LIST_DIR}/cortex-m.cmake)
