# The part of the command that needs nothing but GCC or clang: inspect, plan and compile. pip and snug_add_model build it.
cmake_minimum_required(VERSION 3.21)
project(snug_standalone LANGUAGES C)

if(MSVC)
  message(FATAL_ERROR "Snug's command needs GCC or clang. Install it with pip, which fetches a compiler for Windows.")
elseif(WIN32 AND NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  message(FATAL_ERROR "On Windows, Snug's command needs a 64-bit compiler or Python.")
endif()

include(../../cmake/SnugRuntime.cmake)
include(../emit/sources.cmake)
embed_runtime_sources()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)

list(FILTER snug_sources EXCLUDE REGEX "/src/testing/[^/]*$")
# The assembly is only for ELF.
if(WIN32 OR APPLE)
  list(FILTER snug_sources EXCLUDE REGEX "[.]S$")
endif()
snug_assemble_with_c_flags()

# Objects, and not archives, so that a compiler is the only tool.
add_library(snug_runtime_objects OBJECT ${snug_sources})
target_include_directories(snug_runtime_objects PUBLIC "${snug_root}/include" "${snug_root}/src")
target_compile_options(snug_runtime_objects PUBLIC ${snug_compile_options})
target_compile_definitions(snug_runtime_objects PUBLIC SNUG_ALL_TARGETS _XOPEN_SOURCE=700 _DARWIN_C_SOURCE
  __USE_MINGW_ANSI_STDIO=1)
set_target_properties(snug_runtime_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 64)

set(tools "${snug_root}/tools")
file(GLOB tool_sources CONFIGURE_DEPENDS "${tools}/emit/*.c" "${tools}/planning/*.c" "${tools}/report/*.c"
  "${tools}/support/*.c" "${tools}/formats/c_*.c" "${tools}/formats/lines.c")
list(FILTER tool_sources EXCLUDE REGEX "/support/(json|process)[.]c$")
foreach(name arguments commands compile inspect joint plan request)
  list(APPEND tool_sources "${tools}/commands/${name}.c")
endforeach()
add_library(snug_tool_objects OBJECT ${tool_sources} "${CMAKE_CURRENT_BINARY_DIR}/embedded_sources.c")
target_include_directories(snug_tool_objects PUBLIC "${tools}")
target_compile_definitions(snug_tool_objects PRIVATE SNUG_STANDALONE)
target_link_libraries(snug_tool_objects PUBLIC snug_runtime_objects m)
set_target_properties(snug_tool_objects PROPERTIES UNITY_BUILD OFF)

add_executable(snug_standalone "${tools}/main.c")
target_link_libraries(snug_standalone PRIVATE snug_tool_objects snug_runtime_objects)
# The generator expression keeps a folder for each configuration out of the path.
set_target_properties(snug_standalone PROPERTIES OUTPUT_NAME snug RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")
if(WIN32)
  target_link_options(snug_standalone PRIVATE -municode -static)
endif()
