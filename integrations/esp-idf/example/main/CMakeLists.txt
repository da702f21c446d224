set(examples ${CMAKE_CURRENT_LIST_DIR}/../../../../examples)
idf_component_register(SRCS ${examples}/firmware/main.c PRIV_REQUIRES snug)
target_compile_definitions(${COMPONENT_LIB} PRIVATE main=app_main) # the same program, under ESP-IDF's entry point
snug_add_model(${COMPONENT_LIB} ${examples}/digits/digits.tflite)
