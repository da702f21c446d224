# The shared library of the snugml package. It needs nothing but a C compiler.
cmake_minimum_required(VERSION 3.21)
project(snugml LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
add_subdirectory(.. snug EXCLUDE_FROM_ALL)
include(../tools/emit/sources.cmake)
embed_runtime_sources()

# The parts of the command that use no other library.
set(tools ${snug_SOURCE_DIR}/tools)
file(GLOB tool_sources CONFIGURE_DEPENDS ${tools}/emit/*.c ${tools}/planning/*.c ${tools}/support/*.c
  ${tools}/commands/arguments.c ${tools}/commands/request.c ${tools}/formats/c_*.c ${tools}/formats/lines.c
  ${tools}/report/facts.c ${tools}/report/map.c)
list(FILTER tool_sources EXCLUDE REGEX "/(checker|json|process)[.]c$")

file(GLOB native_sources CONFIGURE_DEPENDS native/*.c)
add_library(snugml MODULE ${native_sources} ${tool_sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded_sources.c)
target_include_directories(snugml PRIVATE ${tools} ${snug_SOURCE_DIR}/src)
target_compile_definitions(snugml PRIVATE SNUG_ALL_TARGETS _XOPEN_SOURCE=700)
target_link_libraries(snugml PRIVATE snug_runtime)
install(TARGETS snugml LIBRARY DESTINATION snugml)
