# The shared library of the snugml package, and the snug command that comes with it. They need nothing but a C compiler.
cmake_minimum_required(VERSION 3.21)
# MSVC cannot build Snug, and many who write firmware have no compiler for Windows itself. So pip fetches one.
if(CMAKE_HOST_WIN32 AND SKBUILD)
  set(CMAKE_TOOLCHAIN_FILE "${CMAKE_CURRENT_LIST_DIR}/../tools/standalone/zig.cmake")
endif()
project(snugml LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
add_subdirectory(../tools/standalone standalone)

file(GLOB native_sources CONFIGURE_DEPENDS native/*.c)
if(APPLE) # where zig cannot link a module
  add_library(snugml SHARED ${native_sources})
  set_target_properties(snugml PROPERTIES SUFFIX .so)
else()
  add_library(snugml MODULE ${native_sources})
endif()
target_link_libraries(snugml PRIVATE snug_tool_objects snug_runtime_objects)
if(SKBUILD)
  install(TARGETS snugml LIBRARY DESTINATION snugml)
  install(TARGETS snug_standalone RUNTIME DESTINATION "${SKBUILD_SCRIPTS_DIR}")
endif()
