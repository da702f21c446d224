# A host build makes the tests in unit/; a build for one of the boards in ports/ makes those in board/.
include_directories(.)
add_compile_definitions(SNUG_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SNUG_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")

if(SNUG_BOARD)
  add_subdirectory(board)
  if(SNUG_TARGET STREQUAL cortex-m4)
    add_subdirectory(${PROJECT_SOURCE_DIR}/examples/cascade cascade)
    add_subdirectory(${PROJECT_SOURCE_DIR}/examples/camera camera)
    add_subdirectory(${PROJECT_SOURCE_DIR}/examples/whistle whistle)
  endif()
  if(DEFINED ENV{SNUG_CORPUS}) # as corpus/sharing sets it
    set(SNUG_CORPUS $ENV{SNUG_CORPUS})
    add_subdirectory(corpus)
  endif()
  return()
endif()

find_package(cmocka CONFIG REQUIRED)
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_compile_definitions(test_support PUBLIC _XOPEN_SOURCE=700)
target_link_libraries(test_support PUBLIC snug_runtime ${CMOCKA_LIBRARIES})

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
foreach(source IN LISTS unit_tests)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

# Programs for long trials and for measuring, which docs/reliability.md describes.
foreach(name damaged growth)
  add_executable(${name} corpus/${name}.c)
  target_link_libraries(${name} PRIVATE test_support)
endforeach()

target_link_libraries(plan_test PRIVATE snug_tools) # for the plan checker
add_custom_target(operator_table COMMAND operator_table_test write) # rewrites the table in docs/operators.md
target_link_libraries(hop_test PRIVATE snug_tools)
target_link_libraries(placement_test PRIVATE snug_tools)
target_link_libraries(camera_test PRIVATE snug_tools)
target_link_libraries(plan_effort_test PRIVATE snug_tools)

add_subdirectory(${PROJECT_SOURCE_DIR}/examples/custom_operator custom_operator)
add_subdirectory(threads)

# The tests of the command run it as a user does. Debian's pytest comes first, as it sees Debian's Python packages.
find_program(pytest NAMES pytest-3 pytest REQUIRED)
file(GLOB command_tests CONFIGURE_DEPENDS command/test_*.py)
foreach(source IN LISTS command_tests)
  cmake_path(GET source STEM name)
  add_test(NAME command_${name} COMMAND ${pytest} -q -p no:cacheprovider ${source})
  set_tests_properties(command_${name} PROPERTIES ENVIRONMENT "SNUG=$<TARGET_FILE:snug_command>")
endforeach()

set(digits ${PROJECT_SOURCE_DIR}/examples/digits)
add_test(NAME demo COMMAND snug_command run ${digits}/digits.tflite --input ${digits}/digit.png --top 1)
set_tests_properties(demo PROPERTIES PASS_REGULAR_EXPRESSION "0[.]9[0-9]+ +class 7")
