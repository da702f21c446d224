/* Loads a model into a shared arena. Compiled firmware has no use for this file. */
#include "load/placement.h"
#include "sharing/tenant.h"

static snug_placement placement_in(const snug_shared *shared, const snug_externals *externals) {
    snug_placement placement = snug_new_placement();
    placement.wanted.external_inputs = externals ? externals->inputs : 0;
    placement.wanted.external_outputs = externals ? externals->outputs : 0;
    placement.wanted.region_count = shared->fast_count;
    for (uint32_t i = 0; i < shared->fast_count; i++) {
        size_t bytes = shared->regions[i].bytes;
        placement.wanted.region_bytes[i] = bytes < SNUG_MAX_BYTES ? (uint32_t)bytes : SNUG_MAX_BYTES;
    }
    return placement;
}

/* With SNUG_ERROR_ARENA, `rent` is a lower bound. */
static snug_status build_in_vacancy(const snug_shared *shared, const snug_vacancy *vacancy,
                                    const snug_build_request *request, snug_built *built, snug_rent *rent) {
    snug_placement *placement = (snug_placement *)request->placer;
    /* Below the lowest tail of an arena that is not split, the head and the new tail grow towards each other. */
    placement->tail_memory = shared->split || *vacancy->link ? vacancy->start : NULL;
    placement->tail_capacity = (size_t)(vacancy->end - vacancy->start);
    snug_status status =
        snug_build(request, shared->regions[shared->fast_count].memory, snug_working_capacity(shared), built);
    *rent = status == SNUG_OK
                ? snug_rent_for(built->program->layout, placement->planning_bytes, placement->program_bytes)
                : (snug_rent){placement->planning_bytes, placement->program_bytes};
    return status;
}

/* A tail cannot move once it is built, so each gap is tried in turn. */
snug_status snug_shared_load_with(snug_shared *shared, const snug_operator *const *operators, size_t operator_count,
                                  const void *model, size_t model_bytes, const snug_options *options,
                                  const snug_externals *externals, snug_net **net) {
    snug_build_request request = {.model = model,
                                  .model_bytes = model_bytes,
                                  .operators = operators,
                                  .operator_count = operator_count,
                                  .target = snug_native_target()};
    if (options) request.options = *options;
    if (net) *net = NULL;
    if (!shared || !net) return snug_fail(request.options.error, SNUG_ERROR_ARGUMENT, "`shared` or `net` is NULL");
    snug_placement placement = placement_in(shared, externals);
    request.placer = &placement.placer;
    snug_shared_evict(shared);

    snug_vacancy vacancy = snug_first_vacancy(shared);
    snug_status status = SNUG_OK;
    snug_rent rent = {0};
    do {
        if (vacancy.start == vacancy.end && *vacancy.link) continue;
        snug_built built;
        status = build_in_vacancy(shared, &vacancy, &request, &built, &rent);
        if (status != SNUG_OK && status != SNUG_ERROR_ARENA) return status;
        if (status == SNUG_OK && snug_rent_fits(shared, &vacancy, rent))
            return snug_move_in(shared, &vacancy, built.program, rent, options, net);
    } while (snug_next_vacancy(shared, &vacancy));
    return snug_refuse_rent(shared, rent, status != SNUG_OK, request.options.error);
}

snug_status snug_shared_load(snug_shared *shared, const void *model, size_t model_bytes, const snug_options *options,
                             const snug_externals *externals, snug_net **net) {
    return snug_shared_load_with(shared, snug_all_operators, snug_all_operator_count, model, model_bytes, options,
                                 externals, net);
}
