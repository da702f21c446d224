# In your own project this is one call: snug_add_model(camera digits.tflite OPTIONS --camera 160x120:rgb565 --stream-input)
set(model ${CMAKE_CURRENT_SOURCE_DIR}/../digits/digits.tflite)
add_custom_command(OUTPUT generated/digits.c generated/digits.h
  COMMAND ${SNUG_HOST_COMMAND} compile ${model} --camera 160x120:rgb565 --stream-input
          --name digits --target ${SNUG_TARGET} --out generated
  DEPENDS ${SNUG_HOST_COMMAND} ${model}
  VERBATIM)
add_executable(camera main.c sensor.c generated/digits.c generated/digits.h)
target_include_directories(camera PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(camera PRIVATE snug_runtime snug_board)

add_test(NAME camera COMMAND camera)
set_tests_properties(camera PROPERTIES TIMEOUT 600 PASS_REGULAR_EXPRESSION
  "^four, after [1-9][0-9]* pauses\ntwo, [^\n]*\nseven, [^\n]*\nzero, [^\n]*\nan arena of [0-9]+ bytes")
