# ESP-IDF reads this before any component, so that all of them can call snug_add_model.
include(${CMAKE_CURRENT_LIST_DIR}/../../../cmake/SnugModel.cmake)
add_library(snug::snug INTERFACE IMPORTED GLOBAL)
target_link_libraries(snug::snug INTERFACE idf::snug)

if(IDF_TARGET STREQUAL linux)
  set(SNUG_TARGET portable)
elseif(IDF_TARGET MATCHES "^esp32(c3|c6|s3|p4)?$")
  set(SNUG_TARGET ${IDF_TARGET})
elseif(IDF_TARGET STREQUAL esp32s2)
  set(SNUG_TARGET xtensa)
else()
  set(SNUG_TARGET rv32)
endif()
