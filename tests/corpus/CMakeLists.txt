set(names kws vww resnet ad)
list(TRANSFORM names REPLACE ".+" "${SNUG_CORPUS}/mlperf/\\0/model.tflite" OUTPUT_VARIABLE models)
list(TRANSFORM names REPLACE ".+" "generated/\\0.c" OUTPUT_VARIABLE programs)
list(TRANSFORM names PREPEND --name=)
add_custom_command(OUTPUT ${programs}
  COMMAND ${SNUG_HOST_COMMAND} compile ${models} ${names} --target ${SNUG_TARGET} --out generated
  DEPENDS ${SNUG_HOST_COMMAND} ${models}
  VERBATIM)
add_executable(corpus_sharing_test sharing_test.c ${programs})
target_include_directories(corpus_sharing_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(corpus_sharing_test PRIVATE snug_runtime snug_board)
add_test(NAME corpus_sharing_test COMMAND corpus_sharing_test WORKING_DIRECTORY ${SNUG_CORPUS})
