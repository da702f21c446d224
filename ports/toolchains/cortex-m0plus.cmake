set(SNUG_TARGET cortex-m0plus)
set(SNUG_BOARD microbit) # its Cortex-M0 runs the M0+'s instructions
set(processor_flags "-mcpu=cortex-m0plus -mfloat-abi=soft")
set(machine_options -global nrf51-soc.flash-size=4194304 -global nrf51-soc.sram-size=4194304)
set(timed_core cortex-m0plus)
include(${CMAKE_CURRENT_LIST_DIR}/cortex-m.cmake)
