cmake_minimum_required(VERSION 3.18)
set(EXTRA_COMPONENT_DIRS ${CMAKE_CURRENT_LIST_DIR}/../snug)
include($ENV{IDF_PATH}/tools/cmake/project.cmake)
project(digits)
