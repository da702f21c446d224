# Each NAME_test.c is a program for every board, unless its name starts with a back end that the board lacks.
# The stack's bounds are stated for the Cortex-M4 only.
# The other sources here are shared among them.
file(GLOB board_tests CONFIGURE_DEPENDS *_test.c)
if(NOT SNUG_TARGET STREQUAL cortex-m4)
  list(FILTER board_tests EXCLUDE REGEX "/(arm_dsp_[^/]*|stack_test.c)$")
endif()
if(NOT SNUG_TARGET STREQUAL cortex-m55)
  list(FILTER board_tests EXCLUDE REGEX "/helium_[^/]*$")
endif()
# The scalar kernels' C is also tested on the host, so their boards run only some of the tuned_ tests.
if(SNUG_TARGET STREQUAL cortex-m0)
  list(FILTER board_tests EXCLUDE REGEX "/tuned_(damage|fence|look_up|overrides|panels|shared|windows)[^/]*$")
elseif(NOT SNUG_TARGET MATCHES "^cortex-m(4|55)$")
  list(FILTER board_tests EXCLUDE REGEX "/tuned_[^/]*$")
  list(APPEND board_tests ${CMAKE_CURRENT_SOURCE_DIR}/tuned_layers_test.c)
endif()

file(GLOB shared_sources CONFIGURE_DEPENDS *.c)
list(FILTER shared_sources EXCLUDE REGEX "_test\\.c$")
add_library(board_test_support STATIC ${shared_sources})
target_link_libraries(board_test_support PUBLIC snug_runtime snug_board)

# The tests compile models on the board, and must get the kernels that the host would choose.
file(GLOB emitters ${PROJECT_SOURCE_DIR}/src/backends/*/*.c ${PROJECT_SOURCE_DIR}/src/weights/*.c)
set_property(SOURCE ${emitters} TARGET_DIRECTORY snug_runtime APPEND PROPERTY COMPILE_DEFINITIONS SNUG_PACK_ON_DEVICE)

# Tests of tuned kernels run them behind the MPU, and learn the sizes of constants by wrapping the calls that make them.
if(SNUG_TARGET MATCHES "^cortex-m(4|55)$")
  add_library(board_fence OBJECT mpu/fence_mpu.c ../support/damage.c ../support/fence.c ../support/trial.c)
  target_link_libraries(board_fence PUBLIC snug_runtime)
  target_link_options(board_fence INTERFACE
    LINKER:--wrap=snug_build,--wrap=snug_new_table,--wrap=snug_share_table,--wrap=snug_model_bytes)
else()
  add_library(board_fence OBJECT mpu/no_fence.c ../support/fence.c)
  target_link_libraries(board_fence PUBLIC snug_runtime)
endif()

foreach(source IN LISTS board_tests)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE board_test_support snug_board)
  if(name MATCHES "^(tuned|helium)_")
    target_link_libraries(${name} PRIVATE board_fence)
  endif()
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endforeach()

if(TARGET tuned_fitted_sums_test)
  target_sources(tuned_fitted_sums_test PRIVATE ${PROJECT_SOURCE_DIR}/src/ops/elementwise/arithmetic.c)
  target_compile_definitions(tuned_fitted_sums_test PRIVATE SNUG_TEST_FITTED_SUMS)
endif()

# These two pass by failing in the right way.
set_tests_properties(exit_status_test PROPERTIES WILL_FAIL TRUE)
if(SNUG_TARGET STREQUAL cortex-m0)
  set_tests_properties(unaligned_access_test PROPERTIES PASS_REGULAR_EXPRESSION "processor fault at pc")
endif()

# What the host's command, which `make` builds, says that each fixture needs on this board.
set(SNUG_HOST_COMMAND ${PROJECT_SOURCE_DIR}/build/snug CACHE FILEPATH "The snug command, built for the host")
file(GLOB models CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/fixtures/cases/*/model.tflite)
add_custom_command(OUTPUT host_arenas.c
  COMMAND ${CMAKE_COMMAND} -DSNUG=${SNUG_HOST_COMMAND} -DSNUG_TARGET=${SNUG_TARGET} "-DMODELS=${models}"
          -DOUTPUT=host_arenas.c -P ${CMAKE_CURRENT_SOURCE_DIR}/host_arenas.cmake
  DEPENDS ${SNUG_HOST_COMMAND} ${models} host_arenas.cmake
  COMMENT "Planning the fixtures on the host"
  VERBATIM)
target_sources(board_test_support PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/host_arenas.c)
