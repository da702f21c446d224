#include "planning/planned.h"

#include "planning/describe.h"
#include "runtime/net.h"
#include "support/progress.h"

static bool refuse_load(snug_status status, const snug_error *error) {
    return REFUSE("%s", error->message[0] ? error->message : snug_status_text(status));
}

bool plan_model(const snug_build_request *request, planned_model *planned) {
    snug_error error;
    snug_build_request attempt = *request;
    attempt.options.error = &error;
    attempt.options.usage = &planned->usage;
    attempt.kernel_names = planned->kernel_names;
    size_t most = request->compile ? 4 * (size_t)SNUG_MAX_BYTES : SNUG_MAX_BYTES;
    /* Untouched pages cost nothing, so the first offer is generous. */
    size_t bytes = ((size_t)8 << 20) + (request->compile ? 4 * request->model_bytes : 0);
    for (;;) {
        bytes = bytes < most ? bytes & ~(size_t)(SNUG_ALIGNMENT - 1) : most;
        error = (snug_error){0};
        *planned = (planned_model){.memory = allocate(bytes, 1)};
        snug_status status = snug_build(&attempt, planned->memory, bytes, &planned->built);
        clear_progress();
        if (status == SNUG_OK) break;
        release(planned->memory);
        if (status != SNUG_ERROR_ARENA || bytes == most || error.needed_bytes > most)
            return refuse_load(status, &error);
        bytes = 2 * (error.needed_bytes > bytes ? error.needed_bytes : bytes);
    }
    planned->arena_bytes = planned->built.program->layout->arena_bytes;
    return true;
}

bool load_model(const snug_build_request *request, const size_t *arena_bytes, snug_net **net) {
    planned_model planned;
    if (!plan_model(request, &planned)) return false;
    release(planned.memory);

    snug_error error = {0};
    snug_build_request exact = *request;
    exact.options.error = &error;
    size_t bytes = arena_bytes ? *arena_bytes : planned.arena_bytes;
    void *arena = allocate(bytes, 1);
    snug_built built = {0};
    snug_status status = request->target.backend == snug_native_target().backend
                             ? snug_load(exact.model, exact.model_bytes, &exact.options, arena, bytes, &built.net)
                             : snug_build(&exact, arena, bytes, &built);
    if (status == SNUG_ERROR_ARENA)
        return REFUSE("the arena is too small: the model needs %zu bytes, but was given %zu", planned.arena_bytes,
                      bytes);
    if (status != SNUG_OK) return refuse_load(status, &error);
    *net = built.net;
    return *net || REFUSE("this target's kernels cannot run on this machine");
}

snug_tensor planned_tensor(const snug_program *program, uint32_t position) {
    snug_tensor_record record =
        ((const snug_tensor_record *)snug_table_data(program, program->layout->tensors_at))[position];
    record.data = SNUG_ABSENT;
    return snug_describe_tensor(&(snug_net){.program = program}, &record);
}

const char *edges_text(const snug_program *program) {
    const snug_layout *layout = program->layout;
    buffer text = {0};
    for (uint32_t i = 0; i < (uint32_t)layout->input_count + layout->output_count; i++) {
        snug_tensor tensor = planned_tensor(program, i);
        append_text(&text, "%s\n", placed_tensor_text(&tensor, i, layout->input_count));
    }
    return text_of(&text);
}
