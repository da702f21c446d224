cmake_minimum_required(VERSION 3.21)
project(firmware C)

set(SNUG_LOADER OFF) # all of its models are compiled
if(SNUG_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(snug GIT_REPOSITORY ${SNUG_GIT_URL} GIT_TAG HEAD)
  FetchContent_MakeAvailable(snug)
else()
  find_package(snug 0.1 REQUIRED)
endif()

add_executable(firmware main.c)
snug_add_model(firmware ../digits/digits.tflite)

# Start-up code and a memory map for an emulated board. Your firmware has its own.
if(TARGET snug_board)
  target_link_libraries(firmware PRIVATE snug_board)
endif()
