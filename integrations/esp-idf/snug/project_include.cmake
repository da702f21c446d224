# ESP-IDF reads this before any component, so that all of them can call snug_add_model.
include(${CMAKE_CURRENT_LIST_DIR}/../../../cmake/SnugModel.cmake)
add_library(snug::snug INTERFACE IMPORTED GLOBAL)
target_link_libraries(snug::snug INTERFACE idf::snug)
set(SNUG_TARGET rv32) # the portable kernels with 4-byte pointers, which suit Xtensa too
