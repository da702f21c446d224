#include "support/rewritten.h"

#include "builder/lists.h"
#include "load/load.h"
#include "support/kit.h"
#include "support/random.h"
#include <stdlib.h>

enum { BUILD_BYTES = 1 << 20 };

typedef struct finished_run {
    block memory, arena;
    snug_built built;
    snug_net *net;
    uint32_t steps, made_bytes;
} finished_run;

static void count_steps(void *user, const snug_builder *builder) {
    finished_run *run = user;
    snug_graph graph = snug_declared_graph(builder);
    for (uint32_t i = 0; i < graph.step_count; i++) run->steps += !(graph.steps[i].flags & SNUG_STEP_AT_START);
    for (uint32_t i = 0; i < graph.value_count; i++)
        run->made_bytes += graph.values[i].producer != SNUG_NONE ? graph.values[i].bytes : 0;
}

static void run_model(block model, snug_options options, bool compile, uint64_t seed, finished_run *run) {
    snug_error error;
    options.error = &error;
    *run = (finished_run){.memory = junk_block(BUILD_BYTES)};
    snug_build_request request = {.model = model.data,
                                  .model_bytes = model.bytes,
                                  .options = options,
                                  .operators = snug_all_operators,
                                  .operator_count = snug_all_operator_count,
                                  .target = snug_native_target(),
                                  .compile = compile,
                                  .observe_steps = count_steps,
                                  .user = run};
    if (snug_build(&request, run->memory.data, run->memory.bytes, &run->built))
        fail_msg("seed %u: %s", (unsigned)seed, error.message);
    run->net = run->built.net;
    if (compile) {
        run->arena = junk_block(run->built.program->layout->arena_bytes);
        assert_int_equal(snug_start(run->built.program, run->arena.data, run->arena.bytes, &run->net), SNUG_OK);
    }
    for (size_t i = 0; i < snug_input_count(run->net); i++)
        random_bytes(&seed, snug_input(run->net, i).data, snug_input(run->net, i).bytes);
    assert_int_equal(snug_invoke(run->net), SNUG_OK);
}

static void free_run(finished_run *run) {
    free(run->memory.data);
    free(run->arena.data);
}

rewritten_steps assert_rewritten_exactly(block model, uint64_t seed) {
    finished_run kept, run;
    run_model(model, (snug_options){.keep_tensors = true}, false, seed, &kept);
    rewritten_steps steps = {.kept = kept.steps, .kept_bytes = kept.made_bytes};
    for (uint32_t way = 0; way < 4; way++) {
        bool compile = way % 2;
        run_model(model, (snug_options){.optimize = way < 2 ? SNUG_OPTIMIZE_SPEED : SNUG_OPTIMIZE_RAM}, compile, seed,
                  &run);
        for (size_t i = 0; i < snug_output_count(kept.net); i++) {
            snug_tensor expected = snug_output(kept.net, i), output = snug_output(run.net, i);
            assert_int_equal(output.rank, expected.rank);
            if (output.rank) assert_memory_equal(output.dims, expected.dims, (size_t)output.rank * sizeof *output.dims);
            assert_memory_equal(output.data, expected.data, expected.bytes);
        }
        *(compile ? &steps.compiled : &steps.loaded) = run.steps;
        if (compile) steps.compiled_bytes = run.made_bytes;
        free_run(&run);
    }
    free_run(&kept);
    free(model.data);
    return steps;
}
