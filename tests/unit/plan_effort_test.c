/* What planning costs a device, by the work that the planner counts, and what a plan costs an invoke, by its calls. */
#include "planning/planned.h"
#include "support/graphs.h"
#include "support/kit.h"
#include "support/large.h"
#include <stdlib.h>

enum { MOST_EFFORT_PER_OPERATOR = 260000 };

typedef struct plan_figures {
    uint64_t effort;
    uint32_t head_bytes, most_batches;
} plan_figures;

static void note_figures(void *user, const snug_graph *graph, const snug_program *program) {
    (void)program;
    plan_figures *figures = user;
    *figures = (plan_figures){.effort = graph->effort.spent, .head_bytes = graph->head_bytes};
    for (uint32_t time = 1; time <= graph->step_count; time++) {
        uint32_t batches = (snug_step_at(graph, time)->rows - 1u) / graph->slots[time].batch_rows + 1;
        if (batches > figures->most_batches) figures->most_batches = batches;
    }
}

static plan_figures plan_figures_of(block model, bool compile, snug_optimize optimize) {
    plan_figures figures;
    snug_build_request request = {.model = model.data,
                                  .model_bytes = model.bytes,
                                  .options.optimize = optimize,
                                  .operators = snug_all_operators,
                                  .operator_count = snug_all_operator_count,
                                  .target = snug_native_target(),
                                  .compile = compile,
                                  .observe = note_figures,
                                  .user = &figures};
    planned_model planned;
    assert_true(plan_model(&request, &planned));
    release_everything();
    return figures;
}

/* Frees the model. */
static void assert_quick_to_load(block model, int32_t operators) {
    assert_in_range(plan_figures_of(model, false, SNUG_OPTIMIZE_RAM).effort, 1,
                    (uint64_t)operators * MOST_EFFORT_PER_OPERATOR);
    free(model.data);
}

static void effort_is_in_proportion_with_long_skips(void **state) {
    (void)state;
    for (int32_t operators = 10; operators <= 160; operators *= 2) {
        assert_quick_to_load(write_large_network(LARGE_SKIPS, operators, 48, 4), operators);
        assert_quick_to_load(write_large_network(LARGE_NETWORK, operators, 48, 4), operators);
    }
    assert_quick_to_load(write_large_model(LARGE_SKIPS, 3000), 3000);
    assert_quick_to_load(write_large_model(LARGE_READERS, 3000), 3000);
}

static void effort_is_in_proportion_on_random_graphs(void **state) {
    (void)state;
    for (uint32_t seed = 1; seed <= 20; seed++) {
        int32_t operators = 8 + 3 * (int32_t)seed;
        assert_quick_to_load((seed % 2 ? random_graph : random_signal_graph)(seed, (uint32_t)operators), operators);
    }
}

static void effort_does_not_grow_with_a_signal(void **state) {
    (void)state;
    for (int32_t samples = 100; samples <= 60000; samples *= 5) {
        block model = write_large_network(LARGE_NETWORK, 16, samples, 1);
        /* It is still fused: whole tensors would take three times the input. */
        assert_in_range(plan_figures_of(model, false, SNUG_OPTIMIZE_RAM).head_bytes, 1, 3 * 32 * samples / 2 + 4096);
        assert_quick_to_load(model, 16);
    }
}

static void a_device_comes_close_to_a_host(void **state) {
    (void)state;
    block model = write_large_network(LARGE_NETWORK, 32, 48, 8);
    uint32_t compiled = plan_figures_of(model, true, SNUG_OPTIMIZE_RAM).head_bytes;
    assert_in_range(plan_figures_of(model, false, SNUG_OPTIMIZE_RAM).head_bytes, 1, compiled + compiled / 10);
    free(model.data);
}

static void a_signal_advances_in_blocks(void **state) {
    (void)state;
    block model = write_large_network(LARGE_NETWORK, 16, 512, 1);
    plan_figures least = plan_figures_of(model, true, SNUG_OPTIMIZE_RAM);
    assert_in_range(least.most_batches, 2, 512 / 4);
    assert_in_range(least.head_bytes, 1, plan_figures_of(model, true, SNUG_OPTIMIZE_SPEED).head_bytes / 2);
    free(model.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(effort_is_in_proportion_with_long_skips),
                                       cmocka_unit_test(effort_is_in_proportion_on_random_graphs),
                                       cmocka_unit_test(effort_does_not_grow_with_a_signal),
                                       cmocka_unit_test(a_device_comes_close_to_a_host),
                                       cmocka_unit_test(a_signal_advances_in_blocks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
