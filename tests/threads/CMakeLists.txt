# ThreadSanitizer cannot be mixed with AddressSanitizer, so this program has its own copy of the runtime: the folder
# that `snug compile` writes.
set(model ${PROJECT_SOURCE_DIR}/tests/fixtures/cases/neg_float32_basic/model.tflite)
add_custom_command(OUTPUT threads_test
  COMMAND snug_command compile ${model} --target portable --name negate --external in0 --external out0 --out generated
  COMMAND sh -c "${CMAKE_C_COMPILER} \"$@\" $(find generated -name '*.c') -lm" sh
          -O1 -g1 -fsanitize=thread -pthread -Wall -Wextra -Wconversion -Werror -o threads_test
          -I generated -I ${PROJECT_SOURCE_DIR}/tests -I ${PROJECT_SOURCE_DIR}/ports/posix
          ${CMAKE_CURRENT_SOURCE_DIR}/threads_test.c
  DEPENDS snug_command threads_test.c ${PROJECT_SOURCE_DIR}/ports/posix/snug_pthread.h
  VERBATIM)
add_custom_target(threads ALL DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/threads_test)
add_test(NAME threads_test COMMAND ${CMAKE_CURRENT_BINARY_DIR}/threads_test)
