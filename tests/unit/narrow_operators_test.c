/* A narrow operator either gives the very program that its full operator does, or refuses the node by name. */
#include "load/load.h"
#include "support/files.h"
#include "support/kit.h"

#include <glob.h>
#include <snug/operators.h>
#include <stdlib.h>
#include <string.h>

#define ADDRESS_OF(name) &snug_op_##name,
static const snug_operator *const narrow[] = {SNUG_NARROW_OPERATORS(ADDRESS_OF)};
enum { NARROW_COUNT = sizeof narrow / sizeof(void *), WORKING_BYTES = 8 << 20, MOST_TABLE_BYTES = 128 << 10 };

/* Tables may be padded to a cache line. */
static _Alignas(64) uint8_t full_memory[WORKING_BYTES], narrow_memory[WORKING_BYTES];

static snug_status build_in(uint8_t *memory, const snug_build_request *request, snug_built *built) {
    memset(memory + WORKING_BYTES - MOST_TABLE_BYTES, 0,
           MOST_TABLE_BYTES); /* or the gaps between tables would differ */
    return snug_build(request, memory, WORKING_BYTES, built);
}

/* False if the operator refuses the model. */
static bool builds_the_same(snug_build_request request, const snug_operator *op, const snug_built *full) {
    const snug_operator *operators[] = {op, SNUG_OPERATORS(ADDRESS_OF)};
    snug_error error;
    request.options.error = &error;
    request.operators = operators;
    request.operator_count = sizeof operators / sizeof(void *);
    snug_built narrowed;
    snug_status status = build_in(narrow_memory, &request, &narrowed);
    if (status != SNUG_OK) {
        assert_int_equal(status, SNUG_ERROR_UNSUPPORTED);
        assert_contains(error.message, "list the full one");
        return false;
    }
    assert_int_equal(narrowed.kernel_count, full->kernel_count);
    assert_int_equal(narrowed.table_bytes, full->table_bytes);
    assert_memory_equal(narrowed.program->tables - full->table_bytes, full->program->tables - full->table_bytes,
                        full->table_bytes);
    return true;
}

static bool has_operator(block file, uint32_t code) {
    snug_model model;
    assert_int_equal(snug_open_model(&model, file.data, file.bytes, NULL), SNUG_OK);
    snug_subgraph graph = snug_read_subgraph(&model, 0);
    for (uint32_t i = 0; i < graph.operators.count; i++) {
        snug_model_operator op;
        snug_read_operator(&model, &graph, i, &op);
        if (op.code == code) return true;
    }
    return false;
}

typedef struct tally {
    uint32_t taken, refused;
} tally;

static void try_narrow_operators(block model, snug_backend_id backend, snug_optimize goal, tally *tallies) {
    snug_build_request request = {.model = model.data,
                                  .model_bytes = model.bytes,
                                  .options = {.optimize = goal},
                                  .operators = snug_all_operators,
                                  .operator_count = snug_all_operator_count,
                                  .target = {backend, 4},
                                  .skipped_passes = SNUG_ALL_PASSES & ~SNUG_PASS_PACK};
    snug_built full = {0};
    for (size_t n = 0; n < NARROW_COUNT; n++) {
        if (!has_operator(model, narrow[n]->code)) continue;
        if (!full.program) assert_int_equal(build_in(full_memory, &request, &full), SNUG_OK);
        ++*(builds_the_same(request, narrow[n], &full) ? &tallies[n].taken : &tallies[n].refused);
    }
}

static void try_everywhere(block model, tally tallies[][NARROW_COUNT]) {
    for (snug_backend_id backend = SNUG_PORTABLE; backend != SNUG_BACKEND_COUNT; backend++) {
        try_narrow_operators(model, backend, SNUG_OPTIMIZE_RAM, tallies[backend]);
        try_narrow_operators(model, backend, SNUG_OPTIMIZE_SPEED, tallies[backend]);
    }
    free(model.data);
}

/* No fixture has one whose channels suit every back end. */
static block global_pool_model(void) {
    snug_draft_operator pool = {.op = &snug_op_average_pool_2d,
                                .inputs = SNUG_INDICES(0),
                                .outputs = SNUG_INDICES(1),
                                .options = SNUG_OPTIONS(snug_test_option(1, 4), snug_test_option(2, 4),
                                                        snug_test_option(3, 4), snug_test_option(4, 4))};
    return write_graph(
        &(snug_draft_subgraph){.tensors = SNUG_TENSORS(snug_test_stored(SNUG_INT8, SNUG_SHAPE(1, 4, 4, 16), NULL),
                                                       snug_test_stored(SNUG_INT8, SNUG_SHAPE(1, 1, 1, 16), NULL)),
                               .inputs = SNUG_INDICES(0),
                               .outputs = SNUG_INDICES(1),
                               .operators = SNUG_DRAFT_OPERATORS(pool)});
}

static void every_fixture_gets_the_same_program_or_a_refusal(void **state) {
    (void)state;
    glob_t paths;
    assert_int_equal(glob(SNUG_FIXTURES "/cases/*/model.tflite", 0, NULL, &paths), 0);
    tally tallies[SNUG_BACKEND_COUNT][NARROW_COUNT] = {0};
    for (size_t i = 0; i < paths.gl_pathc; i++) try_everywhere(read_file("%s", paths.gl_pathv[i]), tallies);
    globfree(&paths);
    try_everywhere(read_file("%s", SNUG_SOURCE_DIR "/examples/digits/digits.tflite"), tallies);
    try_everywhere(global_pool_model(), tallies);
    for (snug_backend_id backend = SNUG_PORTABLE; backend != SNUG_BACKEND_COUNT; backend++)
        for (size_t n = 0; n < NARROW_COUNT; n++)
            if (!tallies[backend][n].taken || !tallies[backend][n].refused)
                fail_msg("back end %d: operator %zu takes %u and refuses %u", backend, n, tallies[backend][n].taken,
                         tallies[backend][n].refused);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_fixture_gets_the_same_program_or_a_refusal)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
