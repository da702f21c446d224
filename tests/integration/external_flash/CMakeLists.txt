# The example firmware in EXAMPLES, with its weights in a section that the linker sends to another memory.
cmake_minimum_required(VERSION 3.21)
project(external_flash C)
find_package(snug REQUIRED)

add_executable(app ${EXAMPLES}/firmware/main.c)
snug_add_model(app ${EXAMPLES}/digits/digits.tflite OPTIONS --section .weights)
target_link_libraries(app PRIVATE snug_board)
target_link_options(app PRIVATE -T${PROJECT_SOURCE_DIR}/weights.ld LINKER:--require-defined=snug_load)
