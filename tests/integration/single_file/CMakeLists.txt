# The Arduino library in the folder LIBRARY, whose runtime is the single file, with its sketch on a stand-in core.
cmake_minimum_required(VERSION 3.21)
project(single_file C CXX)
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 11)
set(CMAKE_CXX_FLAGS "${CMAKE_C_FLAGS} -fno-exceptions -include ${PROJECT_SOURCE_DIR}/Arduino.h")
add_compile_options(-Wall -Wextra -Wconversion -Werror)

set(sketch ${LIBRARY}/examples/Digits/Digits.ino)
set_source_files_properties(${sketch} PROPERTIES LANGUAGE CXX)
add_executable(app ${sketch} ${LIBRARY}/src/snug.c)
target_include_directories(app PRIVATE ${LIBRARY}/src)
target_link_libraries(app PRIVATE m)

# The boards have no C++ library, and the sketch needs none.
set(CMAKE_CXX_IMPLICIT_LINK_LIBRARIES "")
set_target_properties(app PROPERTIES LINKER_LANGUAGE C)
if(SNUG_BOARD)
  add_subdirectory(../../../ports ports)
  target_link_libraries(app PRIVATE snug_board)
endif()
