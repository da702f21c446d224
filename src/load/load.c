/* Chooses between attempts to meet the caller's options, and starts the net. */
#include "load/stages.h"
#include "runtime/net.h"
#include <snug/camera.h>

static snug_status refuse_arena(snug_error *error, const void *memory, size_t bytes, size_t needed,
                                bool is_lower_bound) {
    needed = (needed + SNUG_ALIGNMENT - 1) / SNUG_ALIGNMENT * SNUG_ALIGNMENT + snug_misalignment(memory);
    snug_fail(error, SNUG_ERROR_ARENA,
              is_lower_bound ? "the arena has %zu bytes, too few even to plan in: it needs at least %zu (%zu more); "
                               "`snug plan` gives the full size"
                             : "the arena has %zu bytes but the model needs %zu (%zu more)",
              bytes, needed, needed - bytes);
    if (error) {
        error->needed_bytes = needed;
        error->needed_is_lower_bound = is_lower_bound;
    }
    return SNUG_ERROR_ARENA;
}

#ifdef SNUG_ALL_TARGETS
/* Recomputing costs time, so each tensor must earn it: it counts as this share of the arena. */
enum { MOST_RECOMPUTATIONS = 6, RECOMPUTATION_SHARE = 12 };

/* Tries one recomputation after another, for as long as the next is at a place near the peak. */
static uint8_t best_recomputations(const snug_build_request *request, void *memory, size_t bytes, snug_built *built,
                                   snug_attempt_result *result) {
    snug_build_request trial = *request;
    trial.search = NULL;
    trial.observe_steps = NULL;
    trial.observe = NULL;
    uint8_t best = 0;
    uint64_t best_cost = UINT64_MAX;
    for (uint32_t count = 0; count <= MOST_RECOMPUTATIONS; count++) {
        snug_attempt_choice choice = {.recomputations = (uint8_t)count, .extras = &snug_all_load_extras};
        if (snug_attempt_build(&trial, &choice, memory, bytes, built, result)) break;
        uint64_t cost = (uint64_t)result->needed_bytes * (RECOMPUTATION_SHARE + count);
        if (cost < best_cost) {
            best = (uint8_t)count;
            best_cost = cost;
        }
        if (result->recomputable_bytes <= built->program->layout->head_bytes / 2) break;
    }
    return best;
}

snug_status snug_attempt_least_ram(const snug_build_request *request, void *memory, size_t bytes, snug_built *built,
                                   snug_attempt_result *result) {
    snug_attempt_choice choice = {.extras = &snug_all_load_extras};
    SNUG_TRY(snug_attempt_build(request, &choice, memory, bytes, built, result));
    if (result->recomputable_bytes <= built->program->layout->head_bytes / 2) return SNUG_OK;
    choice.recomputations = best_recomputations(request, memory, bytes, built, result);
    return snug_attempt_build(request, &choice, memory, bytes, built, result);
}
#endif

/* From fastest to smallest: kernels that spend memory, kernels that don't, and the least RAM regardless. */
SNUG_SPECIALIZED snug_status meet_budget(const snug_build_request *request, snug_attempt_choice *choice, void *memory,
                                         size_t bytes, snug_built *built, snug_attempt_result *result) {
    size_t budget = request->options.budget_bytes;
    uint32_t bounded = snug_bounded_budget(budget);
    for (uint32_t attempt = 0; attempt < 3; attempt++) {
        choice->for_speed = attempt == 0;
        choice->budget_bytes = bounded;
        snug_status status = attempt < 2 ? snug_attempt_build(request, choice, memory, bytes, built, result)
                                         : snug_attempt_least_ram(request, memory, bytes, built, result);
        if (status == SNUG_OK && result->needed_bytes <= budget) return SNUG_OK;
        if (status != SNUG_OK && (status != SNUG_ERROR_ARENA || attempt == 2 || request->compile)) return status;
    }
    return snug_refuse_budget(request, result);
}

static snug_status check_arguments(const snug_build_request *request, const void *memory) {
    const snug_options *options = &request->options;
    const char *fault = !memory                                   ? "the arena is NULL"
                        : options->optimize > SNUG_OPTIMIZE_SPEED ? "`optimize` is neither RAM nor speed"
                        : options->custom_operator_count && !options->custom_operators
                            ? "the list of custom operators is NULL"
                        : options->camera && !options->camera->format    ? "the camera has no format"
                        : request->operator_count && !request->operators ? "the list of operators is NULL"
                                                                         : NULL;
    return fault ? snug_fail(options->error, SNUG_ERROR_ARGUMENT, "%s", fault) : SNUG_OK;
}

static SNUG_OWN_FRAME snug_status start_net(const snug_options *options, const snug_attempt_result *result,
                                            snug_built *built) {
    snug_hooks hooks = {.error = options->error};
    *result->net = (snug_net){.program = built->program,
                              .head = result->head,
                              .hooks = &hooks,
                              .external_context = options->external_context};
    snug_status status = snug_begin(result->net);
    snug_set_hooks(result->net, NULL);
    if (status == SNUG_OK) built->net = result->net;
    if (status != SNUG_OK && options->error && options->error->status == SNUG_OK)
        snug_fail(options->error, status, "operator %d failed to start: %s", (int)snug_failed_operator(result->net),
                  snug_status_text(status));
    return status;
}

/* Each way into a build holds all of this in its own frame, which saves stack. A device links only one of them. */
SNUG_SPECIALIZED snug_status build_with(const snug_load_extras *extras, const snug_build_request *request, void *memory,
                                        size_t bytes, snug_built *built) {
    const snug_options *options = &request->options;
    *built = (snug_built){0};
    SNUG_TRY(check_arguments(request, memory));
    if (!extras && !SNUG_OPTIONS_ARE_BASIC(options))
        return snug_fail(options->error, SNUG_ERROR_ARGUMENT, "these options need snug_load_with");
    snug_attempt_choice choice = {.for_speed = options->optimize == SNUG_OPTIMIZE_SPEED, .extras = extras};
    snug_attempt_result result;
    snug_status status;
    if (extras && options->hop)
        status = options->hop->builder->build(request, memory, bytes, built, &result);
    else if (extras && options->budget_bytes)
        status = meet_budget(request, &choice, memory, bytes, built, &result);
    else if (extras && request->compile && !choice.for_speed)
        status = snug_attempt_least_ram(request, memory, bytes, built, &result);
    else
        status = snug_attempt_build(request, &choice, memory, bytes, built, &result);
    bool starts = !request->compile && !request->placer;
    if (status == SNUG_ERROR_ARENA || (status == SNUG_OK && starts && result.needed_bytes > result.capacity))
        return refuse_arena(options->error, memory, bytes, result.needed_bytes, status != SNUG_OK);
    SNUG_TRY(status);
    snug_fail(options->error, SNUG_OK, "%s", "");
    return starts && result.net ? start_net(options, &result, built) : SNUG_OK;
}

snug_status snug_build(const snug_build_request *request, void *memory, size_t bytes, snug_built *built) {
    return build_with(&snug_all_load_extras, request, memory, bytes, built);
}

SNUG_SPECIALIZED snug_status load_natively(const snug_load_extras *extras, const snug_operator *const *operators,
                                           size_t operator_count, const void *model, size_t model_bytes,
                                           const snug_options *options, void *arena, size_t arena_bytes,
                                           snug_net **net) {
    snug_build_request request = {.model = model,
                                  .model_bytes = model_bytes,
                                  .operators = operators,
                                  .operator_count = operator_count,
                                  .target = snug_native_target()};
    if (options) request.options = *options;
    if (!net) return snug_fail(request.options.error, SNUG_ERROR_ARGUMENT, "`net` is NULL");
    snug_built built;
    snug_status status = build_with(extras, &request, arena, arena_bytes, &built);
    *net = built.net;
    return status;
}

snug_status(snug_load_with)(const snug_operator *const *operators, size_t operator_count, const void *model,
                            size_t model_bytes, const snug_options *options, void *arena, size_t arena_bytes,
                            snug_net **net) {
    return load_natively(&snug_all_load_extras, operators, operator_count, model, model_bytes, options, arena,
                         arena_bytes, net);
}

snug_status snug_load_with_basic_options(const snug_operator *const *operators, size_t operator_count,
                                         const void *model, size_t model_bytes, const snug_options *options,
                                         void *arena, size_t arena_bytes, snug_net **net) {
    return load_natively(NULL, operators, operator_count, model, model_bytes, options, arena, arena_bytes, net);
}
