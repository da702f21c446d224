# The libFuzzer targets, which scripts/fuzz builds and runs.
include_directories(..)
add_link_options(-fsanitize=fuzzer)

# The harness is left without coverage feedback, so that only Snug's own paths steer the search.
add_library(fuzz_support STATIC ../support/damage.c ../support/fence.c ../support/fence_poison.c ../support/trial.c)
target_compile_definitions(fuzz_support PRIVATE _XOPEN_SOURCE=700)
target_compile_options(fuzz_support PRIVATE -O2 -fno-sanitize=fuzzer-no-link,undefined)
target_link_libraries(fuzz_support PUBLIC snug_runtime)

add_executable(model_fuzzer model_fuzzer.c)
target_link_libraries(model_fuzzer PRIVATE fuzz_support)

add_executable(parser_fuzzer parser_fuzzer.c)
target_link_libraries(parser_fuzzer PRIVATE snug_tools)
