if(NOT CONFIG_SNUG)
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/SnugRuntime.cmake)
include(${snug_root}/cmake/SnugModel.cmake)

zephyr_library_named(snug_runtime)
zephyr_library_sources(${snug_sources})
zephyr_library_include_directories(${snug_root}/src)
zephyr_library_compile_options(${snug_compile_options})
zephyr_include_directories(${snug_root}/include)
if(CONFIG_SNUG_TFLM)
  zephyr_library_sources(${snug_root}/tflm/platform.c)
  zephyr_include_directories(${snug_root}/tflm)
endif()

# Zephyr links its libraries itself, so the target that snug_add_model links is empty.
add_library(snug::snug INTERFACE IMPORTED GLOBAL)

if(CONFIG_ARMV8_1_M_MVEI AND CONFIG_FPU)
  set(target cortex-m55)
elseif(CONFIG_CPU_CORTEX_M4 OR CONFIG_CPU_CORTEX_M7 OR CONFIG_ARMV8_M_DSP)
  set(target cortex-m4)
elseif(CONFIG_64BIT)
  set(target portable)
elseif(CONFIG_RISCV)
  set(target rv32)
elseif(CONFIG_XTENSA)
  set(target xtensa)
else()
  set(target cortex-m0) # the scalar kernels, for any 32-bit processor
endif()
set(SNUG_TARGET ${target} CACHE INTERNAL "The default TARGET of snug_add_model")
