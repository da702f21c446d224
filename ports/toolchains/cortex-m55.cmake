set(SNUG_TARGET cortex-m55)
set(SNUG_BOARD mps3-an547)
set(processor_flags "-mcpu=cortex-m55 -mfloat-abi=hard")
include(${CMAKE_CURRENT_LIST_DIR}/cortex-m.cmake)
