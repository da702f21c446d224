/* A narrow operator either gives the very program that its full operator does, or refuses the node by name. */
#include "load/load.h"
#include "support/files.h"
#include "support/kit.h"

#include <glob.h>
#include <snug/operators.h>
#include <stdlib.h>
#include <string.h>

#define ADDRESS_OF(name) &snug_op_##name,
static const snug_operator *const narrow[] = {SNUG_INT8_OPERATORS(ADDRESS_OF)};
static const snug_operator *const narrow_first[] = {SNUG_INT8_OPERATORS(ADDRESS_OF) SNUG_OPERATORS(ADDRESS_OF)};
enum { NARROW_COUNT = sizeof narrow / sizeof(void *), WORKING_BYTES = 8 << 20, MOST_TABLE_BYTES = 128 << 10 };

/* Tables may be padded to a cache line. */
static _Alignas(64) uint8_t full_memory[WORKING_BYTES], narrow_memory[WORKING_BYTES];

/* False if the narrow operators refuse the model. */
static bool builds_the_same(block model, snug_backend_id backend, snug_optimize goal) {
    snug_error error;
    snug_build_request request = {.model = model.data,
                                  .model_bytes = model.bytes,
                                  .options = {.error = &error, .optimize = goal},
                                  .operators = snug_all_operators,
                                  .operator_count = snug_all_operator_count,
                                  .target = {backend, 4}};
    snug_built full, narrowed;
    /* The gaps between tables keep what the memory held. */
    memset(full_memory + WORKING_BYTES - MOST_TABLE_BYTES, 0, MOST_TABLE_BYTES);
    memset(narrow_memory + WORKING_BYTES - MOST_TABLE_BYTES, 0, MOST_TABLE_BYTES);
    assert_int_equal(snug_build(&request, full_memory, WORKING_BYTES, &full), SNUG_OK);
    request.operators = narrow_first;
    request.operator_count += NARROW_COUNT;
    snug_status status = snug_build(&request, narrow_memory, WORKING_BYTES, &narrowed);
    if (status != SNUG_OK) {
        assert_int_equal(status, SNUG_ERROR_UNSUPPORTED);
        assert_contains(error.message, "list the full one");
        return false;
    }
    assert_int_equal(narrowed.kernel_count, full.kernel_count);
    assert_int_equal(narrowed.table_bytes, full.table_bytes);
    assert_memory_equal(narrowed.program->tables - full.table_bytes, full.program->tables - full.table_bytes,
                        full.table_bytes);
    return true;
}

static void count_operators(block file, uint32_t *counts) {
    snug_model model;
    assert_int_equal(snug_open_model(&model, file.data, file.bytes, NULL), SNUG_OK);
    snug_subgraph graph = snug_read_subgraph(&model, 0);
    for (uint32_t i = 0; i < graph.operators.count; i++) {
        snug_model_operator op;
        snug_read_operator(&model, &graph, i, &op);
        for (size_t n = 0; n < NARROW_COUNT; n++) counts[n] += narrow[n]->code == op.code;
    }
}

static void every_fixture_gets_the_same_program_or_a_refusal(void **state) {
    (void)state;
    glob_t paths;
    assert_int_equal(glob(SNUG_FIXTURES "/cases/*/model.tflite", 0, NULL, &paths), 0);
    uint32_t taken[NARROW_COUNT] = {0}, refused[NARROW_COUNT] = {0};
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        block model = read_file("%s", paths.gl_pathv[i]);
        bool takes = builds_the_same(model, SNUG_PORTABLE, SNUG_OPTIMIZE_RAM);
        for (snug_backend_id backend = SNUG_PORTABLE + 1; backend < SNUG_BACKEND_COUNT; backend++) {
            assert_int_equal(builds_the_same(model, backend, SNUG_OPTIMIZE_RAM), takes);
            assert_int_equal(builds_the_same(model, backend, SNUG_OPTIMIZE_SPEED), takes);
        }
        count_operators(model, takes ? taken : refused);
        free(model.data);
    }
    globfree(&paths);
    for (size_t n = 0; n < NARROW_COUNT; n++) assert_true(taken[n] && refused[n]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_fixture_gets_the_same_program_or_a_refusal)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
