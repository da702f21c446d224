# The kernels come from snug_runtime here. The generated folder has them too, for a build without it.
add_custom_command(OUTPUT generated/detector.c generated/classifier.c
  COMMAND ${SNUG_HOST_COMMAND} compile ${CMAKE_CURRENT_SOURCE_DIR}/detector.tflite ${CMAKE_CURRENT_SOURCE_DIR}/classifier.tflite
          --name detector --name classifier --external 0:out0 --external 1:in0
          --shared-name cascade --target ${SNUG_TARGET} --out generated
  DEPENDS ${SNUG_HOST_COMMAND} detector.tflite classifier.tflite
  VERBATIM)
add_executable(cascade main.c generated/detector.c generated/classifier.c)
target_include_directories(cascade PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(cascade PRIVATE snug_runtime snug_board)

add_test(NAME cascade COMMAND cascade)
set_tests_properties(cascade PROPERTIES TIMEOUT 600 PASS_REGULAR_EXPRESSION
  "frame 0: digit 4\nframe 1: nothing\nframe 2: digit 2\nframe 3: digit 7\nframe 4: nothing\nframe 5: digit 0\none arena")
