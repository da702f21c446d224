# What any build of the runtime needs: snug_root (which holds src/), snug_sources and snug_compile_options.
get_filename_component(snug_root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
if(CMAKE_SCRIPT_MODE_FILE) # ESP-IDF first reads a component as a script, which cannot watch a folder
  return()
endif()
file(GLOB_RECURSE snug_sources CONFIGURE_DEPENDS "${snug_root}/src/*.c" "${snug_root}/src/*.S")
# Compiled models need neither snug_load, nor the planner, nor the kernel test kit.
if(DEFINED SNUG_LOADER AND NOT SNUG_LOADER)
  string(REGEX REPLACE "[][+*?.^$()|]" "\\\\\\0" snug_root_pattern "${snug_root}")
  list(FILTER snug_sources INCLUDE REGEX
    "^${snug_root_pattern}/src/(base|memory|kernels|backends/[^/]+/kernels|runtime|sharing)/")
  list(FILTER snug_sources EXCLUDE REGEX "/load_shared[.]c$")
endif()
set(snug_compile_options -ffp-contract=off -ffunction-sections -fdata-sections)

# Defines snug_runtime and snug_tflm, with their aliases snug::snug and snug::tflm.
function(snug_add_runtime include_folder)
  add_library(snug_runtime STATIC ${ARGN} ${snug_sources})
  add_library(snug::snug ALIAS snug_runtime)
  set_target_properties(snug_runtime PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  target_include_directories(snug_runtime PRIVATE "${snug_root}/src" PUBLIC "$<BUILD_INTERFACE:${include_folder}>")
  target_compile_options(snug_runtime PRIVATE ${snug_compile_options})
  target_link_libraries(snug_runtime PUBLIC m)

  add_library(snug_tflm STATIC EXCLUDE_FROM_ALL "${snug_root}/tflm/platform.c")
  add_library(snug::tflm ALIAS snug_tflm)
  target_include_directories(snug_tflm PUBLIC "$<BUILD_INTERFACE:${snug_root}/tflm>")
  target_compile_options(snug_tflm PRIVATE ${snug_compile_options})
  target_link_libraries(snug_tflm PUBLIC snug_runtime)
  snug_assemble_with_c_flags()
endfunction()

# So both halves of a back end agree on the processor.
function(snug_assemble_with_c_flags)
  list(FILTER snug_sources INCLUDE REGEX "[.]S$")
  set_source_files_properties(${snug_sources} PROPERTIES LANGUAGE C COMPILE_OPTIONS "-xassembler-with-cpp")
endfunction()
