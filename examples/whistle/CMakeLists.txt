# The kernels come from snug_runtime here. The generated folder has them too, for a build without it.
add_custom_command(OUTPUT generated/whistle.c
  COMMAND ${SNUG_HOST_COMMAND} compile ${CMAKE_CURRENT_SOURCE_DIR}/whistle.tflite --integer-io --hop 256
          --name whistle --target ${SNUG_TARGET} --out generated
  DEPENDS ${SNUG_HOST_COMMAND} whistle.tflite
  VERBATIM)
add_executable(whistle main.c microphone.c generated/whistle.c)
target_include_directories(whistle PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(whistle PRIVATE snug_runtime snug_board)

# Each whistle of microphone.c is heard once, within half a second of its start, and nothing else is.
add_test(NAME whistle COMMAND whistle)
set_tests_properties(whistle PROPERTIES TIMEOUT 600 PASS_REGULAR_EXPRESSION
  "^[5-9].. ms: lamp on\n3[5-9].. ms: lamp off\n5[5-9].. ms: lamp on\n218 hops of 256 samples")
