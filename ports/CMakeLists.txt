# Linking snug_board makes a program bootable on the board that the toolchain file chose.
set(folder ${CMAKE_CURRENT_SOURCE_DIR}/${SNUG_BOARD_FOLDER})
file(GLOB start_up ${folder}/start.c)
add_library(snug_board OBJECT stack.c ${start_up} ${folder}/${SNUG_BOARD}.c)
target_include_directories(snug_board PUBLIC .)
target_compile_options(snug_board PRIVATE -O2)
target_link_options(snug_board INTERFACE
  ${SNUG_BOARD_LINK_OPTIONS} -L${folder} -T${folder}/${SNUG_BOARD}.ld -Wl,--gc-sections)
