#include "testing/runner.h"

#include "load/load.h"
#include "memory/arena.h"
#include "runtime/context.h"
#include "testing/model_writer.h"
#include "testing/rows.h"
#include "testing/tensors.h"
#include <string.h>

static snug_status kit_memory_ran_out(snug_error *error) {
    return snug_fail(error, SNUG_ERROR_ARENA, "the kit's memory is too small for the test's model");
}

static snug_status check_test_tensors(snug_test_tensors tensors, const char *role, size_t *largest, snug_error *error) {
    for (size_t i = 0; i < tensors.count; i++) {
        if (!snug_test_is_sound(&tensors.at[i]))
            return snug_fail(error, SNUG_ERROR_ARGUMENT, "the shape of the test's %s %zu does not fit its values or scales",
                             role, i);
        size_t bytes = snug_test_has_values(&tensors.at[i]) || *role == 'i' ? snug_test_bytes(&tensors.at[i]) : 0;
        if (bytes > *largest) *largest = bytes;
    }
    return SNUG_OK;
}

/* Adds the tensors that are not omitted to the graph, and writes the index of each. */
static snug_draft_indices add_test_tensors(snug_draft_subgraph *graph, snug_test_tensors tensors, int32_t **indices) {
    snug_draft_indices added = {*indices, tensors.count};
    for (size_t i = 0; i < tensors.count; i++) {
        bool omitted = tensors.at[i].kind == SNUG_TEST_OMITTED;
        *(*indices)++ = omitted ? -1 : (int32_t)graph->tensors.count;
        if (!omitted) graph->tensors.at[graph->tensors.count++] = tensors.at[i];
    }
    return added;
}

/* Leaves the model as the arena's only temporary. */
static snug_status write_test_model(const snug_test *test, snug_arena *arena, size_t *model_bytes) {
    size_t total = test->inputs.count + test->outputs.count + test->intermediates.count;
    size_t tail_mark = arena->tail_bytes;
    snug_draft_subgraph graph = {0};
    graph.tensors.at = snug_arena_persistent(arena, total * sizeof(snug_test_tensor), 16, SNUG_CATEGORY_RUNTIME);
    int32_t *indices = snug_arena_persistent(arena, 2 * total * sizeof *indices, 16, SNUG_CATEGORY_RUNTIME);
    if (!graph.tensors.at || !indices) return SNUG_ERROR_ARENA;

    snug_draft_operator draft = {.op = test->op,
                                 .custom_name = test->custom ? test->custom->name : NULL,
                                 .options = test->options,
                                 .custom_options = test->custom_options,
                                 .custom_options_bytes = test->custom_options_bytes};
    draft.inputs = add_test_tensors(&graph, test->inputs, &indices);
    graph.outputs = draft.outputs = add_test_tensors(&graph, test->outputs, &indices);
    draft.intermediates = add_test_tensors(&graph, test->intermediates, &indices);
    graph.operators = (snug_draft_operators){&draft, 1};
    graph.inputs.at = indices;
    for (size_t i = 0; i < test->inputs.count; i++)
        if (test->inputs.at[i].kind == SNUG_TEST_ACTIVATION) indices[graph.inputs.count++] = draft.inputs.at[i];

    snug_draft_model model = {.subgraphs = &graph, .subgraph_count = 1};
    SNUG_TRY(snug_write_model(&model, arena->head, arena->head_capacity - arena->tail_bytes, model_bytes));
    arena->tail_bytes = tail_mark;
    return snug_arena_push(arena, *model_bytes) ? SNUG_OK : SNUG_ERROR_ARENA;
}

snug_test_mode snug_test_default_mode(const snug_test *test) {
    return (snug_test_mode){.portable = test->backend == SNUG_TEST_PORTABLE,
                            .for_speed = test->load.optimize == SNUG_OPTIMIZE_SPEED};
}
