add_library(running_median OBJECT running_median.c smooth.c)
target_link_libraries(running_median PUBLIC snug_runtime)

add_executable(running_median_test running_median_test.c)
target_link_libraries(running_median_test PRIVATE running_median)
add_test(NAME running_median_test COMMAND running_median_test)

add_executable(median_make_model make_model.c)
target_link_libraries(median_make_model PRIVATE snug_runtime)
add_custom_command(OUTPUT median.tflite COMMAND median_make_model median.tflite DEPENDS median_make_model)

add_executable(median_loaded loaded.c)
target_link_libraries(median_loaded PRIVATE running_median)
add_test(NAME median_loaded COMMAND median_loaded median.tflite)

# The generated folder holds all that the compiled model needs, so this program does not link snug_runtime.
# running_median_test prints the three sizes.
add_custom_command(OUTPUT median_compiled
  COMMAND snug_command compile median.tflite --target portable --name median --out generated
          --custom RunningMedian=running_median,32,16,0
  COMMAND sh -c "${CMAKE_C_COMPILER} -I generated -o median_compiled \"$@\" $(find generated -name '*.c') -lm" sh
          ${CMAKE_CURRENT_SOURCE_DIR}/compiled.c ${CMAKE_CURRENT_SOURCE_DIR}/smooth.c
          ${CMAKE_CURRENT_SOURCE_DIR}/running_median.c
  DEPENDS snug_command median.tflite compiled.c smooth.c running_median.c
  VERBATIM)
add_custom_target(custom_operator_example ALL
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/median_compiled median_loaded running_median_test)
add_test(NAME median_compiled COMMAND ${CMAKE_CURRENT_BINARY_DIR}/median_compiled)

set_tests_properties(median_loaded median_compiled PROPERTIES
  PASS_REGULAR_EXPRESSION "70 3 -> 21 2\n22 -40 -> 22 2\n23 5 -> 23 3\n")
