find_package(PkgConfig REQUIRED)
pkg_check_modules(tool_libraries REQUIRED IMPORTED_TARGET jansson libexif sndfile soxr stb)

include(emit/sources.cmake)
embed_runtime_sources()
file(GLOB_RECURSE bench_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/ports/*.[ch] ${PROJECT_SOURCE_DIR}/ports/*.ld
  bench/firmware/* bench/plugin/*)
embed_sources(bench ${bench_sources})
include(bench/boards.cmake)
write_board_table()

file(GLOB tool_sources CONFIGURE_DEPENDS */*.c)
add_library(snug_tools STATIC ${tool_sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded_sources.c
  ${CMAKE_CURRENT_BINARY_DIR}/bench_sources.c)
target_include_directories(snug_tools PUBLIC . PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(snug_tools PUBLIC _XOPEN_SOURCE=700)
target_link_libraries(snug_tools PUBLIC snug_runtime PkgConfig::tool_libraries csv)

# `snug bench` builds the plugin where it runs. This build holds it to the project's warnings.
if(SNUG_TESTS)
  file(GLOB plugin_sources CONFIGURE_DEPENDS bench/plugin/*.c)
  add_library(cycle_plugin OBJECT ${plugin_sources})
endif()

add_executable(snug_command main.c)
target_link_libraries(snug_command PRIVATE snug_tools)
set_target_properties(snug_command PROPERTIES OUTPUT_NAME snug RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Run this after changing a command or a flag: the man page is made from --help.
add_custom_target(manual
  COMMAND help2man --no-info "--name=run .tflite models on microcontrollers in the least RAM"
          --output=${PROJECT_SOURCE_DIR}/docs/snug.1 $<TARGET_FILE:snug_command>
  VERBATIM)
