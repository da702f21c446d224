# TFLM's C++ API. It is a component of its own, so that `snug` alone hides none of a real TFLM's headers.
set(tflm ${CMAKE_CURRENT_LIST_DIR}/../../../tflm)
idf_component_register(SRCS ${tflm}/platform.c INCLUDE_DIRS ${tflm} REQUIRES snug)
