cmake_minimum_required(VERSION 3.20)
get_filename_component(checkout ${CMAKE_CURRENT_LIST_DIR}/../../.. ABSOLUTE)
list(APPEND ZEPHYR_EXTRA_MODULES ${checkout})
set(SNUG_LOADER OFF) # all of its models are compiled
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(digits C)

target_sources(app PRIVATE ${checkout}/examples/firmware/main.c)
snug_add_model(app ${checkout}/examples/digits/digits.tflite)
